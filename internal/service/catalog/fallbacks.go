package catalog

import (
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// FallingBackOn returns the skills whose current version has a fallback step that leads to this one, whoever may see them.
// The step may name the skill, a retired skill that it replaced, or one of its capabilities.
func (c *Catalog) FallingBackOn(id skill.ID) (users []*Entry) {
	s := c.snapshot.Load()
	target := s.entry(id.Key())
	if target == nil {
		return nil
	}
	// The target is not retired, and each skill has one successor, so this cannot loop.
	for names := []*Entry{target}; len(names) > 0 && target.State != api.StateRetired; {
		users = append(users, s.members(s.fallbacks, names[0].key)...)
		names = append(names[1:], s.members(s.replaced, names[0].key)...)
	}
	for _, capability := range target.Capabilities {
		users = append(users, slices.DeleteFunc(s.members(s.fallbacks, capabilityKey(capability)), func(user *Entry) bool {
			return !access.Trusted(user.Settings()).Match(target.Namespace)
		})...)
	}
	return users
}

// fallbackKeys returns the key of each skill and capability that the steps name.
func fallbackKeys(steps []api.FallbackStep) (keys []string) {
	for _, step := range steps {
		if step.Capability != "" {
			keys = append(keys, capabilityKey(step.Capability))
		} else if wanted, err := skill.ParseDependency(step.Skill); err == nil {
			keys = append(keys, wanted.ID.Key())
		}
	}
	return keys
}

func capabilityKey(capability string) string { return "capability " + skill.Fold(capability) }

// replacedBy returns the key of a retired skill's successor, or "".
func (e *Entry) replacedBy() string {
	if e.State != api.StateRetired {
		return ""
	}
	return skill.Fold(e.Successor)
}
