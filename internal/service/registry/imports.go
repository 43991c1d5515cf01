package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
)

// PrepareImport creates a source's namespace if it is missing, and returns its name as the hub spells it.
func (s *Service) PrepareImport(ctx context.Context, tx *postgres.Tx, caller access.Caller, name string) (string, error) {
	if s.Catalog.Namespace(name) == nil {
		if err := s.lockGraph(ctx, tx); err != nil {
			return "", err
		}
	}
	namespace, err := s.ensureNamespace(ctx, tx, caller, name)
	if err != nil {
		return "", err
	}
	return namespace.Name, nil
}

// Import adds a release to a source's locked skill, and saves the skill with the other releases that changed.
// Unlike a publish, it calls nothing and does not count as a sign of life.
func (s *Service) Import(
	ctx context.Context, tx *postgres.Tx, caller access.Caller, locked *skill.Skill, added Imported, changed ...*skill.Release,
) error {
	before := servingOf(locked)
	locked.Add(added.Release)
	sub := &submission{Manifest: added.Manifest, caller: caller, kind: locked.Kind, source: added.Manifest.JSON}
	if err := s.storeRelease(ctx, tx, sub, &plan{skill: locked, release: added.Release, smoke: api.Smoke{Level: api.SmokeListed}}); err != nil {
		return err
	}
	return s.saveReleases(ctx, tx, caller, locked, before, changed...)
}

// Imported is a version that a sync made.
type Imported struct {
	Release  *skill.Release
	Manifest *manifest.Manifest
}

// Origin is the source that publishes a package.
type Origin struct {
	Source skill.ID
	// Upstream is the source's own name for the package.
	Upstream string
	// Hold keeps a new version from agents until an admin releases it.
	Hold bool
}

// ImportPackage is PublishPackage for a source, which alone can publish the skills that it made. A refusal is
// not audited: the sync records it, and may meet it at every interval.
func (s *Service) ImportPackage(
	ctx context.Context, caller access.Caller, origin Origin, open func() (*bundle.Bundle, error), options api.PublishOptions,
) (api.Published, error) {
	return s.publishFiles(ctx, &submission{options: options, caller: caller, origin: &origin}, open)
}

// ownedBySource refuses a change that only the skill's source may make.
func ownedBySource(target *skill.Skill) error {
	return api.Problemf(api.CodeConflict, "%s is imported by the source %s: change it there, or the source's settings", target.ID, target.Source)
}
