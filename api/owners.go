package api

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Usage is who called a skill in the last 30 days, and what went wrong. Both lists have the latest first.
type Usage struct {
	Callers []CallerUsage `json:"callers"`
	Errors  []RecentError `json:"errors"`
	// Truncated is true if there are more callers than are listed.
	Truncated bool `json:"truncated,omitempty"`
}

// CallerUsage counts one caller's calls to one version.
type CallerUsage struct {
	// Caller is the id of a token or of a provider's subject, or AnonymousCaller.
	Caller     string `json:"caller"`
	CallerName string `json:"caller_name"`
	// Version is empty if it is not known, as for an install.
	Version    string    `json:"version"`
	Calls      int64     `json:"calls"`
	Failures   int64     `json:"failures"`
	Refusals   int64     `json:"refusals"`
	LastUsedAt time.Time `json:"last_used_at"`
}

// AnonymousCaller stands for everyone who installs a skill without a token.
const AnonymousCaller = "anonymous"

// RecentError counts a skill's failures and refusals with one code.
type RecentError struct {
	Code        string `json:"code"`
	Count       int64  `json:"count"`
	LastMessage string `json:"last_message"`
	// LastStderr is the end of what a script wrote there.
	LastStderr string    `json:"last_stderr,omitempty"`
	LastAt     time.Time `json:"last_at"`
}

// OtherErrors is the code under which errors are counted once a skill has given too many different ones in a day.
const OtherErrors = "OTHER"

// Warning tells a caller that what it called is on its way out.
type Warning struct {
	Code      string `json:"code"`
	Message   string `json:"message"`
	Successor string `json:"successor,omitempty"`
}

// Values of Warning.Code.
const (
	WarningDeprecated = "DEPRECATED"
	WarningZombie     = "ZOMBIE"
	WarningYanked     = "YANKED"
)

// Affected is what relies on a skill or a version that is being deprecated, yanked or retired.
type Affected struct {
	// Callers covers 30 days.
	Callers []CallerUsage `json:"callers"`
	// Dependents holds the skills that depend on it, fall back on it or name it as their successor.
	Dependents []string `json:"dependents"`
	Schedules  []string `json:"schedules"`
	// Bindings holds the capabilities that are bound to it.
	Bindings []string `json:"bindings"`
	Toolsets []string `json:"toolsets"`
	// Hooks holds the hooks that run it.
	Hooks []string `json:"hooks"`
	// Hidden counts those that the owner may not see, by the name of their list.
	Hidden map[string]int `json:"hidden"`
	// Truncated is true if there are more callers than are listed.
	Truncated bool `json:"truncated,omitempty"`
}

// Lines describes each of the affected to a person. It is empty if there are none.
func (a *Affected) Lines() (lines []string) {
	if a == nil {
		return nil
	}
	for _, c := range a.Callers {
		line := fmt.Sprintf("caller %s: %d calls", c.CallerName, c.Calls)
		if c.Calls == 1 {
			line = line[:len(line)-1]
		}
		if c.Version != "" {
			line += " to " + c.Version
		}
		lines = append(lines, line+", last on "+c.LastUsedAt.UTC().Format(time.DateOnly))
	}
	if a.Truncated {
		lines = append(lines, "more callers, whose last calls were earlier")
	}
	name := func(kind string, names []string) {
		for _, name := range names {
			lines = append(lines, kind+" "+name)
		}
	}
	name("dependent", a.Dependents)
	name("schedule", a.Schedules)
	name("binding", a.Bindings)
	name("toolset", a.Toolsets)
	name("hook", a.Hooks)
	for _, list := range slices.Sorted(maps.Keys(a.Hidden)) {
		lines = append(lines, fmt.Sprintf("%s that you may not see: %d", list, a.Hidden[list]))
	}
	return lines
}
