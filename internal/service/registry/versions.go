package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// Yank takes a version out of ranges, or puts it back. Exact pins keep working.
func (s *Service) Yank(ctx context.Context, caller access.Caller, id skill.ID, version string, yanked bool) (api.Version, error) {
	var preview api.Version
	if yanked {
		var err error
		if preview, err = s.PreviewYank(ctx, caller, id, version); err != nil {
			return api.Version{}, err
		}
	}
	changed, err := s.changeRelease(ctx, caller, id, version, s.setYanked(caller, yanked))
	changed.Affected = preview.Affected
	return changed, err
}

// PreviewYank returns a version as it stands, with what a yank would affect.
func (s *Service) PreviewYank(ctx context.Context, caller access.Caller, id skill.ID, version string) (api.Version, error) {
	_, release, err := s.findOwnedRelease(ctx, caller, id, version)
	if err != nil {
		return api.Version{}, err
	}
	described, err := s.Browse.Version(ctx, caller, id, version)
	if err != nil {
		return api.Version{}, err
	}
	described.DryRun = true
	described.Affected, err = s.Usage.Affected(ctx, caller, s.Catalog.Entry(id), release)
	return described, err
}

func (s *Service) setYanked(caller access.Caller, yanked bool) releaseChange {
	return func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill, release *skill.Release) (string, error) {
		if release.Yanked == yanked {
			return "", nil
		}
		if release.Yanked = yanked; yanked {
			return "yank", nil
		}
		if err := s.checkStillPublic(caller, locked, release); err != nil {
			return "", err
		}
		return "unyank", checkStillCompatible(ctx, tx.Reader, locked, release)
	}
}

// releaseChange changes a locked skill's release. It returns the action to audit,
// or "" if there was nothing to do.
type releaseChange func(context.Context, *postgres.Tx, *skill.Skill, *skill.Release) (action string, err error)

func (s *Service) changeRelease(ctx context.Context, caller access.Caller, id skill.ID, version string, change releaseChange) (api.Version, error) {
	_, known, err := s.findOwnedRelease(ctx, caller, id, version)
	if err != nil {
		return api.Version{}, err
	}
	err = s.edit(ctx, id, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) error {
		before, release := servingOf(locked), locked.Release(known.Version)
		action, err := change(ctx, tx, locked, release)
		if err != nil || action == "" {
			return err
		}
		if err := tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: action, Subject: locked.ID, Version: release.Version.String()}); err != nil {
			return err
		}
		return s.saveReleases(ctx, tx, caller, locked, before, release)
	})
	if err != nil {
		return api.Version{}, err
	}
	return s.Browse.Version(ctx, caller, id, version)
}

// checkStillCompatible refuses to restore a yanked, held or rolled-back release that is
// incompatible with the versions around it, which were not checked against it.
func checkStillCompatible(ctx context.Context, db postgres.Reader, target *skill.Skill, release *skill.Release) error {
	content, err := db.Content(ctx, target, release)
	if err != nil {
		return err
	}
	spec, err := manifest.Load(content.Manifest)
	if err != nil {
		return err
	}
	found, err := compare(ctx, db, &submission{Manifest: &manifest.Manifest{Spec: spec}, version: release.Version}, target)
	if err != nil {
		return err
	}
	return api.Refuse(api.CodeBreakingChange, found.breaking...)
}

// Move points a version at another URL, once that passes the smoke invoke.
func (s *Service) Move(ctx context.Context, caller access.Caller, id skill.ID, version, template string, execute bool) (api.Version, error) {
	known, release, err := s.findOwnedRelease(ctx, caller, id, version)
	if err != nil {
		return api.Version{}, err
	}
	if known.Source != "" {
		return api.Version{}, ownedBySource(known)
	}
	if !known.Kind.Traits().Remote {
		return api.Version{}, api.Problemf(api.CodeConflict, "%s is of the kind %q, which has no endpoint to move", known.ID, known.Kind)
	}
	if err := s.move(ctx, caller, known, release, moveRequest{template: template, execute: execute}); err != nil {
		return api.Version{}, err
	}
	return s.Browse.Version(ctx, caller, id, version)
}

type moveRequest struct {
	template        string
	execute, dryRun bool
}

func (s *Service) move(ctx context.Context, caller access.Caller, known *skill.Skill, release *skill.Release, to moveRequest) error {
	endpoint, err := manifest.Endpoint(to.template, known.ID, release.Version.String())
	if err != nil {
		return api.Refuse(api.CodeInvalidRequest, api.Faultf("/url", "invalid_endpoint", "%v", err))
	}
	if err := s.retest(ctx, known, release, endpoint, to.execute); err != nil || to.dryRun {
		return err
	}
	return s.edit(ctx, known.ID, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) error {
		moved := locked.Release(release.Version)
		act := postgres.Act{Action: "move", Subject: locked.ID, Version: moved.Version.String(), Detail: map[string]any{"from": moved.Endpoint, "to": endpoint}}
		if err := tx.Audit(ctx, caller, s.Now(), act); err != nil {
			return err
		}
		moved.Endpoint, moved.FollowsBase = endpoint, false
		locked.Down = locked.Down && moved != locked.Current()
		return tx.SaveSkill(ctx, locked, moved)
	})
}

func (s *Service) findOwnedRelease(ctx context.Context, caller access.Caller, id skill.ID, version string) (*skill.Skill, *skill.Release, error) {
	if _, err := s.findOwned(ctx, caller, api.ScopePublish, id); err != nil {
		return nil, nil, err
	}
	entry, release, err := s.Catalog.FindRelease(caller, id, version)
	if err != nil {
		return nil, nil, err
	}
	return entry.Skill, release, nil
}
