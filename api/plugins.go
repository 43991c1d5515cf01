package api

import "time"

// Plugin is a package of skills, hooks and schedules that switch together.
type Plugin struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Active is the version in force, or empty.
	Active string `json:"active"`
	// Previous is the version that was in force before it, to roll back to.
	Previous string `json:"previous,omitempty"`
	// Reach holds patterns of the namespaces that its hooks reach.
	Reach []string `json:"reach,omitempty"`
	// Versions holds those that were staged, highest first.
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

// Activation puts one version of a plugin in force.
type Activation struct {
	Version string `json:"version"`
	// Namespaces widens the reach of its hooks. Left out, the reach stays as it
	// was, which at first is the plugin's own namespace.
	Namespaces List `json:"namespaces,omitempty"`
	// AcceptFindings activates a version whose scan found something severe.
	AcceptFindings bool `json:"accept_findings,omitempty"`
}
