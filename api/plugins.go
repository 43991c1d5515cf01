package api

import "time"

// Plugin is a package of skills, hooks and schedules that are activated together.
type Plugin struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Active is the active version, or empty.
	Active string `json:"active"`
	// Previous is the version that was active before, for a rollback.
	Previous string `json:"previous,omitempty"`
	// Reach holds patterns of the namespaces that its hooks apply to.
	Reach []string `json:"reach,omitempty"`
	// Versions lists the staged versions, highest first.
	Versions []PluginVersion `json:"versions"`
}

// PluginVersion is one staged version of a plugin.
type PluginVersion struct {
	Namespace   string    `json:"namespace"`
	Name        string    `json:"name"`
	Version     string    `json:"version"`
	Description string    `json:"description,omitempty"`
	Digest      string    `json:"digest"`
	StagedAt    time.Time `json:"staged_at"`
	// Signature is nil for an unsigned version.
	Signature *Signature `json:"signature,omitempty"`
	// SignatureFile is the SSH signature file, for checking without the hub.
	SignatureFile string `json:"signature_file,omitempty"`
	// Requires holds a range for each other plugin, and for "hub".
	Requires    map[string]string `json:"requires,omitempty"`
	Permissions []string          `json:"permissions,omitempty"`
	// Skills holds "namespace/name@version" for each skill that it provides.
	Skills []string `json:"skills"`
	// Hooks and Jobs are there for an admin to read before activating them.
	Hooks    []Hook     `json:"hooks"`
	Jobs     []Schedule `json:"jobs"`
	Findings []Finding  `json:"findings"`
	// Warnings and Created are only in the reply to staging.
	Warnings []Fault `json:"warnings,omitzero"`
	Created  bool    `json:"created,omitempty"`
}

// Activation activates one version of a plugin.
type Activation struct {
	Version string `json:"version"`
	// Namespaces widens the set of namespaces that its hooks apply to. If it is left out, the set is
	// unchanged. It starts as the plugin's own namespace.
	Namespaces List `json:"namespaces,omitempty"`
	// AcceptFindings activates a version whose scan found something severe.
	AcceptFindings bool `json:"accept_findings,omitempty"`
}
