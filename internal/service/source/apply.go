package source

import (
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/lifecycle"
	"skillshub/internal/service/registry"
)

// apply writes a batch of steps in one transaction, and adds them to the result.
func (r *run) apply(ctx context.Context, steps []step) error {
	var writes []*step
	for i := range steps {
		if r.changesAnything(&steps[i]) {
			writes = append(writes, &steps[i])
		}
	}
	if len(writes) > 0 {
		if err := r.write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return r.store(ctx, tx, writes) }); err != nil {
			return err
		}
	}
	for _, s := range steps {
		r.result.Changes = append(r.result.Changes, s.SourceChange)
	}
	return nil
}

func (r *run) changesAnything(s *step) bool {
	if s.skill == nil {
		return false
	}
	if s.skill.Pinned != r.pins(s, s.skill) || s.manifest != nil || len(s.stale) > 0 {
		return true
	}
	if s.vanished {
		return s.skill.StateApartFromMark() == api.StateActive
	}
	return s.skill.Vanished || slices.ContainsFunc(s.skill.Releases, func(release *skill.Release) bool { return release.Endpoint != s.endpoint })
}

// pins reports whether a skill is to be pinned. A pin that an admin gave one skill outlasts syncs.
func (r *run) pins(s *step, of *skill.Skill) bool {
	if r.repins || pinned(r.settings) {
		return pinned(r.settings) && !s.vanished
	}
	return of.Pinned
}

func (r *run) store(ctx context.Context, tx *postgres.Tx, steps []*step) error {
	ids, byKey := make([]skill.ID, len(steps)), map[string]*step{}
	for i, s := range steps {
		if ids[i], byKey[s.skill.Key()] = s.skill.ID, s; s.skill.Row == 0 {
			if err := tx.CreateImportedSkill(ctx, s.skill, r.Now()); err != nil {
				return err
			}
		}
	}
	locked, err := tx.LockSkills(ctx, ids...)
	if err != nil {
		return err
	}
	for _, stored := range locked {
		// Only this sync adds versions, but people may have published or retired since the plan.
		switch s := byKey[stored.Key()]; {
		case skill.Fold(stored.Source) != r.id.Key() || stored.Upstream != s.skill.Upstream:
			s.SourceChange = api.SourceChange{Upstream: s.Upstream, Action: api.SyncSkipped, Reason: nameTaken(stored.Skill)}
		case stored.State == api.StateRetired:
			s.Action, s.Reason = api.SyncSkipped, "its skill was retired during the sync"
		default:
			if err := r.storeOne(ctx, tx, s, stored.Skill); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) storeOne(ctx context.Context, tx *postgres.Tx, s *step, locked *skill.Skill) error {
	locked.Pinned = r.pins(s, locked)
	from, reason := locked.State, s.Reason
	if s.vanished {
		locked.Vanish(reason)
	} else {
		locked.Return()
		reason = "its source offers it again"
	}
	if locked.State != from {
		if err := lifecycle.Announce(ctx, tx, r.caller, r.Now(), locked, from, reason); err != nil {
			return err
		}
	}

	var changed []*skill.Release
	isPackage := locked.Kind.Packaged()
	for _, release := range locked.Releases {
		// A held version that the source has left is yanked, so that nobody releases it by mistake.
		// A tool's is demoted too, since it no longer describes the upstream: see LatestImport.
		stale := release.Hold == skill.Held && slices.ContainsFunc(s.stale, release.Version.Equal)
		if !s.vanished && (stale || release.Endpoint != s.endpoint) {
			release.Yanked, release.Promoted = release.Yanked || stale, release.Promoted && (!stale || isPackage)
			release.Endpoint, changed = s.endpoint, append(changed, release)
		}
	}
	if s.manifest == nil {
		return tx.SaveSkill(ctx, locked, changed...)
	}
	version, err := skill.ParseVersion(s.Version)
	if err != nil {
		return err
	}
	// The upstream has only one live tool, so even a new major needs no promotion.
	release := &skill.Release{Version: version, Digest: s.manifest.Digest, Endpoint: s.endpoint, Level: 1, PublishedAt: r.Now(), Promoted: true}
	if s.Action == api.SyncHeld {
		release.Hold = skill.Held
	}
	if err := r.Registry.Import(ctx, tx, r.caller, locked, registry.Imported{Release: release, Manifest: s.manifest}, changed...); err != nil {
		return err
	}
	return r.notify(ctx, tx, s, locked)
}

// notify tells the owner of a changed tool, or of a new one that is held.
func (r *run) notify(ctx context.Context, tx *postgres.Tx, s *step, locked *skill.Skill) error {
	if s.change == nil && s.Action != api.SyncHeld {
		return nil
	}
	var change api.UpstreamChange
	if s.change != nil {
		change = *s.change
	}
	change.Version, change.Held = s.Version, s.Action == api.SyncHeld
	if len(change.Differences) > 0 {
		callers, err := tx.RecentCallers(ctx, locked.ID)
		if err != nil {
			return err
		}
		for _, id := range callers {
			caller := api.AffectedCaller{ID: id}
			if token := r.Catalog.TokenByID(id); token != nil {
				caller.Name = token.Name
			}
			change.Callers = append(change.Callers, caller)
		}
	}
	return hook.NotifyOwner(ctx, tx, locked.Namespace, api.Notice{
		Event: api.EventUpstreamChanged, At: r.Now().UTC(), Change: &change,
		Transition: api.Transition{Skill: locked.String(), From: locked.State, To: locked.State, Reason: s.Reason},
	})
}
