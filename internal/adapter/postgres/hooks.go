package postgres

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/hookrule"
)

// Hooks returns the hooks of one event, or all of them for "".
func (r Reader) Hooks(ctx context.Context, event string) ([]*hookrule.Hook, error) {
	return hooksOf(r.q.Hooks(ctx, event))
}

// HooksNamed returns the hooks that exist among these.
func (r Reader) HooksNamed(ctx context.Context, names []string) ([]*hookrule.Hook, error) {
	rows, err := r.q.HooksNamed(ctx, names)
	return hooksOf(each(rows, func(row db.HooksNamedRow) db.HooksRow { return db.HooksRow(row) }), err)
}

func hooksOf(rows []db.HooksRow, err error) ([]*hookrule.Hook, error) {
	hooks := make([]*hookrule.Hook, len(rows))
	for i, row := range rows {
		var spec api.Hook
		if err := decodeExactly(row.Spec, &spec); err != nil {
			return nil, err
		}
		hooks[i] = hookrule.Restore(row.ID, spec)
	}
	return hooks, err
}

// SaveHook adds a hook or replaces the one of its name, and returns its id.
func (t *Tx) SaveHook(ctx context.Context, hook api.Hook) (string, error) {
	hook.Secret = ""
	spec, err := json.Marshal(hook)
	if err != nil {
		return "", err
	}
	t.changed.add(HooksChanged, hook.Name)
	id, err := t.q.SaveHook(ctx, db.SaveHookParams{
		Name: hook.Name, ID: "hook_" + rand.Text(), Event: hook.Event, Plugin: pluginKeyOf(hook.Plugin), Spec: spec,
	})
	if err != nil {
		return "", err
	}
	return id, t.ResumeWebhooks(ctx, id)
}

// DeleteHook removes a hook.
func (t *Tx) DeleteHook(ctx context.Context, name string) error {
	t.changed.add(HooksChanged, name)
	return t.q.DeleteHook(ctx, name)
}

// SetHookFailure stores a hook's latest failure, unless the hook is gone.
func (s *Store) SetHookFailure(ctx context.Context, id string, failure api.HookFailure) error {
	return s.q.SetHookFailure(ctx, failure.At, failure.Message, id)
}

// HookFailures returns the latest failure of each of these hooks that has one, by name.
func (r Reader) HookFailures(ctx context.Context, names []string) (map[string]*api.HookFailure, error) {
	rows, err := r.q.HookFailures(ctx, names)
	failures := map[string]*api.HookFailure{}
	for _, row := range rows {
		failures[row.Name] = &api.HookFailure{At: row.FailedAt.UTC(), Message: row.Failure}
	}
	return failures, err
}

// SpendQuota counts one call under a hook's key. It returns when the window ends,
// and whether the call was within the limit.
func (s *Store) SpendQuota(ctx context.Context, hook *hookrule.Hook, key string, now time.Time) (ends time.Time, allowed bool, err error) {
	hash, most := sha256.Sum256([]byte(key)), int64(hook.Action.Limit)
	row, err := s.q.SpendQuota(ctx, db.SpendQuotaParams{
		HookID: hook.ID, KeyHash: hash[:], WindowEnds: now.Add(time.Duration(hook.Action.Window)), Now: now, Most: most,
	})
	return row.WindowEnds, row.Used <= most, err
}
