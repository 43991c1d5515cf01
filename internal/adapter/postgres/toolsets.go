package postgres

import (
	"context"

	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Toolsets returns the toolsets with these keys or, for nil, all of them.
func (r Reader) Toolsets(ctx context.Context, keys []string) ([]*access.Toolset, error) {
	rows, err := r.q.Toolsets(ctx, keys == nil, keys)
	return each(rows, func(row db.Toolset) *access.Toolset {
		return access.NewToolset(skill.ID{Namespace: row.Namespace, Name: row.Name}, row.Settings, row.UpdatedAt.UTC())
	}), err
}

// SaveToolset adds a toolset, or replaces the one of its name.
func (t *Tx) SaveToolset(ctx context.Context, set *access.Toolset) error {
	t.changed.add(ToolsetChanged, set.Key())
	return t.q.SaveToolset(ctx, db.SaveToolsetParams{
		Key: set.Key(), Namespace: set.Namespace, Name: set.Name, Settings: set.ToolsetSettings, UpdatedAt: set.UpdatedAt,
	})
}

// DeleteToolset reports whether there was such a toolset.
func (t *Tx) DeleteToolset(ctx context.Context, id skill.ID) (bool, error) {
	t.changed.add(ToolsetChanged, id.Key())
	deleted, err := t.q.DeleteToolset(ctx, id.Key())
	return deleted > 0, err
}
