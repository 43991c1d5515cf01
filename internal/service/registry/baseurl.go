package registry

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/catalog"
)

const parallelSmokes = 8

// skillsAtBaseURL returns the skills that have a release whose endpoint comes from the namespace's base URL.
func (s *Service) skillsAtBaseURL(namespace string) []*catalog.Entry {
	return slices.DeleteFunc(s.Catalog.EntriesIn(namespace), func(entry *catalog.Entry) bool {
		return !slices.ContainsFunc(entry.Releases, func(release *skill.Release) bool { return release.FollowsBase })
	})
}

// releaseToTest returns the one release of a skill that is smoke-tested when the base URL
// changes: the current one if it moves, or else the highest that does.
func releaseToTest(of *skill.Skill) *skill.Release {
	if of.State == api.StateRetired {
		return nil
	}
	if current := of.Current(); current != nil && current.FollowsBase {
		return current
	}
	for _, release := range slices.Backward(of.Releases) {
		if release.FollowsBase && !release.Yanked {
			return release
		}
	}
	return nil
}

// testBaseURL smoke-tests a namespace's skills at a new base URL, and returns the digests that it tested.
func (s *Service) testBaseURL(ctx context.Context, name string, base *string, execute bool) (map[string]bool, error) {
	tested := map[string]bool{}
	if known := s.Catalog.Namespace(name); base == nil || known == nil || *base == known.BaseURL {
		return tested, nil
	}
	smokes, ctx := errgroup.WithContext(ctx)
	smokes.SetLimit(parallelSmokes)
	for _, entry := range s.skillsAtBaseURL(name) {
		release := releaseToTest(entry.Skill)
		if release == nil {
			continue
		}
		tested[release.Digest] = true
		smokes.Go(func() error {
			endpoint, err := manifest.Endpoint(*base, entry.ID, release.Version.String())
			if err != nil {
				return api.Problemf(api.CodeConflict, "%s@%s is served at the base_url: move its endpoint first", entry.ID, release.Version)
			}
			return s.retest(ctx, entry.Skill, release, endpoint, execute)
		})
	}
	return tested, smokes.Wait()
}

// moveToBaseURL updates the endpoints that come from a namespace's base URL. If the base URL
// was cleared, only retired or yanked releases can be left, and they keep their endpoints.
func (s *Service) moveToBaseURL(ctx context.Context, tx *postgres.Tx, namespace *api.Namespace, tested map[string]bool) error {
	var ids []skill.ID
	for _, entry := range s.skillsAtBaseURL(namespace.Name) {
		ids = append(ids, entry.ID)
	}
	skills, err := tx.LockSkills(ctx, ids...)
	if err != nil {
		return err
	}
	for _, locked := range skills {
		if release := releaseToTest(locked.Skill); release != nil && !tested[release.Digest] {
			return api.Problemf(api.CodeConflict, "%s changed during the smoke invokes: send the request again", locked.ID)
		}
		var moved []*skill.Release
		for _, release := range locked.Releases {
			endpoint, err := manifest.Endpoint(namespace.BaseURL, locked.ID, release.Version.String())
			if release.FollowsBase && err == nil {
				release.Endpoint, moved = endpoint, append(moved, release)
			}
		}
		locked.Down = locked.Down && !slices.Contains(moved, locked.Current())
		if err := tx.SaveSkill(ctx, locked.Skill, moved...); err != nil {
			return err
		}
	}
	return nil
}
