package skillfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
	"skillshub/internal/format/manifest"
)

const (
	// placeholderVersion is used while a package with no version is checked.
	placeholderVersion = "0.1.0"
	// These two are the manifest's limits, in characters.
	maxManifestDescription = 4096
	maxUsage               = 65536
	// identityBytes is room for the longest version and the key of the usage.
	identityBytes = 256
)

// Manifest warnings that are hidden for a package, which has no such field or was already warned.
var (
	hiddenWarnings     = []string{"entry_without_package", "long_description"}
	scriptOnlyWarnings = []string{"name_not_verb_noun", "no_intents"}
)

// Manifest returns the skill as a manifest of the given version. Its Warnings
// hold those of the skill file.
func (s *Skill) Manifest(version string) (*manifest.Manifest, error) {
	m, err := s.parse(version)
	if err != nil {
		var faults []api.Fault
		for _, fault := range faultsOf(err) {
			faults = appendAt(faults, s.placeOf(fault.Pointer), fault)
		}
		return nil, api.Refuse(api.CodeInvalidPackage, faults...)
	}
	warnings := append([]api.Fault{}, s.notes.warnings...)
	for _, warning := range m.Warnings {
		applies := s.Kind == api.KindScript || !slices.Contains(scriptOnlyWarnings, warning.Code)
		if applies && !slices.Contains(hiddenWarnings, warning.Code) {
			warnings = appendAt(warnings, s.placeOf(warning.Pointer), warning)
		}
	}
	m.Warnings = warnings
	return m, nil
}

func (s *Skill) parse(version string) (*manifest.Manifest, error) {
	data, err := s.encode(version)
	if err != nil {
		return nil, err
	}
	return manifest.Parse(data)
}

func (s *Skill) encode(version string) ([]byte, error) {
	fields := maps.Clone(s.fields)
	fields["namespace"], fields["name"], fields["version"] = s.ID.Namespace, s.ID.Name, version
	fields["description"] = firstRunes(s.description, maxManifestDescription)
	if s.usage != "" {
		fields["usage"] = s.usage
	}
	document := map[string]any{"schema_version": "1.2", "skill": fields}
	data, err := jsonv2.Marshal(document, jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("write the manifest: %w", err)
	}
	return data, nil
}

// placeOf finds where a part of the manifest was written.
func (s *Skill) placeOf(pointer string) place {
	for prefix := jsontext.Pointer(pointer); prefix != ""; prefix = prefix.Parent() {
		if origin, ok := s.origins[string(prefix)]; ok {
			return s.source.at(origin + pointer[len(prefix):])
		}
	}
	return s.source.at(strings.TrimPrefix(pointer, "/skill"))
}

// readDescription falls back on the start of the skill's Markdown.
func (s *Skill) readDescription(markdown string) {
	at, faults := s.source.at("/description"), len(s.notes.faults)
	s.description = s.source.text("/description", s.notes)
	if s.description == "" && len(s.notes.faults) == faults {
		if s.description = shorten(summary(markdown), maxDescription); s.description == "" {
			s.notes.refuse(at, "missing_description",
				`the skill has no description, and no text to take one from: add "description:" with what it does and when to use it`)
			return
		}
		s.notes.warn(at, "missing_description",
			"the skill has no description, so the start of its text was used: add one that says what it does and when to use it")
	}
	if node, _ := s.source.node("/description"); node != nil && node.Style == 0 && node.LineComment != "" {
		s.notes.warn(at, "description_comment",
			"YAML reads %.40q as a comment: if it is part of the description, quote the whole description", node.LineComment)
	}
	if length := utf16Length(s.description); length > maxDescription {
		s.notes.warn(at, "long_description",
			"the description has %d characters; strict clients get the first %d, and search reads %d: move the rest into the text",
			length, maxDescription, maxManifestDescription)
	}
}

// setUsage keeps as much of the text as the manifest has room for, so it comes last.
func (s *Skill) setUsage(start place, text string) {
	// Manifest hits the same error, and reports it.
	others, _ := s.encode(placeholderVersion)
	room := manifest.MaxBytes - len(others) - identityBytes
	whole := strings.TrimSpace(text)
	s.usage = firstRunes(whole, maxUsage)
	for i, r := range s.usage {
		if room -= bytesInJSON(r); room < 0 {
			s.usage = s.usage[:i]
			break
		}
	}
	if len(s.usage) < len(whole) {
		start.line += strings.Count(text[:strings.Index(text, whole[:1])+len(s.usage)], "\n")
		s.notes.warn(start, "usage_cut",
			"search reads the first %d characters of the text, which end here; installs get it all: move details into other files",
			utf8.RuneCountInString(s.usage))
	}
}

func bytesInJSON(r rune) int {
	switch {
	case strings.ContainsRune("\"\\\b\f\n\r\t", r):
		return len(`\n`)
	case r < ' ':
		return len(`\u0001`)
	}
	return utf8.RuneLen(r)
}

func firstRunes(text string, count int) string {
	for i := range text {
		if count--; count < 0 {
			return text[:i]
		}
	}
	return text
}
