package clawhub

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

// maxCompared limits how many versions one request reads. If none matches, the client falls back on the
// fingerprint that it saved at install.
const maxCompared = 50

// resolve returns the version that matches an installed folder's hash, if any, and the current version.
func (c *call) resolve() (any, error) {
	entry, err := c.find(c.param("slug"))
	if err != nil {
		return nil, err
	}
	reply := object{"match": nil, "latestVersion": versionJSON(entry.Current)}
	var installed string
	for _, release := range candidates(entry) {
		item, err := c.Downloads.Item(c.Context(), c.Caller, entry.ID, release.Version.String())
		if err != nil {
			return nil, err
		}
		if fingerprint(item.Files) == c.param("hash") {
			reply["match"], installed = versionJSON(release), release.Version.String()
			break
		}
	}
	c.Downloads.Checked(c.Caller, entry, installed)
	return reply, nil
}

// candidates returns the current release, then the others from the highest down. It skips held releases,
// or the client would report a repeated publish of one as already published.
func candidates(entry *catalog.Entry) []*skill.Release {
	releases := []*skill.Release{entry.Current}
	for _, release := range slices.Backward(entry.Releases) {
		if release != entry.Current && release.Hold != api.HoldHeld && len(releases) < maxCompared {
			releases = append(releases, release)
		}
	}
	return releases
}

// fingerprint is the hash that the client takes of an installed folder. It sorts
// with JavaScript's localeCompare, which is the Unicode collation and not byte order.
func fingerprint(files []api.File) string {
	files = slices.DeleteFunc(slices.Clone(files), func(file api.File) bool {
		return strings.Contains("/"+file.Path, "/.") || strings.Contains("/"+file.Path, "/node_modules/")
	})
	collator := collate.New(language.Und)
	slices.SortStableFunc(files, func(a, b api.File) int { return collator.CompareString(a.Path, b.Path) })
	lines := make([]string, len(files))
	for i, file := range files {
		lines[i] = file.Path + ":" + file.SHA256
	}
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:])
}
