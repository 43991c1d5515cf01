package hookrule

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

const (
	maxListed  = 100
	maxMessage = 1000
	maxTimeout = 30 * time.Second
	// maxExpiry is within the time for which tasks are kept by default.
	maxExpiry = 7 * 24 * time.Hour
)

var (
	observers  = []string{api.ActionWebhook, api.ActionScript}
	afterCall  = append([]string{api.ActionDeny, api.ActionRedact}, observers...)
	agentEvent = append([]string{api.ActionSet, api.ActionQuota}, afterCall...)
	beforeCall = append([]string{api.ActionApprove, api.ActionCache}, agentEvent...)
	actionsOf  = map[string][]string{
		api.EventTaskStart: beforeCall, api.EventBeforeCall: beforeCall,
		api.EventAfterCall: afterCall, api.EventError: afterCall, api.EventTaskEnd: afterCall,
		api.EventMessage: agentEvent, api.EventBeforeModel: agentEvent, api.EventAfterModel: agentEvent,
		api.EventPublished: observers, api.EventStateChanged: observers, api.EventRolloutEnded: observers, api.EventApprovalRequested: observers,
	}
	fieldsOf = map[string][]string{
		api.ActionDeny:    {"message"},
		api.ActionApprove: {"message", "expires_in"},
		api.ActionQuota:   {"message", "limit", "window", "key"},
		api.ActionSet:     {"params", "context", "compute"},
		api.ActionRedact:  {"fields", "patterns", "replacement"},
		api.ActionCache:   {"ttl", "stale_if_error"},
		api.ActionWebhook: {"url", "blocking", "timeout_ms"},
		api.ActionScript:  {"skill", "entry", "blocking", "timeout_ms"},
	}
)

// checker gathers a hook's faults while it compiles its parts.
type checker struct {
	*Hook
	faults []api.Fault
}

func (c *checker) fault(pointer, code, format string, args ...any) {
	c.faults = append(c.faults, api.Faultf(pointer, code, format, args...))
}

// Compile checks a hook, all but its name, and lists every fault.
func Compile(spec api.Hook) (*Hook, []api.Fault) {
	c := &checker{Hook: &Hook{Hook: spec}, faults: access.Patterns(spec.Namespaces).Check("/namespaces")}
	actions, known := actionsOf[spec.Event]
	if !known {
		c.unknown("/event", "event", spec.Event, slices.Sorted(maps.Keys(actionsOf)))
	}
	if spec.When != "" {
		c.when = c.compile("/when", spec.When, true)
	}
	if _, isAction := fieldsOf[spec.Action.Type]; !isAction {
		c.unknown("/action/type", "action", spec.Action.Type, slices.Sorted(maps.Keys(fieldsOf)))
		return nil, c.faults
	}
	if known && !slices.Contains(actions, spec.Action.Type) {
		c.fault("/action/type", "not_allowed", "%s cannot act at %s: use one of %q, or another event", spec.Action.Type, spec.Event, actions)
	} else if known && spec.Action.Blocking && len(actions) == len(observers) {
		c.fault("/action/blocking", "not_allowed", "%s tells of what has already happened, so nothing can wait for a verdict: leave blocking out", spec.Event)
	}
	c.strayFields()
	if c.action(&spec.Action); len(c.faults) > 0 {
		return nil, c.faults
	}
	return c.Hook, nil
}

func (c *checker) unknown(pointer, what, given string, known []string) {
	if nearest := jsonyaml.Nearest(given, known); nearest != "" {
		c.fault(pointer, "enum", "there is no %s %.70q: write %q", what, given, nearest)
	} else {
		c.fault(pointer, "enum", "there is no %s %.70q: give one of %q", what, given, known)
	}
}

// strayFields refuses what the action would ignore, since its author expects it to act.
func (c *checker) strayFields() {
	var given map[string]json.RawMessage
	encoded, _ := json.Marshal(c.Action) // it was decoded from JSON
	_ = json.Unmarshal(encoded, &given)
	own := fieldsOf[c.Action.Type]
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if field != "type" && !slices.Contains(own, field) {
			c.fault("/action/"+field, "not_allowed", "%s does not use %s: it takes %s", c.Action.Type, field, strings.Join(own, ", "))
		}
	}
}

func (c *checker) action(action *api.Action) {
	need := func(present bool, field, example string) {
		if !present {
			c.fault("/action/"+field, "required", "%s needs %s", action.Type, example)
		}
	}
	switch action.Type {
	case api.ActionQuota:
		need(action.Limit > 0, "limit", `a limit of 1 or more, such as "limit": 100`)
		need(action.Window > 0, "window", `a window, such as "window": "1h"`)
		if action.Key != "" {
			c.key = c.compile("/action/key", action.Key, false)
		}
	case api.ActionSet:
		need(len(action.Params)+len(action.Context)+len(action.Compute) > 0, "params", `something to set, such as "params": {"limit": 10}`)
		c.assignments(action)
	case api.ActionRedact:
		need(len(action.Fields)+len(action.Patterns) > 0, "fields", `fields or patterns, such as "fields": ["ssn"]`)
		c.redactions(action)
	case api.ActionCache:
		need(action.TTL+action.StaleIfError > 0, "ttl", `a ttl, such as "ttl": "5m", or stale_if_error`)
	case api.ActionWebhook:
		if err := CheckURL(action.URL); err != nil {
			c.fault("/action/url", "invalid_url", "%v", err)
		}
	case api.ActionScript:
		if action.Entry != "" && (c.Plugin == "" || action.Skill != "") {
			c.fault("/action/entry", "not_allowed", `entry names a file of a plugin, in place of a skill: publish the script, and name it in "skill"`)
		} else if _, err := skill.ParseDependency(action.Skill); action.Entry == "" && err != nil {
			c.fault("/action/skill", "invalid_name", "%v", err)
		}
	}
	if action.TimeoutMS < 0 || int64(action.TimeoutMS) > maxTimeout.Milliseconds() {
		c.fault("/action/timeout_ms", "out_of_range", "timeout_ms is %d: give 1 to %d", action.TimeoutMS, maxTimeout.Milliseconds())
	}
	if time.Duration(action.ExpiresIn) > maxExpiry {
		c.fault("/action/expires_in", "out_of_range", "expires_in is %s: give at most %s", action.ExpiresIn, api.Duration(maxExpiry))
	}
	if len(action.Message) > maxMessage || len(action.Replacement) > maxReplacement {
		c.fault("/action", "too_long", "a message may have %d bytes, and a replacement %d: shorten it", maxMessage, maxReplacement)
	}
}

func (c *checker) redactions(action *api.Action) {
	if len(action.Fields) > maxListed || len(action.Patterns) > maxListed {
		c.fault("/action", "too_many", "a hook may have %d fields and %[1]d patterns: split it in two", maxListed)
		return
	}
	for _, field := range action.Fields {
		if path := fieldPath(field); len(path) == 0 {
			c.fault("/action/fields", "invalid_field", `%.70q names no field: write one such as "ssn" or "card.number"`, field)
		} else {
			c.fields = append(c.fields, path)
		}
	}
	for _, text := range action.Patterns {
		switch pattern, err := regexp.Compile(text); {
		case err != nil || len(text) > maxMessage:
			c.fault("/action/patterns", "invalid_pattern", "%.70q is not a pattern in RE2's syntax, of at most %d bytes: %.200v", text, maxMessage, err)
		case pattern.MatchString(""):
			c.fault("/action/patterns", "invalid_pattern", "%.70q matches empty text, and so everywhere: write + for *", text)
		default:
			c.patterns = append(c.patterns, pattern)
		}
	}
}

// CheckURL reports why a webhook cannot be sent to a URL. The address guard has its say at each send.
func CheckURL(text string) error {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%.200q is not a webhook's URL: write one such as https://example.com/hook", text)
	}
	return nil
}
