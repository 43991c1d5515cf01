package browse

import (
	"context"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

// Versions pages through a skill's versions, highest first.
func (s *Service) Versions(caller access.Caller, id skill.ID, request page.Request) (api.Page[api.Version], error) {
	entry, err := s.Catalog.FindUnpurged(caller, id)
	if err != nil {
		return api.Page[api.Version]{}, err
	}
	window, err := request.Open("versions")
	if err != nil {
		return api.Page[api.Version]{}, err
	}
	after, err := skill.ParseVersion(window.After)
	if err != nil && window.After != "" {
		return api.Page[api.Version]{}, page.BadCursor()
	}
	return page.Fill(window, func(yield func(string, api.Version) bool) {
		for _, release := range slices.Backward(entry.Releases) {
			if after != nil && !release.Version.LessThan(after) {
				continue
			}
			if !yield(release.Version.String(), s.describeRelease(caller, entry, release)) {
				return
			}
		}
	}), nil
}

// Version returns one version with its manifest, even if it is yanked or retired.
func (s *Service) Version(ctx context.Context, caller access.Caller, id skill.ID, version string) (api.Version, error) {
	entry, release, err := s.Catalog.FindReadable(caller, id, version)
	if err != nil {
		return api.Version{}, err
	}
	content, err := s.Store.Content(ctx, entry.Skill, release)
	described := s.describeRelease(caller, entry, release)
	described.Manifest, described.Smoke = s.RedactManifest(caller, entry, release, content.Manifest), &content.Smoke
	if files := content.Package; files != nil {
		described.ArchiveDigest, described.Files, described.Findings = files.ArchiveDigest, files.Files, files.Findings
	}
	return described, err
}

// Content returns what was published as one version.
func (s *Service) Content(ctx context.Context, caller access.Caller, id skill.ID, version string) (postgres.Content, error) {
	entry, release, err := s.Catalog.FindReadable(caller, id, version)
	if err != nil {
		return postgres.Content{}, err
	}
	return s.Store.Content(ctx, entry.Skill, release)
}

// Source returns the signed document of one version. Signed bytes cannot be redacted,
// so only publishers get a document that names a hidden endpoint.
func (s *Service) Source(ctx context.Context, caller access.Caller, id skill.ID, version string) (postgres.Content, error) {
	content, err := s.Content(ctx, caller, id, version)
	if err != nil {
		return content, err
	}
	entry, release, err := s.Catalog.FindRelease(caller, id, version)
	revealsEndpoint := err == nil && content.Package == nil && s.hidesEndpoint(entry, release, content.Manifest)
	if revealsEndpoint && !caller.Can(api.ScopePublish, entry.Namespace) {
		err = api.Problemf(api.CodeForbidden,
			"calls to %s may need approval, and this document names its endpoint: GET the version for the rest of the manifest", entry.ID)
	}
	return content, err
}

// Resolve pins a range to one version, and each of its transitive dependencies too.
func (s *Service) Resolve(caller access.Caller, id skill.ID, wanted skill.Range) (api.Resolution, error) {
	entry, release, err := s.Catalog.Select(caller, id, wanted)
	if err != nil {
		return api.Resolution{}, err
	}
	// A dependency that is hidden from this caller is left out, not missing.
	closure := skill.Resolve(entry.ID, release.Dependencies, s.Catalog.Lookup(access.System("resolver")))
	if len(closure.Faults) > 0 {
		closure = skill.Resolve(entry.ID, release.Dependencies, s.Catalog.Lookup(caller))
		return api.Resolution{}, api.Refuse(api.CodeDependencyUnresolved, closure.Faults...)
	}
	resolution := api.Resolution{Version: release.Version.String(), Dependencies: []api.Pin{}}
	for _, pin := range closure.Pins {
		if pinned := s.Catalog.Visible(caller, pin.Skill.ID); pinned != nil {
			resolution.Dependencies = append(resolution.Dependencies, api.Pin{
				Namespace: pin.Skill.Namespace, Name: pin.Skill.Name, Version: pin.Release.Version.String(),
				Digest: pin.Release.Digest, Endpoint: s.Endpoint(caller, pinned, pin.Release), Kind: pin.Skill.Kind,
			})
		}
	}
	return resolution, nil
}

func (s *Service) describeRelease(caller access.Caller, entry *catalog.Entry, release *skill.Release) api.Version {
	version := api.Version{
		Namespace: entry.Namespace, Name: entry.Name, Version: release.Version.String(), Digest: release.Digest,
		Endpoint: s.Endpoint(caller, entry, release), Level: release.Level, Dependencies: []string{},
		Current: release == entry.Current, Yanked: release.Yanked, PublishedAt: release.PublishedAt,
		Hold: string(release.Hold), Signature: entry.Signature(release), Kind: entry.Kind,
	}
	if !release.YankedAt.IsZero() {
		version.YankedAt = new(release.YankedAt.UTC())
	}
	if release.Trust.Level != "" {
		version.Trust = &release.Trust
	}
	for _, dependency := range release.Dependencies {
		if s.Catalog.Visible(caller, dependency.ID) != nil {
			version.Dependencies = append(version.Dependencies, dependency.String())
		}
	}
	return version
}

// Day is one day of a skill's call statistics, in UTC.
type Day struct {
	Start    time.Time
	Failures int64
	api.Health
}

// History returns each day of the health window that ends at now, oldest first.
func (s *Service) History(ctx context.Context, caller access.Caller, id skill.ID, now time.Time) (days []Day, err error) {
	entry, err := s.Catalog.Find(caller, id)
	if err != nil {
		return nil, err
	}
	first := health.WindowStart(now)
	tallies, err := s.Store.Tallies(ctx, []int64{entry.Row}, first)
	if err != nil {
		return nil, err
	}
	byDay := map[int64][]health.Tally{}
	for _, tally := range tallies[entry.Row] {
		byDay[tally.Day.Unix()] = append(byDay[tally.Day.Unix()], tally)
	}
	for start := first; !start.After(now); start = start.Add(24 * time.Hour) {
		day := Day{Start: start, Health: health.Summarize(byDay[start.Unix()], time.Time{})}
		for _, tally := range byDay[start.Unix()] {
			day.Failures += tally.Failures
		}
		days = append(days, day)
	}
	return days, nil
}
