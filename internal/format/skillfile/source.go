package skillfile

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
)

// maxYAML bounds frontmatter and skill.yaml. It is half a manifest, to leave room for the usage.
const maxYAML = 128 << 10

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// source is a YAML mapping that knows where its values were written.
type source struct {
	file string
	// root is the mapping as JSON, in which a number is spelled as it was typed.
	root jsonyaml.Value
	// tree is nil if there is no YAML.
	tree *yaml.Node
}

// readText decodes a file, and ends its lines with "\n".
func readText(file *bundle.File, n *notes) (text string, ok bool) {
	decoded, err := jsonyaml.Text(file.Data)
	if err != nil {
		n.addFaults(place{file.Path, 1}, err)
		return "", false
	}
	text = lineEnds.Replace(string(decoded))
	if before, _, found := strings.Cut(text, "\x00"); found {
		n.refuse(place{file.Path, strings.Count(before, "\n") + 1}, "nul_character",
			"the file holds a NUL character, so it is binary or UTF-16 with no byte-order mark: save it as UTF-8")
		return "", false
	}
	return text, true
}

// readSource parses YAML whose lines are numbered as the file's. It returns nil after a fault.
func readSource(file, text string, n *notes) *source {
	start := place{file, 1}
	if len(text) > maxYAML {
		n.refuse(start, "too_large", "the YAML is over the limit of %d KiB: move long text into the Markdown", maxYAML>>10)
		return nil
	}
	compact, err := jsonyaml.JSONOrYAML([]byte(text))
	// Prose on the lines below its key may happen to be a valid mapping.
	if err != nil && faultsOf(err)[0].Code == "syntax" || jsonyaml.ValueOf(compact).Get("description").IsObject() {
		text = quoteProse(file, text, n)
		compact, err = jsonyaml.JSONOrYAML([]byte(text))
	}
	if err != nil && faultsOf(err)[0].Code == "empty" {
		return &source{file: file}
	}
	if err != nil {
		if faultsOf(err)[0].Code != "syntax" || !refuseSyntax(file, text, n) {
			n.addFaults(start, err)
		}
		return nil
	}
	s := &source{file: file, root: jsonyaml.ValueOf(compact)}
	// The tree only gives lines and styles, so the rare JSON that is not YAML does without.
	var tree yaml.Node
	if yaml.Unmarshal([]byte(text), &tree) == nil && len(tree.Content) > 0 {
		s.tree = tree.Content[0]
	}
	if !s.root.IsObject() {
		n.refuse(s.at(""), "not_a_mapping",
			`%.40s is not a set of fields: write one "key: value" a line, with a space after the colon`, compact)
		return nil
	}
	return s
}

// at returns the line of the value at a JSON Pointer, or else of its nearest ancestor that exists.
func (s *source) at(pointer string) place {
	_, line := s.node(pointer)
	return place{s.file, line}
}

// node returns the YAML node at a pointer, or nil, and the line that at reports.
func (s *source) node(pointer string) (value *yaml.Node, line int) {
	if s.tree == nil {
		return nil, 1
	}
	value, line = s.tree, s.tree.Line
	for step := range jsontext.Pointer(pointer).Tokens() {
		var next *yaml.Node
		for i, child := range value.Content {
			if value.Kind == yaml.SequenceNode && step == strconv.Itoa(i) {
				next, line = child, child.Line
			} else if value.Kind == yaml.MappingNode && i%2 == 0 && child.Value == step {
				next, line = value.Content[i+1], child.Line
			}
		}
		if value = next; value == nil {
			break
		}
	}
	return value, line
}

// field is a value of a source, and the pointer to it.
type field struct {
	jsonyaml.Value
	pointer string
}

// all returns the field at each pointer, skipping those that are absent, null or blank.
func (s *source) all(pointers ...string) []field {
	var found []field
	for _, pointer := range pointers {
		value := s.root.At(pointer)
		if !value.IsNull() && (!value.IsString() || strings.TrimSpace(value.Str()) != "") {
			found = append(found, field{value, pointer})
		}
	}
	return found
}

// first returns the first field that all would, or an absent one.
func (s *source) first(pointers ...string) field {
	if found := s.all(pointers...); len(found) > 0 {
		return found[0]
	}
	return field{pointer: pointers[0]}
}

// text returns the field at a pointer as text, and refuses a list or a mapping.
func (s *source) text(pointer string, n *notes) string {
	value := s.first(pointer)
	if value.IsContainer() {
		n.refuse(s.at(pointer), "wrong_type",
			"%s must be text, and %.60s is a list or a mapping: put it in quotes", pointer[1:], value.Value)
		return ""
	}
	return strings.TrimSpace(asWritten(value.Value))
}

// asWritten returns a scalar as it was typed, and a list or a mapping as JSON.
func asWritten(value jsonyaml.Value) string {
	if value.IsNull() {
		return ""
	}
	return value.Text()
}

func child(pointer, key string) string { return string(jsontext.Pointer(pointer).AppendToken(key)) }
