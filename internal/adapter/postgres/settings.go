package postgres

import (
	"context"
	"fmt"

	"skillshub/internal/domain/skill"
)

// Settings holds the hub-wide settings.
type Settings struct {
	Permissions []string
	// Bindings holds the admin's choice of provider, by a capability's key.
	Bindings    map[string]skill.Dependency
	DelegateKey []byte
}

// Settings returns the hub's settings.
func (r Reader) Settings(ctx context.Context) (_ *Settings, err error) {
	settings := &Settings{Bindings: map[string]skill.Dependency{}}
	if settings.Permissions, err = r.Permissions(ctx); err != nil {
		return nil, err
	}
	if settings.DelegateKey, err = r.q.DelegateKey(ctx); err != nil {
		return nil, err
	}
	bindings, err := r.q.Bindings(ctx)
	for _, binding := range bindings {
		if settings.Bindings[binding.Capability], err = skill.ParseDependency(binding.Skill); err != nil {
			return nil, fmt.Errorf("stored binding of %s: %w", binding.Capability, err)
		}
	}
	return settings, err
}

// SaveBinding sets a capability's provider.
func (t *Tx) SaveBinding(ctx context.Context, capability string, provider skill.Dependency) error {
	t.changed.add(SettingsChanged, "bindings")
	return t.q.SaveBinding(ctx, skill.Fold(capability), provider.String())
}

// DeleteBinding deletes a binding, and reports whether it existed.
func (t *Tx) DeleteBinding(ctx context.Context, capability string) (bool, error) {
	t.changed.add(SettingsChanged, "bindings")
	deleted, err := t.q.DeleteBinding(ctx, skill.Fold(capability))
	return deleted > 0, err
}

// Permissions returns the permission allowlist.
func (r Reader) Permissions(ctx context.Context) ([]string, error) { return r.q.Permissions(ctx) }

// SetPermissions replaces the permission allowlist.
func (t *Tx) SetPermissions(ctx context.Context, allow []string) error {
	t.changed.add(SettingsChanged, "permissions")
	return t.q.SetPermissions(ctx, orEmpty(allow))
}
