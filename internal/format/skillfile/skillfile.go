// Package skillfile reads the file that makes a folder a skill, and turns it into
// an ordinary manifest.
//
// SKILL.md is Markdown under YAML frontmatter, and makes a skill of instructions.
// Many tools write it, each in its own way, so whatever has one clear meaning is
// accepted, with a warning where it breaks the Agent Skills specification. A field
// that another tool uses under the same name with a different meaning is ignored.
//
// skill.yaml makes a script. The format is our own, so a wrong value is refused.
// If there is also a SKILL.md, skill.yaml counts only if it names an entry.
//
// Every error is INVALID_PACKAGE. Faults and warnings name a file and, where there is one, a line.
//
// The uploaded files are never changed. Conform makes a copy for strict clients,
// which refuse a SKILL.md that breaks the specification.
package skillfile

import (
	"cmp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

const (
	instructionsFile = "SKILL.md"
	usageFile        = "USAGE.md"
)

var scriptFiles = []string{"skill.yaml", "skill.yml"}

// Options holds the publisher's flags or URL parameters. Each overrides the
// value in the file. Namespace is required unless skill.yaml has one.
type Options struct{ Namespace, Name, Version string }

// Skill is a package whose skill file has passed every check.
type Skill struct {
	ID   skill.ID
	Kind api.Kind
	// Version is strict SemVer, or "" if none is given.
	Version string

	bundle *bundle.Bundle
	// source is the file that describes the skill.
	source *source
	// page is the SKILL.md, which a script may lack.
	page *page
	// fields is the manifest's "skill" object, without namespace, name and version.
	fields map[string]any
	// origins maps a pointer into the manifest to the one in source that it came from.
	origins            map[string]string
	description, usage string
	// fullUsage is a script's complete Markdown. usage may be cut short.
	fullUsage string
	notes     *notes
}

// IsSkill reports whether a folder with files of these names is a skill.
func IsSkill(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.EqualFold(name, instructionsFile) || slices.Contains(scriptFiles, strings.ToLower(name))
	})
}

// Read checks the skill file of a package.
func Read(b *bundle.Bundle, options Options) (*Skill, error) {
	s := &Skill{bundle: b, fields: map[string]any{}, origins: map[string]string{}, notes: &notes{}}
	markdown, script := find(b, instructionsFile), find(b, scriptFiles...)
	if markdown == nil && script == nil {
		return nil, noSkillFile(b)
	}
	if markdown != nil {
		s.page = readPage(markdown, s.notes)
	}
	switch {
	case script != nil && (markdown == nil || namesEntry(script)):
		s.Kind = api.KindScript
		s.readScript(script, options)
	case s.page != nil:
		s.Kind = api.KindInstructions
		s.readInstructions(options)
		if script != nil {
			s.notes.warn(place{script.Path, 0}, "not_a_script",
				"%s names no entry script, so the skill was read from %s: add entry if it is a script", script.Path, markdown.Path)
		}
	}
	if err := s.notes.refusal(); err != nil {
		return nil, err
	}
	if _, err := s.Manifest(cmp.Or(s.Version, placeholderVersion)); err != nil {
		return nil, err
	}
	return s, nil
}

// find looks at the root for one of the names, in any case.
func find(b *bundle.Bundle, names ...string) *bundle.File {
	for _, name := range names {
		if i := slices.IndexFunc(b.Files, func(f bundle.File) bool { return strings.EqualFold(f.Path, name) }); i >= 0 {
			return &b.Files[i]
		}
	}
	return nil
}

func noSkillFile(b *bundle.Bundle) error {
	var n notes
	for _, file := range b.Files {
		if slash := strings.LastIndexByte(file.Path, '/'); slash >= 0 && IsSkill([]string{file.Path[slash+1:]}) {
			n.refuse(place{file.Path, 0}, "no_skill_file",
				"a package holds one skill, at its root: publish the folder %q by itself", file.Path[:slash])
			return n.refusal()
		}
	}
	n.refuse(place{instructionsFile, 0}, "no_skill_file", "the package has no SKILL.md and no skill.yaml at its root: add one of them")
	return n.refusal()
}
