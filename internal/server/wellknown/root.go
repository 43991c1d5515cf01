package wellknown

import (
	_ "embed"
	"strings"

	"skillshub/internal/format/bundle"
)

const (
	guideName        = "skillshub"
	guideDescription = "Find, install and call skills on the team's Skills Hub. Use when a task needs a tool, " +
		"live data or know-how that you lack, or when the user asks which skills there are."
	guideFrontMatter = "---\nname: " + guideName + "\ndescription: " + guideDescription + "\n---\n\n"
	guidePath        = guideName + "/" + mainFile
)

// guideBody has {{hub}} wherever the hub's URL belongs.
//
//go:embed guide.md
var guideBody string

// serveRoot serves the built-in guide. It does not depend on what is published.
func (c *call) serveRoot(folder, path string) error {
	guide := []byte(guideFrontMatter + strings.ReplaceAll(guideBody, "{{hub}}", c.Caller.HubURL))
	entry := listing{Name: guideName, Description: guideDescription}
	switch {
	case path == guidePath:
		return c.send(typeMarkdown, guide)
	case path != indexFile:
		return errNotFound()
	case folder == filesFolder:
		entry.Files = []string{mainFile}
		return c.sendJSON(index{Skills: []listing{entry}})
	}
	entry.Type, entry.URL, entry.Digest = "skill-md", guidePath, bundle.Digest(guide)
	return c.sendJSON(index{Schema: schemaOfArchives, Skills: []listing{entry}})
}
