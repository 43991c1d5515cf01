package postgres

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Act is what an audit row says was done. Subject has no Name for an act on a
// namespace, and is empty for one on the hub.
type Act struct {
	Action  string
	Subject skill.ID
	Version string
	Detail  map[string]any
}

// Audit records who did something, and when.
func (t *Tx) Audit(ctx context.Context, actor access.Caller, at time.Time, act Act) error {
	if act.Detail == nil {
		act.Detail = map[string]any{}
	}
	detail, err := json.Marshal(act.Detail)
	if err != nil {
		return err
	}
	params := db.AuditParams{
		At: at, Actor: actor.ID, ActorName: actor.Name, Action: act.Action, Version: act.Version, Detail: detail,
		Namespace: act.Subject.Namespace, NamespaceKey: skill.Fold(act.Subject.Namespace),
	}
	if act.Subject.Name != "" {
		params.Skill, params.SkillKey = act.Subject.String(), act.Subject.Key()
	}
	return translate(t.q.Audit(ctx, params))
}

// AuditFilter selects audit rows. An empty Namespace, Skill or Action matches any.
type AuditFilter struct {
	Within                   access.Patterns
	Namespace, Skill, Action string
	Before                   int64
	Most                     int
}

// AuditEntries returns audit rows, newest first.
func (r Reader) AuditEntries(ctx context.Context, filter AuditFilter) ([]api.AuditEntry, error) {
	rows, err := read(ctx, func(ctx context.Context) ([]db.Audit, error) {
		return r.q.AuditEntries(ctx, db.AuditEntriesParams{
			Before: filter.Before, Most: int32(filter.Most), Within: namespaceRegexp(filter.Within),
			NamespaceKey: skill.Fold(filter.Namespace), SkillKey: skill.Fold(filter.Skill), Action: filter.Action,
		})
	})
	if err != nil {
		return nil, err
	}
	entries := make([]api.AuditEntry, len(rows))
	for i, row := range rows {
		entries[i] = api.AuditEntry{
			ID: row.ID, At: row.At.UTC(), Actor: row.Actor, ActorName: row.ActorName, Action: row.Action,
			Namespace: row.Namespace, Skill: row.Skill, Version: row.Version,
		}
		if err := json.Unmarshal(row.Detail, &entries[i].Detail); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// namespaceRegexp matches the keys of the namespaces in a set.
func namespaceRegexp(patterns access.Patterns) string {
	choices := []string{"/"} // in no key, so that an empty set matches nothing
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
