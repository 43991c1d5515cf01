package wellknown

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"skillshub/internal/service/downloads"
)

const (
	marketplaceFile = "marketplace.json"
	// maxPluginsSize is Claude Code's limit for the file, less room for the marketplace's own fields.
	maxPluginsSize = 5<<20 - 4<<10
)

var (
	// reservedName matches the names that Claude Code refuses because they read as its maker's own.
	reservedName = regexp.MustCompile(`^(claude|anthropics?|cc-plugin)(-|$)|official.*(claude|anthropic)|(claude|anthropic).*official`)
	reservedWord = regexp.MustCompile(`claude|anthropics?|cc-plugin`)
)

// marketplace is Claude Code's catalog of plugins. Each package is a plugin that holds one skill.
type marketplace struct {
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Owner       marketplaceOwner `json:"owner"`
	Plugins     []plugin         `json:"plugins"`
}

type marketplaceOwner struct {
	Name string `json:"name"`
}

type plugin struct {
	Name        string        `json:"name"`
	DisplayName string        `json:"displayName,omitempty"`
	Version     string        `json:"version"`
	Description string        `json:"description,omitempty"`
	Source      pluginArchive `json:"source"`
}

type pluginArchive struct {
	Source string `json:"source"`
	URL    string `json:"url"`
	SHA256 string `json:"sha256"`
}

func (c *call) serveMarketplace() error {
	if c.single != nil {
		return errNotFound()
	}
	items, err := c.Downloads.Items(c.r.Context(), c.Caller, c.entries())
	if err != nil {
		return err
	}
	plugins := make([]plugin, 0, len(items))
	for _, item := range items {
		if listed, err := describe(item); err == nil {
			plugins = append(plugins, c.pluginOf(item, listed))
		}
	}
	catalog := marketplace{
		Name:        marketplaceName(c.namespace),
		Description: "The skills of " + c.namespace + " on Skills Hub.",
		Owner:       marketplaceOwner{Name: c.namespace},
		Plugins:     fitPlugins(plugins, maxPluginsSize),
	}
	if len(catalog.Plugins) < len(plugins) {
		catalog.Description += fmt.Sprintf(` Only %d of the %d fit here: get the others with "skillshub install".`,
			len(catalog.Plugins), len(plugins))
	}
	return c.sendJSON(catalog)
}

// pluginOf points at the original files. Claude Code looks for SKILL.md, so a package that spells it otherwise gets
// its exported copy.
func (c *call) pluginOf(item *downloads.Item, listed listing) plugin {
	version := item.Release.Version.String()
	path, digest := "/v1/skills/"+item.String()+"/versions/"+url.PathEscape(version)+"/archive", item.ArchiveDigest
	if !hasMainFile(item.Files) {
		path, digest = "/s/"+item.String()+"/.well-known/"+archivesFolder+"/"+archivePath(item), item.Export.ArchiveDigest
	}
	entry := plugin{
		Name: listed.Name, Version: version, Description: listed.Description,
		Source: pluginArchive{Source: "archive", URL: c.Caller.HubURL + path, SHA256: strings.TrimPrefix(digest, "sha256:")},
	}
	if reservedName.MatchString(listed.Name) {
		entry.Name, entry.DisplayName = withoutReservedWords(listed.Name), listed.Name
	}
	return entry
}

// marketplaceName has a prefix because Claude Code reserves many plain names, such as "github" and "healthcare". A
// changed name has another prefix, so that it cannot be that of another namespace.
func marketplaceName(namespace string) string {
	if name := "skillshub-" + namespace; !reservedName.MatchString(name) {
		return name
	}
	return "skillshub." + withoutReservedWords(namespace)
}

// withoutReservedWords ends the name in a hash, in the form that skillfile.ExportName gives to no other name.
func withoutReservedWords(name string) string {
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("-x%x", sum[:5])
	stem := reservedWord.ReplaceAllString(name, "ai")
	return strings.TrimRight(stem[:min(len(stem), maxName-len(suffix))], "-.") + suffix
}

// fitPlugins keeps a list within a size in JSON, since Claude Code refuses the whole of a larger one. It gives up the
// descriptions first, and then the last plugins.
func fitPlugins(plugins []plugin, size int) []plugin {
	if countThatFit(plugins, size) == len(plugins) {
		return plugins
	}
	for i := range plugins {
		plugins[i].Description = ""
	}
	return plugins[:countThatFit(plugins, size)]
}

func countThatFit(plugins []plugin, size int) int {
	for i, entry := range plugins {
		encoded, _ := json.Marshal(entry) // strings always encode
		if size -= len(encoded) + len(","); size < 0 {
			return i
		}
	}
	return len(plugins)
}
