package api

import "encoding/json"

// Manifest describes one version of a skill.
type Manifest struct {
	SchemaVersion string `json:"schema_version,omitempty"`
	Skill         Spec   `json:"skill"`
}

// Spec is the "skill" object of a manifest.
type Spec struct {
	Namespace    string          `json:"namespace"`
	Name         string          `json:"name"`
	Version      string          `json:"version"`
	Title        string          `json:"title,omitempty"`
	Description  string          `json:"description,omitempty"`
	Category     string          `json:"category,omitempty"`
	Tags         []string        `json:"tags,omitempty"`
	Keywords     []string        `json:"keywords,omitempty"`
	Usage        string          `json:"usage,omitempty"`
	Intents      []Intent        `json:"intents,omitempty"`
	Examples     []Example       `json:"examples,omitempty"`
	InputSchema  json.RawMessage `json:"input_schema"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	Errors       []DeclaredError `json:"errors,omitempty"`
	Permissions  []string        `json:"permissions,omitempty"`
	Dependencies []string        `json:"dependencies,omitempty"`
	Capabilities []string        `json:"capabilities,omitempty"`
	Fallback     []FallbackStep  `json:"fallback,omitempty"`
	Endpoint     string          `json:"endpoint,omitempty"`
	Entry        string          `json:"entry,omitempty"`
	TimeoutMS    int             `json:"timeout_ms,omitempty"`
	Idempotent   bool            `json:"idempotent,omitempty"`
	SelfCheck    bool            `json:"self_check,omitempty"`
}

// Intent is a request that the skill serves, or one that it must not be picked
// for. Exactly one field is set.
type Intent struct {
	Positive string `json:"positive,omitempty"`
	Negative string `json:"negative,omitempty"`
}

// Example pairs a request in words with the params that serve it.
type Example struct {
	Query  string          `json:"query,omitempty"`
	Params json.RawMessage `json:"params"`
	// Smoke asks the hub to make this call as a test at publish, and to check its result.
	Smoke bool `json:"smoke,omitempty"`
}

// DeclaredError is an expected error of the skill, which does not count against its health.
type DeclaredError struct {
	Code        string `json:"code"`
	Description string `json:"description,omitempty"`
}

// FallbackStep is one tier to try after a failure. Exactly one field is set.
type FallbackStep struct {
	Capability string `json:"capability,omitempty"`
	Skill      string `json:"skill,omitempty"`
	Prompt     string `json:"prompt,omitempty"`
}
