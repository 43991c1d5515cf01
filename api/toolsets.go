package api

import (
	"encoding/json"
	"time"
)

// ToolsetSettings says which skills one agent gets.
type ToolsetSettings struct {
	// Description is also what an MCP client is told about the set.
	Description string `json:"description,omitempty"`
	// Skills holds "namespace/name", with "@range" if wanted, and namespace patterns such as "finance.*".
	Skills List `json:"skills"`
	// Search gives MCP clients the hub's four tools, confined to the set, in place of one tool for each skill.
	Search bool `json:"search,omitempty"`
}

// Toolset is a named set of skills, as one caller sees it.
type Toolset struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	ToolsetSettings
	// Hidden counts the items that are left out of Skills, because the caller may not see them.
	Hidden int `json:"hidden,omitempty"`
	// URL is the set's MCP endpoint.
	URL       string    `json:"url"`
	UpdatedAt time.Time `json:"updated_at"`
	// Members holds the first 1,000 skills of the set. Tokens is about how many tokens their tool definitions cost a model.
	// Lists leave both out.
	Members []ToolsetMember `json:"members,omitzero"`
	Tokens  int             `json:"tokens,omitempty"`
}

// ToolsetMember is one skill of a toolset.
type ToolsetMember struct {
	Skill string `json:"skill"`
	Kind  Kind   `json:"kind"`
	// Version is the one that the set offers. If there is none, Problem says why, and only the set's owner is shown the member.
	Version string `json:"version,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Deprecated is true for a member that its owner has said is going away.
	Deprecated bool `json:"deprecated,omitempty"`
	// ToolName is empty for instructions, which are read and not called.
	ToolName    string `json:"tool_name,omitempty"`
	Description string `json:"description,omitempty"`
}

// ToolList is one page of a toolset's definitions, ready for a model's API.
type ToolList struct {
	Tools      []json.RawMessage `json:"tools"`
	NextCursor *string           `json:"next_cursor"`
}
