package skillfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
)

// Limits of the Agent Skills specification. JavaScript clients count them in UTF-16 units.
const (
	maxDescription   = 1024
	maxCompatibility = 500
	// maxKey, in bytes as written, stays within the 1,024 characters that YAML allows a key.
	maxKey = 1000
)

var bareKey = regexp.MustCompile(`^[A-Za-z][\w.]*(-[\w.]+)*$`)

// Copy is a package rewritten to meet the Agent Skills specification.
type Copy struct {
	// Bundle has a SKILL.md that conforms, and every other file as it was.
	Bundle            *bundle.Bundle
	Name, Description string
	// Frontmatter is what any YAML parser reads from that SKILL.md. Every value is text, but for those that agents obey.
	Frontmatter json.RawMessage
}

// Conform makes the copy. It depends on nothing but the files and the skill's
// name, and keeps a SKILL.md that already conforms byte for byte.
func (s *Skill) Conform() (Copy, error) {
	name := ExportName(s.ID.Name)
	page := bundle.File{Path: instructionsFile}
	var front json.RawMessage
	files := slices.Clone(s.bundle.Files)
	if s.page != nil {
		i := slices.IndexFunc(files, func(f bundle.File) bool { return f.Path == s.page.file })
		page.Data, page.Executable = files[i].Data, files[i].Executable
		files = slices.Delete(files, i, i+1)
		front = s.page.conforming(name)
	}
	if front == nil {
		fields, body := s.conformingPage(name)
		var err error
		if front, err = jsonyaml.JSONOrYAML([]byte(fields)); err != nil {
			return Copy{}, fmt.Errorf("read the frontmatter of the copy: %w", err)
		}
		page.Data = []byte("---\n" + fields + "---\n" + body)
	}
	copied, err := bundle.New(name, append(files, page))
	if err != nil {
		return Copy{}, err
	}
	description := strings.TrimSpace(jsonyaml.ValueOf(front).Get("description").Str())
	return Copy{Bundle: copied, Name: name, Description: description, Frontmatter: front}, nil
}

// conformingPage writes frontmatter in the one form that every parser reads alike:
// a line for each field, with its text in double quotes.
func (s *Skill) conformingPage(name string) (fields, body string) {
	var root jsonyaml.Value
	description := s.description
	if s.page == nil {
		body = "\n" + cmp.Or(s.fullUsage, s.description+"\n")
	} else {
		root, body = s.page.root, s.page.body
		if own := root.Get("description").Str(); !blank(own) {
			description = strings.TrimSpace(own)
		}
	}
	if description = shorten(description, maxDescription); blank(description) {
		description = name
	}
	var out strings.Builder
	fmt.Fprintf(&out, "name: %s\ndescription: %s\n", yamlKey(name), yamlText(description))
	for _, field := range [][2]string{
		{"license", flatten(root.Get("license"), ", ")},
		{"compatibility", shorten(flatten(root.Get("compatibility"), ", "), maxCompatibility)},
		{"allowed-tools", flatten(root.Get("allowed-tools"), " ")},
	} {
		if !blank(field[1]) {
			fmt.Fprintf(&out, "%s: %s\n", field[0], yamlText(field[1]))
		}
	}
	for key, value := range root.Members() {
		if slices.Contains(agentKeys, key) {
			fmt.Fprintf(&out, "%s: %s\n", key, yamlValue(value))
		}
	}
	if lines := metadataLines(root); len(lines) > 0 {
		out.WriteString("metadata:\n" + strings.Join(lines, ""))
	}
	return out.String(), body
}

// metadataLines writes the metadata, followed by the top-level fields that neither the
// specification nor an agent knows. A key that is already taken gets a trailing "_".
func metadataLines(root jsonyaml.Value) []string {
	var lines []string
	taken := map[string]bool{}
	add := func(key string, value jsonyaml.Value) {
		for taken[key] {
			key += "_"
		}
		if !slices.Contains(agentMetadata, key) {
			value = jsonyaml.Quote(asWritten(value))
		}
		if written := yamlKey(key); len(written) <= maxKey {
			taken[key] = true
			lines = append(lines, "  "+written+": "+yamlValue(value)+"\n")
		}
	}
	if metadata := root.Get("metadata"); metadata.IsObject() {
		for key, value := range metadata.Members() {
			add(key, value)
		}
	} else if !metadata.IsNull() {
		add("metadata", metadata)
	}
	for key, value := range root.Members() {
		if !staysAtTop(key) {
			add(key, value)
		}
	}
	return lines
}

// flatten writes a value as text, and joins a list of scalars.
func flatten(value jsonyaml.Value, separator string) string {
	var parts []string
	for _, item := range value.Items() {
		if item.IsContainer() {
			return string(value)
		}
		parts = append(parts, strings.TrimSpace(asWritten(item)))
	}
	return strings.Join(parts, separator)
}

// yamlText quotes text, relying on Go's escapes being valid in YAML. The reference validator ends
// the frontmatter at any "---", so the third dash of a run is escaped.
func yamlText(text string) string { return strings.ReplaceAll(strconv.Quote(text), "---", `--\x2d`) }

func yamlKey(key string) string {
	if bareKey.MatchString(key) && !mayNotBeText.MatchString(key) {
		return key
	}
	return yamlText(key)
}

func utf16Length(text string) int {
	count := 0
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// shorten cuts text to a number of UTF-16 units, and ends it with an ellipsis.
func shorten(text string, limit int) string {
	if utf16Length(text) <= limit {
		return text
	}
	for i, r := range text {
		if limit -= utf16.RuneLen(r); limit < 1 {
			text = text[:i]
			break
		}
	}
	return strings.TrimSpace(text) + "…"
}
