package skillfile

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

// specKeys are the fields of the Agent Skills specification.
var specKeys = []string{"name", "description", "license", "compatibility", "allowed-tools", "metadata"}

// optionalFields lists the manifest fields that frontmatter can set, and where to look for each.
var optionalFields = []struct {
	name     string
	list     bool
	pointers []string
}{
	{"title", false, []string{
		"/title", "/display_name", "/displayName", "/metadata/title", "/metadata/display_name", "/metadata/displayName",
	}},
	{"category", false, []string{"/category", "/metadata/category", "/metadata/hermes/category"}},
	{"tags", true, []string{"/tags", "/metadata/tags", "/metadata/hermes/tags"}},
	{"keywords", true, []string{"/keywords", "/metadata/keywords"}},
	{"intents", true, []string{"/intents", "/metadata/intents"}},
	{"dependencies", true, []string{"/dependencies", "/metadata/dependencies"}},
}

func (s *Skill) readInstructions(options Options) {
	s.source = s.page.source
	s.readIdentity(options)
	s.readDescription(s.page.body)
	s.fields["input_schema"] = json.RawMessage(`{"type":"object"}`)
	for _, field := range optionalFields {
		if field.list {
			s.mergeLists(field.name, s.source.all(field.pointers...))
		} else if found := s.source.first(field.pointers...); found.Exists() {
			s.fields[field.name], s.origins["/skill/"+field.name] = scalarAsText(found.Value), found.pointer
		}
	}
	s.warnNonConforming()
	if strings.TrimSpace(s.page.body) == "" {
		s.notes.warn(place{s.page.file, s.page.bodyLine}, "empty_body",
			"there is no text below the frontmatter, so an agent that loads this skill gets no instructions: write them here")
	}
	if len(s.notes.faults) == 0 {
		s.dropInvalidOptional()
		s.setUsage(place{s.page.file, s.page.bodyLine}, s.page.body)
	}
}

func scalarAsText(value jsonyaml.Value) any {
	if value.IsContainer() {
		return json.RawMessage(value)
	}
	return strings.TrimSpace(asWritten(value))
}

// mergeLists joins the lists that were found for one manifest field.
func (s *Skill) mergeLists(name string, found []field) {
	var items []any
	seen := map[string]bool{"": true}
	limit := int(manifest.FieldSchema(name).Get("maxItems").Float())
	for _, list := range found {
		mayBeText := strings.HasPrefix(list.pointer, "/metadata") || name == "dependencies" || name == "intents"
		if list.IsString() && !mayBeText {
			s.notes.warn(s.source.at(list.pointer), "list_as_text",
				"%s is a single string, which was split into a list: write [one, two]", name)
		}
		for i, value := range itemsOf(name, list.Value) {
			pointer, text := child(list.pointer, strconv.Itoa(i)), strings.TrimSpace(asWritten(value))
			if seen[text] {
				continue
			}
			if len(items) == limit {
				s.notes.warn(s.source.at(pointer), "list_cut", "only the first %d %s are used: remove the rest", limit, name)
				break
			}
			seen[text] = true
			item := scalarAsText(value)
			if name == "intents" && value.IsString() {
				item = api.Intent{Positive: text}
			}
			s.origins["/skill/"+name+"/"+strconv.Itoa(len(items))] = pointer
			items = append(items, item)
		}
	}
	if len(items) > 0 {
		s.fields[name] = items
	}
}

// itemsOf reads a list, which under metadata has to be written as text: as JSON,
// or with commas. Tags with no comma are split at spaces. An intent is never split.
func itemsOf(name string, list jsonyaml.Value) []jsonyaml.Value {
	text := strings.TrimSpace(list.Str())
	switch {
	case !list.IsString():
		return list.Items()
	case strings.HasPrefix(text, "[") && json.Valid([]byte(text)):
		return jsonyaml.Value(text).Items()
	case name == "intents":
		return []jsonyaml.Value{list}
	}
	parts := strings.FieldsFunc(strings.Trim(text, "[]"), func(r rune) bool { return strings.ContainsRune(",;，、\n", r) })
	if len(parts) == 1 && name == "tags" {
		parts = strings.Fields(parts[0])
	}
	items := make([]jsonyaml.Value, len(parts))
	for i, part := range parts {
		items[i] = jsonyaml.Quote(part)
	}
	return items
}

// dropInvalidOptional drops each optional value that is not valid in a manifest: another tool may give that field another meaning.
func (s *Skill) dropInvalidOptional() {
	_, err := s.parse(placeholderVersion)
	for _, fault := range faultsOf(err) {
		steps := strings.Split(fault.Pointer, "/")
		if len(steps) < 3 || s.fields[steps[2]] == nil {
			continue
		}
		name := steps[2]
		if items, ok := s.fields[name].([]any); ok && len(steps) > 3 {
			i, _ := strconv.Atoi(steps[3])
			if items[i] == nil {
				continue
			}
			items[i] = nil
		} else {
			delete(s.fields, name)
		}
		s.notes.warn(s.placeOf(fault.Pointer), "foreign_value",
			"this value of %s is not valid on this hub, and was ignored (%s)", name, fault.Message)
	}
	for name, value := range s.fields {
		if items, ok := value.([]any); ok {
			s.fields[name] = slices.DeleteFunc(items, func(item any) bool { return item == nil })
		}
	}
}

// warnNonConforming warns about the fields that Conform has to change, once for each kind of change.
func (s *Skill) warnNonConforming() {
	var extra, nested []string
	for key := range s.source.root.Members() {
		if !staysAtTop(key) {
			extra = append(extra, key)
		}
	}
	if len(extra) > 0 {
		s.notes.warn(s.source.at(child("", extra[0])), "extra_fields",
			"Agent Skills has no field %.200q, so strict clients get it under metadata: move it there", strings.Join(extra, ", "))
	}
	if metadata := s.source.root.Get("metadata"); metadata.IsObject() {
		for key, value := range metadata.Members() {
			if value.IsContainer() && !slices.Contains(agentMetadata, key) {
				nested = append(nested, key)
			}
		}
	}
	if len(nested) > 0 {
		s.notes.warn(s.source.at(child("/metadata", nested[0])), "nested_metadata",
			"Agent Skills allows only text under metadata, so strict clients get %.200q as JSON text", strings.Join(nested, ", "))
	}
	if utf16Length(flatten(s.source.root.Get("compatibility"), ", ")) > maxCompatibility {
		s.notes.warn(s.source.at("/compatibility"), "long_compatibility",
			"strict clients get the first %d characters of compatibility: shorten it", maxCompatibility)
	}
}
