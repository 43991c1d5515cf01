package catalog

import (
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

// Versions pages through a skill's versions, highest first.
func (c *Catalog) Versions(caller access.Caller, id skill.ID, request page.Request) (api.Page[api.Version], error) {
	entry, err := c.findUnpurged(caller, id)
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
			if !yield(release.Version.String(), c.describeRelease(caller, entry, release)) {
				return
			}
		}
	}), nil
}

// Version returns one version with its manifest, yanked or retired as it may be.
func (c *Catalog) Version(ctx context.Context, caller access.Caller, id skill.ID, version string) (api.Version, error) {
	entry, release, err := c.FindReadable(caller, id, version)
	if err != nil {
		return api.Version{}, err
	}
	content, err := c.store.Content(ctx, entry.Skill, release)
	described := c.describeRelease(caller, entry, release)
	described.Manifest, described.Smoke = c.shown(caller, entry, release, content.Manifest), &content.Smoke
	if files := content.Package; files != nil {
		described.ArchiveDigest, described.Files, described.Findings = files.ArchiveDigest, files.Files, files.Findings
	}
	return described, err
}

// Content returns what was published as one version.
func (c *Catalog) Content(ctx context.Context, caller access.Caller, id skill.ID, version string) (postgres.Content, error) {
	entry, release, err := c.FindReadable(caller, id, version)
	if err != nil {
		return postgres.Content{}, err
	}
	return c.store.Content(ctx, entry.Skill, release)
}

// Source returns the signed document of one version. The bytes cannot be edited,
// so those that name an endpoint which callers must not reach are for publishers alone.
func (c *Catalog) Source(ctx context.Context, caller access.Caller, id skill.ID, version string) (postgres.Content, error) {
	content, err := c.Content(ctx, caller, id, version)
	if err != nil {
		return content, err
	}
	entry, release, err := c.FindRelease(caller, id, version)
	if err == nil && content.Package == nil && c.hidesEndpoint(entry, release, content.Manifest) && !caller.Can(api.ScopePublish, entry.Namespace) {
		err = api.Problemf(api.CodeForbidden, "calls to %s may need approval, and these bytes name its endpoint: the version has the rest of the manifest", entry.ID)
	}
	return content, err
}

// FindRelease returns one exact version of a skill that the caller may see.
func (c *Catalog) FindRelease(caller access.Caller, id skill.ID, version string) (*Entry, *skill.Release, error) {
	entry, err := c.findUnpurged(caller, id)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := skill.ParseVersion(version)
	if err != nil {
		return nil, nil, api.Problemf(api.CodeNotFound, "%v", err)
	}
	release := entry.Release(parsed)
	if release == nil {
		return nil, nil, api.Problemf(api.CodeNotFound, "%s has no version %s: its /versions lists them", entry.ID, version)
	}
	return entry, release, nil
}

// FindReadable is FindRelease for a reader of its content. A held version may
// hold a secret, so only those who could have published it read it.
func (c *Catalog) FindReadable(caller access.Caller, id skill.ID, version string) (*Entry, *skill.Release, error) {
	entry, release, err := c.FindRelease(caller, id, version)
	if err == nil && release.Hold == skill.Held && !caller.Can(api.ScopePublish, entry.Namespace) {
		return nil, nil, held(entry, release)
	}
	return entry, release, err
}

func held(entry *Entry, release *skill.Release) error {
	return api.Problemf(api.CodeVersionHeld, "the scan of %s@%s found something severe: use another version, or ask an admin to release it", entry.ID, release.Version)
}

// Holds pages through the unyanked versions that wait for this admin's release.
func (c *Catalog) Holds(caller access.Caller, request page.Request) (api.Page[api.Version], error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Page[api.Version]{}, err
	}
	holds := map[string]api.Version{}
	for _, entry := range c.Entries(func(entry *Entry) bool { return entry.Kind.Packaged() && entry.State != api.StateRetired }) {
		for _, release := range entry.Releases {
			if release.Hold == skill.Held && !release.Yanked && caller.Can(api.ScopeAdmin, entry.Namespace) {
				holds[entry.key+"@"+release.Version.String()] = c.describeRelease(caller, entry, release)
			}
		}
	}
	return page.Of(request, "holds", holds)
}

// Select returns the release that a range picks from a skill in service.
func (c *Catalog) Select(caller access.Caller, id skill.ID, wanted skill.Range) (*Entry, *skill.Release, error) {
	entry, err := c.FindInService(caller, id)
	if err != nil {
		return nil, nil, err
	}
	release := entry.Select(wanted)
	if release == nil {
		if exact := wanted.Exact(); exact != nil && entry.Release(exact) != nil {
			return nil, nil, held(entry, entry.Release(exact))
		}
		return nil, nil, api.Problemf(api.CodeNoMatchingVersion, "no version matches %s: %s", skill.Dependency{ID: entry.ID, Range: wanted}, entry.Offer())
	}
	return entry, release, nil
}

// Resolve pins a range, and all that its release needs.
func (c *Catalog) Resolve(caller access.Caller, id skill.ID, wanted skill.Range) (api.Resolution, error) {
	entry, release, err := c.Select(caller, id, wanted)
	if err != nil {
		return api.Resolution{}, err
	}
	// A dependency that is hidden from this caller is left out, not missing.
	closure := skill.Resolve(entry.ID, release.Dependencies, c.Lookup(access.System("resolver")))
	if len(closure.Faults) > 0 {
		closure = skill.Resolve(entry.ID, release.Dependencies, c.Lookup(caller))
		return api.Resolution{}, api.Refuse(api.CodeDependencyUnresolved, closure.Faults...)
	}
	resolution := api.Resolution{Version: release.Version.String(), Dependencies: []api.Pin{}}
	for _, pin := range closure.Pins {
		if pinned := c.Visible(caller, pin.Skill.ID); pinned != nil {
			resolution.Dependencies = append(resolution.Dependencies, api.Pin{
				Namespace: pin.Skill.Namespace, Name: pin.Skill.Name, Version: pin.Release.Version.String(),
				Digest: pin.Release.Digest, Endpoint: c.endpoint(caller, pinned, pin.Release), Kind: pin.Skill.Kind,
			})
		}
	}
	return resolution, nil
}

func (c *Catalog) findUnpurged(caller access.Caller, id skill.ID) (*Entry, error) {
	entry, err := c.Find(caller, id)
	if err == nil && entry.Purged {
		return nil, api.Problemf(api.CodeNotFound, "%s was purged", entry.ID)
	}
	return entry, err
}

func (c *Catalog) describeRelease(caller access.Caller, entry *Entry, release *skill.Release) api.Version {
	version := api.Version{
		Namespace: entry.Namespace, Name: entry.Name, Version: release.Version.String(), Digest: release.Digest,
		Endpoint: c.endpoint(caller, entry, release), Level: release.Level, Dependencies: []string{},
		Current: release == entry.Current, Yanked: release.Yanked, PublishedAt: release.PublishedAt,
		Hold: string(release.Hold), Signature: entry.signature(release), Kind: entry.Kind,
	}
	if release.Trust.Level != "" {
		version.Trust = &release.Trust
	}
	for _, dependency := range release.Dependencies {
		if c.Visible(caller, dependency.ID) != nil {
			version.Dependencies = append(version.Dependencies, dependency.String())
		}
	}
	return version
}
