package hookrule

import (
	"errors"
	"path"
	"regexp"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// ErrRaised is an exception in a decorated function. It never stops a call, but a function that could not be run does.
var ErrRaised = errors.New("the function raised")

var pythonName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// scriptAction passes the event to a script skill, or to a file of the hook's plugin.
var scriptAction = action{
	events: allEvents,
	fields: []string{"skill", "entry", "function", "blocking", "timeout_ms"},
	compile: func(c *checker, settings api.Action) step {
		if settings.Entry != "" && (c.Plugin == "" || settings.Skill != "") {
			c.fault("/action/entry", "not_allowed", `entry is only for a plugin's own file: publish the script, and name it in "skill"`)
		} else if _, err := skill.ParseDependency(settings.Skill); settings.Entry == "" && err != nil {
			c.fault("/action/skill", "invalid_name", "%v", err)
		}
		if settings.Function != "" && (path.Ext(settings.Entry) != ".py" || !pythonName.MatchString(settings.Function)) {
			c.fault("/action/function", "not_allowed", "function must name a function of an entry that ends in .py")
		}
		return remoteStep(c, settings)
	},
}

// Runs reports whether the hook's script is this skill.
func (h *Hook) Runs(id skill.ID) bool {
	script, err := skill.ParseDependency(h.Action.Skill)
	return err == nil && script.ID.Key() == id.Key()
}

// OwnsScript reports whether every admin of the hook also administers its script.
func (h *Hook) OwnsScript() bool {
	if h.Action.Skill == "" {
		return h.Action.Entry != ""
	}
	script, err := skill.ParseDependency(h.Action.Skill)
	return err == nil && access.Patterns(h.Namespaces).Match(script.ID.Namespace)
}
