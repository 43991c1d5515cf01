package api

import "encoding/json"

// Ranking modes.
const (
	ModeLexical = "lexical"
	ModeHybrid  = "hybrid"
)

// What DiscoverRequest.Include can add to each hit.
const (
	IncludeManifest = "manifest"
	IncludeUsage    = "usage"
	IncludeParams   = "params"
)

// The forms of tool definition that DiscoverRequest.Format can ask for.
const (
	FormatOpenAI    = "openai"
	FormatAnthropic = "anthropic"
	FormatMCP       = "mcp"
	// FormatOpenAIResponses is for OpenAI's Responses API, and FormatOpenAI for its Chat Completions.
	FormatOpenAIResponses = "openai-responses"
	FormatGemini          = "gemini"
)

// DiscoverRequest is a search. As URL parameters, a list may be repeated or
// separated by commas.
type DiscoverRequest struct {
	// Query is a request in natural language. An empty one lists the skills that pass the filters.
	Query string `json:"q,omitempty"`
	Limit *int   `json:"limit,omitempty"`
	Mode  string `json:"mode,omitempty"`
	// Namespace is one namespace, or a pattern such as "finance.*".
	Namespace string `json:"namespace,omitempty"`
	// Tags must all be on the skill.
	Tags       List   `json:"tag,omitempty"`
	Category   string `json:"category,omitempty"`
	Capability string `json:"capability,omitempty"`
	Kind       Kind   `json:"kind,omitempty"`
	Level      int    `json:"level,omitempty"`
	State      State  `json:"state,omitempty"`
	// Permissions keeps only skills that need no permission outside this list. Nil does not filter; an empty
	// list keeps the skills that need none.
	Permissions    List    `json:"permissions,omitzero"`
	MinSuccessRate float64 `json:"min_success_rate,omitempty"`
	MaxP95MS       int     `json:"max_p95_ms,omitempty"`
	MinScore       float64 `json:"min_score,omitempty"`
	// Signed keeps only skills that have a verified signature, or only those that don't.
	Signed *bool `json:"signed,omitempty"`
	// Toolset is "namespace/name", and keeps only the skills of that set.
	Toolset string `json:"toolset,omitempty"`
	// Learned, if false, ranks without what the hub has learned from use.
	Learned *bool `json:"learned,omitempty"`

	// Collapse, if false, shows hits with the same content one by one.
	Collapse *bool `json:"collapse,omitempty"`
	// Why is "namespace/name", and asks where that skill stands in the search.
	Why string `json:"why,omitempty"`

	Include List   `json:"include,omitempty"`
	Explain bool   `json:"explain,omitempty"`
	Format  string `json:"format,omitempty"`
}

// Discovery is the reply to a search, best first.
type Discovery struct {
	Mode    string `json:"mode"`
	Results []Hit  `json:"results"`
	// Tools holds a definition for each result, in order, if a format was asked for.
	Tools []map[string]any `json:"tools,omitzero"`
	// Why is set if the request named a skill in its own Why.
	Why *Why `json:"why,omitempty"`
}

// Hit is one skill that a search found.
type Hit struct {
	Namespace   string `json:"namespace"`
	Name        string `json:"name"`
	Version     string `json:"version"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Kind        Kind   `json:"kind"`
	State       State  `json:"state"`
	// StateReason says why a skill is deprecated or a zombie.
	StateReason string `json:"state_reason,omitempty"`
	Successor   string `json:"successor,omitempty"`
	Endpoint    string `json:"endpoint"`
	Health      Health `json:"health"`
	// Copies names, as "namespace/name", up to 20 other hits with the same content. MoreCopies counts the rest.
	Copies     []string `json:"copies,omitempty"`
	MoreCopies int      `json:"more_copies,omitempty"`

	// These are set only when they are asked for.
	Manifest        json.RawMessage            `json:"manifest,omitempty"`
	Usage           *string                    `json:"usage,omitempty"`
	SuggestedParams map[string]json.RawMessage `json:"suggested_params,omitzero"`
	Explanation     *Explanation               `json:"explanation,omitempty"`
	ToolName        string                     `json:"tool_name,omitempty"`

	// Score, from 0 to 1, is relevance scaled by health.
	Score float64 `json:"score"`
}
