package postgres

import (
	"context"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Plugin says which of a plugin's versions is active.
type Plugin struct {
	skill.ID
	Active, Previous string
	Reach            access.Patterns
	// Requires holds the active version's ranges.
	Requires map[string]string
}

// PluginVersion is a staged version, without its files.
type PluginVersion struct {
	api.PluginVersion
	// Accepted is true once an admin has activated it.
	Accepted bool
	// Removed is true for a version that is kept only so that its number cannot be used again.
	Removed bool
}

// Plugins returns every plugin, by key.
func (r Reader) Plugins(ctx context.Context) (map[string]*Plugin, error) {
	rows, err := r.q.Plugins(ctx)
	plugins := make(map[string]*Plugin, len(rows))
	for _, row := range rows {
		id := skill.ID{Namespace: row.Namespace, Name: row.Name}
		plugins[row.Key] = &Plugin{ID: id, Active: row.Active, Previous: row.Previous, Reach: row.Reach, Requires: row.Requires}
	}
	return plugins, err
}

// SavePlugin adds or replaces a plugin.
func (t *Tx) SavePlugin(ctx context.Context, plugin *Plugin) error {
	return t.q.SavePlugin(ctx, db.SavePluginParams{
		Key: plugin.Key(), Namespace: plugin.Namespace, Name: plugin.Name,
		Active: plugin.Active, Previous: plugin.Previous, Reach: plugin.Reach, Requires: orEmptyMap(plugin.Requires),
	})
}

// SwitchTogether makes replicas apply all of the transaction's skill changes at once, as
// they do whenever hooks change.
func (t *Tx) SwitchTogether(plugin skill.ID) { t.changed.add(HooksChanged, plugin.Key()) }

// RemovePlugin deletes a plugin, and keeps its version numbers from being used again.
func (t *Tx) RemovePlugin(ctx context.Context, id skill.ID, now time.Time) error {
	return t.q.RemovePlugin(ctx, now, id.Key())
}

// PluginVersions returns a plugin's staged versions, in no order.
func (r Reader) PluginVersions(ctx context.Context, id skill.ID) ([]api.PluginVersion, error) {
	versions, err := r.q.PluginSummaries(ctx, id.Key())
	return orEmpty(versions), err
}

// PluginVersion returns a version that was ever staged, or nil.
func (r Reader) PluginVersion(ctx context.Context, id skill.ID, version string) (*PluginVersion, error) {
	rows, err := r.q.PluginVersion(ctx, id.Key(), withoutBuild(version))
	if len(rows) == 0 {
		return nil, err
	}
	return &PluginVersion{PluginVersion: rows[0].Summary, Accepted: rows[0].Accepted, Removed: rows[0].RemovedAt != nil}, nil
}

// PluginArchive returns the bytes that a version was staged from.
func (r Reader) PluginArchive(ctx context.Context, id skill.ID, version string) ([]byte, error) {
	archive, err := r.q.PluginArchive(ctx, id.Key(), withoutBuild(version))
	if err == nil && len(archive) == 0 {
		return nil, api.Problemf(api.CodeNotFound, "the plugin %s was removed", id)
	}
	return archive, err
}

// StagePluginVersion stores a version, or brings back one that was removed.
func (t *Tx) StagePluginVersion(ctx context.Context, id skill.ID, version api.PluginVersion, archive []byte) error {
	return t.q.StagePluginVersion(ctx, db.StagePluginVersionParams{
		Plugin: id.Key(), Key: withoutBuild(version.Version), Summary: version, Archive: archive,
	})
}

// AcceptPluginVersion records that an admin has activated a version.
func (t *Tx) AcceptPluginVersion(ctx context.Context, id skill.ID, version string) error {
	return t.q.AcceptPluginVersion(ctx, id.Key(), withoutBuild(version))
}

func withoutBuild(version string) string {
	key, _, _ := strings.Cut(version, "+")
	return key
}
