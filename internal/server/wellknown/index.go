package wellknown

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"skillshub/api"
	"skillshub/internal/service/downloads"
)

const (
	schemaOfArchives = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
	// headerUpdateCheck is sent by "skills update", which reads nothing but the index.
	headerUpdateCheck = "X-Skills-Update-Check"
	mainFile          = "SKILL.md"
	maxName           = 64
	// maxDescription is in UTF-16 units, which is how JavaScript counts.
	maxDescription = 1024
)

var validName = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// index is the format of both drafts. Clients tell them apart by the presence of $schema.
type index struct {
	Schema string    `json:"$schema,omitempty"`
	Skills []listing `json:"skills"`
}

// listing has Files in draft 0.1, and Type, URL and Digest in draft 0.2.
type listing struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Files       []string `json:"files,omitempty"`
	Type        string   `json:"type,omitempty"`
	URL         string   `json:"url,omitempty"`
	Digest      string   `json:"digest,omitempty"`
}

// serveIndex skips each skill for which list fails, since one bad entry can make a client reject the whole
// index. The skill's own source reports the error.
func (c *call) serveIndex(schema string, list func(*downloads.Item) (listing, error)) error {
	if c.single != nil && !c.single.Installable() {
		return api.Problemf(api.CodeNotFound, "%s has no version on offer: each is held or yanked", c.single.ID)
	}
	items, err := c.Downloads.Items(c.r.Context(), c.Caller, c.entries())
	if err != nil {
		return err
	}
	listed := index{Schema: schema, Skills: make([]listing, 0, len(items))}
	for _, item := range items {
		if entry, err := list(item); err == nil {
			listed.Skills = append(listed.Skills, entry)
		} else if c.single != nil {
			return err
		}
	}
	if c.r.Header.Get(headerUpdateCheck) != "" {
		c.recordUse("") // the client does not say which version it has
	}
	return c.sendJSON(listed)
}

func (c *call) sendJSON(value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.send("application/json", body)
}

// listArchive puts the version in the URL, so that a publish between reading the index and downloading
// cannot cause a digest mismatch. The URL is relative to the index.
func listArchive(item *downloads.Item) (listing, error) {
	entry, err := describe(item)
	entry.Type, entry.URL, entry.Digest = "archive", archivePath(item), item.Export.ArchiveDigest
	return entry, err
}

func archivePath(item *downloads.Item) string {
	return item.Name + "/" + url.PathEscape(item.Release.Version.String()) + ".zip"
}

// listFiles refuses a skill rather than list only some of its files.
func listFiles(item *downloads.Item) (listing, error) {
	entry, err := describe(item)
	for _, file := range item.Export.Files {
		if !fetchable(file.Path) {
			return listing{}, api.Problemf(api.CodeNotFound,
				`%s has the file %q, which clients of this index cannot fetch: `+
					`use the index in .well-known/%s, or rename the file to hold none of ".." : # ? %%`,
				item.ID, file.Path, archivesFolder)
		}
		entry.Files = append(entry.Files, file.Path)
	}
	return entry, err
}

func describe(item *downloads.Item) (listing, error) {
	export := item.Export
	if !hasMainFile(export.Files) || len(export.Name) > maxName || !validName.MatchString(export.Name) {
		return listing{}, api.Problemf(api.CodeNotFound, "%s has no copy that an installer would accept: use \"skillshub install\"",
			item.ID)
	}
	return listing{Name: export.Name, Description: truncate(cmp.Or(export.Description, export.Name))}, nil
}

func hasMainFile(files []api.File) bool {
	return slices.ContainsFunc(files, func(file api.File) bool { return file.Path == mainFile })
}

// fetchable reports whether a path survives clients that reject ".." and ":"
// anywhere, trim it, and paste it into a URL without escaping.
func fetchable(path string) bool {
	return !strings.Contains(path, "..") && !strings.ContainsAny(path, `:#?%\`) &&
		!strings.ContainsFunc(path, unicode.IsControl) && strings.TrimSpace(path) == path
}

// truncate cuts a description to maxDescription, between characters.
func truncate(description string) string {
	units := 0
	for at, r := range description {
		if units += utf16.RuneLen(r); units > maxDescription {
			return description[:at]
		}
	}
	return description
}
