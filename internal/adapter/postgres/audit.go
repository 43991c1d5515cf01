package postgres

import (
	"context"
	"regexp"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Act is the action that an audit row records. Subject has no Name for an action on
// a namespace, and is empty for one on the whole hub.
type Act struct {
	Action  string
	Subject skill.ID
	Version string
	Detail  map[string]any
}

// Audit records who did something, and when.
func (t *Tx) Audit(ctx context.Context, actor access.Caller, at time.Time, act Act) error {
	params := db.AuditParams{
		At: at, Actor: actor.ID, ActorName: actor.Name, Action: act.Action, Version: act.Version, Detail: orEmptyMap(act.Detail),
		Namespace: act.Subject.Namespace, NamespaceKey: skill.Fold(act.Subject.Namespace),
	}
	if act.Subject.Name != "" {
		params.Skill, params.SkillKey = act.Subject.String(), act.Subject.Key()
	}
	return t.q.Audit(ctx, params)
}

// AuditFilter selects audit rows. An empty Namespace, Skill or Action matches any.
// The action "promote" also matches a rollout to 100%.
type AuditFilter struct {
	Within access.Patterns
	// Reader also sees its own acts that belong to no one namespace, such as those on tokens and hooks.
	Reader                   string
	Namespace, Skill, Action string
	Before                   int64
	Most                     int
}

// AuditEntries returns audit rows, newest first.
func (r Reader) AuditEntries(ctx context.Context, filter AuditFilter) ([]api.AuditEntry, error) {
	rows, err := r.q.AuditEntries(ctx, db.AuditEntriesParams{
		Before: filter.Before, Most: int32(filter.Most), Within: namespaceRegexp(filter.Within), Reader: filter.Reader,
		NamespaceKey: skill.Fold(filter.Namespace), SkillKey: skill.Fold(filter.Skill), Action: filter.Action,
	})
	return each(rows, func(row db.Audit) api.AuditEntry {
		return api.AuditEntry{
			ID: row.ID, At: row.At.UTC(), Actor: row.Actor, ActorName: row.ActorName, Action: row.Action,
			Namespace: row.Namespace, Skill: row.Skill, Version: row.Version, Detail: row.Detail,
		}
	}), err
}

// namespaceRegexp matches the keys of the namespaces in a set.
func namespaceRegexp(patterns access.Patterns) string {
	choices := []string{"/"} // no key contains a slash, so that an empty set matches nothing
	for _, pattern := range patterns {
		if pattern == access.Everywhere {
			return ""
		}
		root, subtree := strings.CutSuffix(skill.Fold(pattern), ".*")
		choice := regexp.QuoteMeta(root)
		if subtree {
			choice += `(\..*)?`
		}
		choices = append(choices, choice)
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}
