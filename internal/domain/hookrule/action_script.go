package hookrule

import (
	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// scriptAction passes the event to a script skill, or to a file of the hook's plugin.
var scriptAction = action{
	events: allEvents,
	fields: []string{"skill", "entry", "blocking", "timeout_ms"},
	compile: func(c *checker, settings api.Action) step {
		if settings.Entry != "" && (c.Plugin == "" || settings.Skill != "") {
			c.fault("/action/entry", "not_allowed", `entry is only for a plugin's own file: publish the script, and name it in "skill"`)
		} else if _, err := skill.ParseDependency(settings.Skill); settings.Entry == "" && err != nil {
			c.fault("/action/skill", "invalid_name", "%v", err)
		}
		return remoteStep(c, settings)
	},
}

// Runs reports whether the hook's script is this skill.
func (h *Hook) Runs(id skill.ID) bool {
	script, err := skill.ParseDependency(h.Action.Skill)
	return err == nil && script.ID.Key() == id.Key()
}
