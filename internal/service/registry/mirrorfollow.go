package registry

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/lifecycle"
)

// Followed is what Follow changed in a skill.
type Followed struct {
	Before, After *skill.Skill
	// Refused says what this hub's checks kept it from copying. The next sync tries again.
	Refused []string
}

// IsRefusal reports whether an error is a check's verdict on a skill, and not the hub's own trouble.
func IsRefusal(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Status < http.StatusInternalServerError && problem.Status != http.StatusTooManyRequests
}

// Follow copies the origin's yanks, current version and state to a mirror's skill, and pins it or not.
// It writes nothing if they are the same.
func (s *Service) Follow(ctx context.Context, m *Mirror, known *skill.Skill, original skill.Original, pinned *bool) (Followed, error) {
	var untested []string
	draft, _, err := s.follow(ctx, s.Store.Reader, m, known.Clone(), original, pinned)
	if err != nil {
		return draft, err
	}
	restores := known.State == api.StateRetired && draft.After.State != known.State
	if current := draft.After.Current(); restores && current != nil {
		if err := s.retest(ctx, known, current, current.Endpoint, false); IsRefusal(err) {
			original.Standing, untested = skill.Standing{}, []string{"it is not restored: " + err.Error()}
			draft.After.Life = known.Life
		} else if err != nil {
			return draft, err
		}
	}
	if !m.DryRun && !sameMirror(draft.Before, draft.After) {
		err = s.edit(ctx, known.ID, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) (err error) {
			var changed []*skill.Release
			before := servingOf(locked)
			if draft, changed, err = s.follow(ctx, tx.Reader, m, locked, original, pinned); err != nil {
				return err
			}
			if err := s.auditFollowed(ctx, tx, m, draft, changed); err != nil {
				return err
			}
			return s.saveReleases(ctx, tx, m.Caller, locked, before, changed...)
		})
	}
	draft.Refused = append(draft.Refused, untested...)
	return draft, err
}

// sameMirror compares two copies of one skill.
func sameMirror(a, b *skill.Skill) bool {
	sameRelease := func(a, b *skill.Release) bool {
		return a.Yanked == b.Yanked && a.Hold == b.Hold && a.Promoted == b.Promoted
	}
	return a.Vanished == b.Vanished && reflect.DeepEqual(a.Life, b.Life) && a.Mirrored.Equal(b.Mirrored) &&
		slices.EqualFunc(a.Releases, b.Releases, sameRelease)
}

// follow changes target in memory, and returns the releases to save.
func (s *Service) follow(
	ctx context.Context, db postgres.Reader, m *Mirror, target *skill.Skill, original skill.Original, pinned *bool,
) (result Followed, changed []*skill.Release, err error) {
	result = Followed{Before: target.Clone(), After: target}
	setIfGiven(&target.Pinned, pinned)
	target.Return()

	changed = target.FollowReleases(original, target.Releases...)
	for _, release := range changed {
		if release.Yanked || !result.Before.Release(release.Version).Yanked {
			continue
		}
		err := s.checkStillPublic(m.Caller, target, release)
		if err == nil {
			err = checkStillCompatible(ctx, db, target, release)
		}
		if IsRefusal(err) {
			target.PostponeUnyank(release)
			result.Refused = append(result.Refused, release.Version.String()+" stays yanked: "+err.Error())
		} else if err != nil {
			return result, nil, err
		}
	}

	if target.State == api.StateRetired && original.State.Live() {
		restored := target.Clone()
		restored.State = original.State
		if err := s.checkStillPublic(m.Caller, restored, restored.Releases...); err != nil {
			result.Refused = append(result.Refused, "it is not restored: "+err.Error())
			return result, changed, nil //nolint:nilerr // the refusal is in the result, and the other changes stand
		}
	}
	if target.FollowStanding(original.Standing) {
		if target.State == api.StateRetired && original.State.Live() {
			target.RenewedAt, target.Down = s.Now(), false
		}
		target.TakeStanding(original.Standing)
	}
	return result, changed, nil
}

func (s *Service) auditFollowed(ctx context.Context, tx *postgres.Tx, m *Mirror, followed Followed, changed []*skill.Release) error {
	before, after := followed.Before, followed.After
	for _, release := range changed {
		if release.Yanked == before.Release(release.Version).Yanked {
			continue
		}
		act := postgres.Act{Action: "unyank", Subject: after.ID, Version: release.Version.String()}
		if release.Yanked {
			act.Action = "yank"
		}
		if err := tx.Audit(ctx, m.Caller, s.Now(), act); err != nil {
			return err
		}
	}
	if after.State == before.State && after.Reason == before.Reason && after.Successor == before.Successor {
		return nil
	}
	return lifecycle.Announce(ctx, tx, m.Caller, s.Now(), after, before.State, after.Reason)
}

// SharesNamespace reports whether a mirror's namespace has skills that the mirror did not make.
func (s *Service) SharesNamespace(m *Mirror) bool {
	return slices.ContainsFunc(s.Catalog.EntriesIn(m.Source.Namespace), func(entry *catalog.Entry) bool {
		return !entry.Purged && !m.Owns(entry.Skill, entry.Upstream)
	})
}

// Conceal makes the namespace of a private origin's mirror private too. It reports false, and changes nothing,
// if that would hide skills that are not the mirror's, or break their dependents.
func (s *Service) Conceal(ctx context.Context, m *Mirror) (private bool, err error) {
	known := s.Catalog.Namespace(m.Source.Namespace)
	if known == nil || known.Visibility == api.Private {
		return true, nil
	}
	allowed := func() bool {
		return !s.SharesNamespace(m) && s.checkVisibility(m.Caller, &api.Namespace{Name: known.Name, Visibility: api.Private}) == nil
	}
	if private = allowed(); !private || m.DryRun {
		return private, nil
	}
	err = s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.Lock(ctx, postgres.LockGraph); err != nil {
			return err
		}
		namespace, err := tx.LockNamespace(ctx, known.Name)
		if err != nil {
			return err
		}
		if err := s.Catalog.Sync(ctx); err != nil {
			return err
		}
		if private = allowed(); !private {
			return nil
		}
		return s.changeNamespace(ctx, tx, m.Caller, namespace, api.NamespaceChange{Visibility: new(api.Private)}, nil)
	})
	return private, err
}

// Withhold holds every version of a mirrored skill, so that only the namespace's publishers can read it. Follow undoes it.
func (s *Service) Withhold(ctx context.Context, m *Mirror, known *skill.Skill) error {
	if m.DryRun || known.Purged || len(known.Clone().Withhold()) == 0 {
		return nil
	}
	return s.edit(ctx, known.ID, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) error {
		before := servingOf(locked)
		if err := tx.Audit(ctx, m.Caller, s.Now(), postgres.Act{Action: "withhold", Subject: locked.ID}); err != nil {
			return err
		}
		return s.saveReleases(ctx, tx, m.Caller, locked, before, locked.Withhold()...)
	})
}
