package api

import (
	"encoding/json"
	"time"
)

// MaxDocumentBytes is the size limit of a source's OpenAPI document.
const MaxDocumentBytes = 32 << 20

// SourceGit is the type of a source that follows a repository.
const SourceGit = "git"

// SourceHub is the type of a source that mirrors a namespace of another hub.
const SourceHub = "hub"

// SourceSettings says where a team's tools already live, and how the hub follows them.
type SourceSettings struct {
	// Type is "mcp" or "openapi", which is also the kind of the source's skills, or "git" or "hub".
	Type string `json:"type"`
	// URL is the MCP endpoint, the OpenAPI document, the repository with an optional "#ref", or another hub's "/s/namespace".
	URL string `json:"url,omitempty"`
	// Document is an OpenAPI document's text, in place of URL. Replies leave it out.
	Document string `json:"document,omitempty"`
	// BaseURL overrides the servers that an OpenAPI document names.
	BaseURL string `json:"base_url,omitempty"`
	// Include and Exclude hold patterns with * and ?, over the source's own names.
	// For OpenAPI they may also be "tag:NAME" and "method:GET".
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Interval is the time between syncs. The default is an hour, and 0 syncs only on request.
	Interval *Duration `json:"interval,omitempty"`
	// Review holds every new or changed definition after the first import, until an admin releases it.
	Review bool `json:"review,omitempty"`
	// TrustAnnotations believes an MCP server's readOnlyHint, idempotentHint and destructiveHint.
	TrustAnnotations bool `json:"trust_annotations,omitempty"`
	// TimeoutMS limits each call. The default is 30,000.
	TimeoutMS int `json:"timeout_ms,omitempty"`
	// Overrides holds manifest fields for each tool, under the source's own name for it.
	Overrides map[string]json.RawMessage `json:"overrides,omitempty"`
	// Pinned keeps the sweeper from all of the source's skills. Only an admin can change it, and nil leaves it as it is.
	Pinned *bool `json:"pinned,omitempty"`
}

// Source is a place whose tools the hub follows as skills.
type Source struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	SourceSettings
	// Skills counts the source's skills that are not retired.
	Skills     int          `json:"skills"`
	LastSync   *SyncOutcome `json:"last_sync,omitempty"`
	NextSyncAt *time.Time   `json:"next_sync_at,omitempty"`
	// Drift is left out of lists.
	Drift []Drift `json:"drift,omitempty"`
}

// Drift counts an imported skill's results that did not fit its output schema. They were passed on all the same.
type Drift struct {
	Skill string `json:"skill"`
	Calls int64  `json:"calls"`
	// Example gives the rule and the place of the last misfit, and no value.
	Example string    `json:"example"`
	LastAt  time.Time `json:"last_at"`
}

// SyncOutcome is how a sync ended.
type SyncOutcome struct {
	At time.Time `json:"at"`
	OK bool      `json:"ok"`
	// Reason and Message say why it failed. After a success, Message says if the listing was incomplete.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Counts holds the number of tools for each action.
	Counts map[string]int `json:"counts,omitempty"`
	// Changes holds up to 1,000 of the tools that were not unchanged. It is left out of lists, and of a Sync.
	Changes []SourceChange `json:"changes,omitempty"`
}

// Sync is what a write did to a source's skills or, in a dry run, would do.
type Sync struct {
	Source  Source         `json:"source"`
	Changes []SourceChange `json:"changes"`
}

// SourceChange is what a sync did with one tool.
type SourceChange struct {
	// Upstream is the source's own name for the tool.
	Upstream string `json:"upstream"`
	// Skill is "namespace/name". It is empty for a tool that was never imported.
	Skill   string `json:"skill"`
	Action  string `json:"action"`
	Version string `json:"version"`
	// Reason says why, and holds any warnings.
	Reason string `json:"reason"`
}

// Values of SourceChange.Action.
const (
	SyncPublished  = "published"
	SyncUnchanged  = "unchanged"
	SyncHeld       = "held"
	SyncDeprecated = "deprecated"
	SyncSkipped    = "skipped"
)

// Reasons for SOURCE_FAILED, besides those of a smoke invoke.
const (
	ReasonInvalidDocument = "invalid_document"
	ReasonTooLarge        = "too_large"
	// ReasonDigestMismatch means that another hub's content is not what its digest says, or not what was mirrored before.
	ReasonDigestMismatch = "digest_mismatch"
	// ReasonPrivateOrigin means that a private namespace would be mirrored into a public one.
	ReasonPrivateOrigin = "private_origin"
)

// EventUpstreamChanged is the Notice.Event for a new version of an imported tool.
const EventUpstreamChanged = "upstream_changed"

// UpstreamChange tells an owner how an imported tool changed.
type UpstreamChange struct {
	Version string `json:"version"`
	// Level is "patch" for changed words, "minor" for a compatible schema and "major" for a breaking one. A new tool has none.
	Level string `json:"level,omitempty"`
	Held  bool   `json:"held,omitempty"`
	// Differences lists what a major change breaks, or what a minor one may. If there are any, Callers names those who called lately.
	Differences []Fault          `json:"differences,omitempty"`
	Callers     []AffectedCaller `json:"callers,omitempty"`
}

// AffectedCaller is a token, or someone who signed in. Only a token has a name.
type AffectedCaller struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
}
