package clawhub

import (
	"cmp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/downloads"
)

const (
	maxPage = 200
	// maxChoices is how many namespaces the error for an ambiguous slug lists.
	maxChoices = 20
)

// find returns the package that a slug and the parameter ownerHandle name.
func (c *call) find(slug string) (*catalog.Entry, error) {
	id := skill.ID{Namespace: c.param("ownerHandle"), Name: slug}
	if id.Namespace == "" {
		named := c.Catalog.Named(c.Caller, slug)
		packages := slices.DeleteFunc(slices.Clone(named), func(entry *catalog.Entry) bool { return !entry.Installable() })
		switch {
		case len(packages) > 1:
			return nil, errAmbiguous(slug, packages)
		case len(packages) == 1:
			return packages[0], nil
		case len(named) > 0:
			id = named[0].ID // only to say why it cannot be installed
		}
	}
	entry, err := c.Catalog.FindInService(c.Caller, id)
	switch {
	case api.CodeOf(err) == api.CodeNotFound:
		return nil, errNotFound("check the name, and log in if its namespace is private")
	case err != nil:
		return nil, err
	case !entry.Kind.Packaged():
		return nil, errNotFound("%[1]s is not a package, so it has no files to install. Call it with POST %[2]s/v1/skills/%[1]s/invoke",
			entry.ID, c.Caller.HubURL)
	case entry.Current == nil:
		return nil, errNotFound("each version of %s is held or yanked", entry.ID)
	}
	return entry, nil
}

// errNotFound must start with "Skill not found": the client looks for it before a first publish.
func errNotFound(why string, args ...any) error {
	return api.Problemf(api.CodeNotFound, "Skill not found: "+why, args...)
}

func errAmbiguous(slug string, packages []*catalog.Entry) error {
	var choices []string
	for _, entry := range packages[:min(len(packages), maxChoices)] {
		choices = append(choices, "@"+entry.String())
	}
	return api.Problemf(api.CodeConflict, "%d namespaces have a skill %q: name one, such as %s",
		len(packages), slug, strings.Join(choices, " or "))
}

// item returns one version of a package, or the current one for "".
func (c *call) item(slug, version string) (*downloads.Item, error) {
	entry, err := c.find(slug)
	if err != nil {
		return nil, err
	}
	return c.Downloads.Item(c.Context(), c.Caller, entry.ID, version)
}

func (c *call) describe(slug string) (any, error) {
	entry, err := c.find(slug)
	if err != nil {
		return nil, err
	}
	return object{"skill": skillJSON(entry), "latestVersion": versionJSON(entry.Current), "owner": object{"handle": entry.Namespace}}, nil
}

// versions lists, highest first, those that are neither yanked nor held.
func (c *call) versions(slug string) (any, error) {
	entry, err := c.find(slug)
	if err != nil {
		return nil, err
	}
	limit, err := c.limit(maxPage)
	if err != nil {
		return nil, err
	}
	listed, err := c.Browse.Versions(c.Caller, entry.ID, page.Request{Limit: &limit, Cursor: c.param("cursor")})
	items := []object{}
	for _, version := range listed.Items {
		if !version.Yanked && version.Hold == "" {
			items = append(items, object{"version": version.Version, "createdAt": version.PublishedAt.UnixMilli(), "changelog": ""})
		}
	}
	return object{"items": items, "nextCursor": listed.NextCursor}, err
}

func (c *call) version(slug, version string) (any, error) {
	item, err := c.item(slug, version)
	if err != nil {
		return nil, err
	}
	described := versionJSON(item.Release)
	described["files"] = item.Files
	return object{"version": described, "skill": skillJSON(item.Entry)}, nil
}

func (c *call) file(slug string) (any, error) {
	item, err := c.item(slug, c.param("version"))
	if err != nil {
		return nil, err
	}
	path := c.param("path")
	at := slices.IndexFunc(item.Files, func(file api.File) bool { return file.Path == path })
	if at < 0 {
		return nil, api.Problemf(api.CodeNotFound, "%s@%s has no file %.200q: inspect --files lists them",
			item.ID, item.Release.Version, path)
	}
	content, err := c.Downloads.Read(c.Context(), item.Files[at])
	return rawReply{"application/octet-stream", content}, err
}

func (c *call) archive() (any, error) {
	item, err := c.item(c.param("slug"), c.param("version"))
	if err != nil {
		return nil, err
	}
	archive, err := c.Downloads.Archive(c.Context(), item.Files)
	if err != nil {
		return nil, err
	}
	c.Downloads.Used(c.Caller, item.Entry, item.Release.Version.String())
	return rawReply{"application/zip", archive}, nil
}

func skillJSON(entry *catalog.Entry) object {
	return object{
		"slug": entry.Name, "ownerHandle": entry.Namespace,
		"displayName": printable(cmp.Or(entry.Title, entry.Name)), "summary": printable(entry.Description),
		"tags": object{"latest": entry.Current.Version.String()}, "stats": object{},
		"createdAt": createdAt(entry), "updatedAt": updatedAt(entry),
	}
}

// versionJSON omits the license, because the client refuses to install any but MIT-0.
func versionJSON(release *skill.Release) object {
	return object{"version": release.Version.String(), "createdAt": release.PublishedAt.UnixMilli(), "changelog": ""}
}

func createdAt(entry *catalog.Entry) int64 {
	first := slices.MinFunc(entry.Releases, func(a, b *skill.Release) int { return a.PublishedAt.Compare(b.PublishedAt) })
	return first.PublishedAt.UnixMilli()
}

func updatedAt(entry *catalog.Entry) int64 { return entry.Current.PublishedAt.UnixMilli() }
