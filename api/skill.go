package api

import (
	"encoding/json"
	"time"
)

// Page is one page of a list. NextCursor is nil on the last.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor"`
}

// State is a skill's lifecycle state.
type State string

// The states of a skill.
const (
	StateActive     State = "active"
	StateDeprecated State = "deprecated"
	StateZombie     State = "zombie"
	StateRetired    State = "retired"
)

// Live reports whether the hub still recommends a skill in this state.
func (s State) Live() bool { return s == StateActive || s == StateDeprecated }

// Skill is a skill at its current version. Version, Endpoint and Digest are
// empty while every version is yanked.
type Skill struct {
	Namespace   string     `json:"namespace"`
	Name        string     `json:"name"`
	Version     string     `json:"version"`
	Title       string     `json:"title"`
	Description string     `json:"description"`
	Kind        Kind       `json:"kind"`
	Level       int        `json:"level"`
	State       State      `json:"state"`
	StateReason string     `json:"state_reason"`
	Successor   string     `json:"successor,omitempty"`
	Pinned      bool       `json:"pinned"`
	RetireAt    *time.Time `json:"retire_at"`
	KeptBy      []Keeper   `json:"kept_by,omitempty"`
	Endpoint    string     `json:"endpoint"`
	Digest      string     `json:"digest"`
	Signature   *Signature `json:"signature,omitempty"`
	Rollout     *Rollout   `json:"rollout,omitempty"`
	// Source is "namespace/name" of the source that imported it.
	Source string `json:"source,omitempty"`
	// Manifest is left out of lists.
	Manifest json.RawMessage `json:"manifest,omitempty"`
	Health   Health          `json:"health"`
	// Contact says how to reach the namespace's owner.
	Contact      string     `json:"contact,omitempty"`
	DeprecatedAt *time.Time `json:"deprecated_at,omitempty"`
	// Affected is only in the reply to deprecating or retiring. DryRun is true if that changed nothing.
	Affected *Affected `json:"affected,omitempty"`
	DryRun   bool      `json:"dry_run,omitempty"`
}

// Health is a skill's call statistics. Calls, SuccessRate and the latencies cover 30 days. A figure
// without data is nil.
type Health struct {
	Calls       int64      `json:"calls"`
	Refusals    int64      `json:"refusals"`
	SuccessRate *float64   `json:"success_rate"`
	P50MS       *int       `json:"p50_ms"`
	P95MS       *int       `json:"p95_ms"`
	LastUsedAt  *time.Time `json:"last_used_at"`
	Score       float64    `json:"score"`
	// Down is true while the last probe found the endpoint dead.
	Down bool `json:"down,omitempty"`
}

// Version is one immutable release of a skill.
type Version struct {
	Namespace    string    `json:"namespace"`
	Name         string    `json:"name"`
	Version      string    `json:"version"`
	Digest       string    `json:"digest"`
	Endpoint     string    `json:"endpoint"`
	Level        int       `json:"level"`
	Dependencies []string  `json:"dependencies"`
	Current      bool      `json:"current"`
	Yanked       bool      `json:"yanked"`
	PublishedAt  time.Time `json:"published_at"`
	// Hold is "canary", "rolled_back" or "held" for a version that ranges skip.
	Hold      string     `json:"hold,omitempty"`
	Signature *Signature `json:"signature,omitempty"`
	Kind      Kind       `json:"kind"`
	// Trust is set for a script that was granted more than the sandbox.
	Trust    *Trust     `json:"trust,omitempty"`
	YankedAt *time.Time `json:"yanked_at,omitempty"`
	// Affected is only in the reply to a yank. DryRun is true if that changed nothing.
	Affected *Affected `json:"affected,omitempty"`
	DryRun   bool      `json:"dry_run,omitempty"`
	// The rest is left out of lists. Only packages have an archive, files and findings.
	ArchiveDigest string          `json:"archive_digest,omitempty"`
	Files         []File          `json:"files,omitzero"`
	Findings      []Finding       `json:"findings,omitzero"`
	Smoke         *Smoke          `json:"smoke,omitempty"`
	Manifest      json.RawMessage `json:"manifest,omitempty"`
}

// Resolution is the version that a range picks, with all that it needs.
type Resolution struct {
	Version string `json:"version"`
	// Dependencies is transitive. Each entry comes after those that it needs.
	Dependencies []Pin `json:"dependencies"`
}

// Pin is one exact version of a dependency.
type Pin struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Version   string `json:"version"`
	Digest    string `json:"digest"`
	Endpoint  string `json:"endpoint"`
	Kind      Kind   `json:"kind"`
}

// Dependent is a skill that depends on another, at its highest unyanked version
// that does.
type Dependent struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Version   string `json:"version"`
	Range     string `json:"range"`
	State     State  `json:"state"`
}

// StateChange deprecates, retires, restores or pins a skill. An empty State
// leaves the state as it is.
type StateChange struct {
	State     State  `json:"state,omitempty"`
	Reason    string `json:"reason,omitempty"`
	Successor string `json:"successor,omitempty"`
	Pinned    *bool  `json:"pinned,omitempty"`
	// Restore stands in place of State. It gives a zombie the state that it had before, and makes any other skill active.
	Restore bool `json:"restore,omitempty"`
	// IfState refuses the change with CONFLICT unless the skill is in this state.
	IfState State `json:"if_state,omitempty"`
	// DryRun checks the change and tells whom it would affect. It changes nothing, and makes no smoke invoke.
	DryRun bool `json:"dry_run,omitempty"`
}

// EndpointChange moves a version to another URL.
type EndpointChange struct {
	URL string `json:"url"`
}
