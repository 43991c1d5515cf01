package imported

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
	"skillshub/internal/domain/schema"
	"skillshub/internal/format/jsonyaml"
)

const (
	// maxRepairRounds is above 1 because one fault can hide another.
	maxRepairRounds = 4
	// maxRepairedBytes bounds the work, since each drop rewrites the schema.
	maxRepairedBytes = 32 << 10
)

// exactKeywords can refuse more values when a rule below them is dropped.
var exactKeywords = []string{"oneOf", "not", "if"}

// repair drops the keywords whose values JSON Schema does not allow. If that does not cure the schema, it is
// returned as it is, with no note.
func repair(raw json.RawMessage) (_ json.RawMessage, note string) {
	if len(raw) > maxRepairedBytes {
		return raw, ""
	}
	r := repairer{root: jsonyaml.ValueOf(raw)}
	for range maxRepairRounds {
		_, faults := schema.Compile([]byte(r.root), "")
		faults = slices.DeleteFunc(faults, func(fault api.Fault) bool { return fault.Code != "invalid_schema" })
		if len(faults) == 0 && len(r.places) > 0 {
			r.restoreRequired()
			return json.RawMessage(r.root), r.note()
		}
		before := r.root
		for _, fault := range slices.CompactFunc(faults, func(a, b api.Fault) bool { return a.Pointer == b.Pointer }) {
			r.drop(jsontext.Pointer(fault.Pointer))
		}
		if r.root == before {
			break
		}
	}
	return raw, ""
}

type repairer struct {
	root   jsonyaml.Value
	places []jsontext.Pointer
	// required holds what the dropped "required" keywords meant. It is written last, since its own place may be faulty too.
	required []requirement
}

type requirement struct {
	object jsontext.Pointer
	names  []jsonyaml.Value
}

func (r *repairer) at(place jsontext.Pointer) jsonyaml.Value { return r.root.At(string(place)) }

// drop removes the member at a place, or the whole list if the place is in one.
func (r *repairer) drop(place jsontext.Pointer) {
	isExact := func(token string) bool { return slices.Contains(exactKeywords, token) }
	if place == "" || !r.at(place).Exists() || slices.ContainsFunc(slices.Collect(place.Tokens()), isExact) {
		return
	}
	for place != "" && r.at(place.Parent()).IsArray() {
		place = place.Parent()
	}
	owner, key, value := place.Parent(), place.LastToken(), r.at(place)
	mended := r.at(owner).Without(key)
	switch {
	case isProperty(place) && !value.IsObject():
		// A property with a faulty schema stays, or additionalProperties could refuse it.
		mended = r.at(owner).With(key, "{}")
	case key == "required" && value == "true" && isProperty(owner):
		// This is draft 3's way to say that the parent requires the property.
		r.required = append(r.required, requirement{owner.Parent().Parent(), []jsonyaml.Value{jsonyaml.Quote(owner.LastToken())}})
	case key == "required" && value.IsArray():
		r.required = append(r.required, requirement{owner, value.Items()})
	}
	r.set(owner, mended)
	if !slices.Contains(r.places, place) {
		r.places = append(r.places, place)
	}
}

// isProperty tells the keyword "properties" from a property of that name.
func isProperty(place jsontext.Pointer) bool {
	return place.Parent().LastToken() == "properties" && !isProperty(place.Parent())
}

func (r *repairer) restoreRequired() {
	for _, wanted := range r.required {
		object := r.at(wanted.object)
		var names []string
		seen := map[string]bool{}
		for _, name := range append(object.Get("required").Items(), wanted.names...) {
			if name.IsString() && !seen[name.Str()] {
				names, seen[name.Str()] = append(names, name.Str()), true
			}
		}
		if list, _ := json.Marshal(names); names != nil && object.IsObject() {
			r.set(wanted.object, object.With("required", jsonyaml.ValueOf(list)))
		}
	}
}

func (r *repairer) set(place jsontext.Pointer, value jsonyaml.Value) {
	r.root = replaced(r.root, slices.Collect(place.Tokens()), value)
}

// replaced returns parent with a new value at a path, and everything around that in its order.
func replaced(parent jsonyaml.Value, path []string, value jsonyaml.Value) jsonyaml.Value {
	if len(path) == 0 {
		return value
	}
	if parent.IsObject() {
		return parent.With(path[0], replaced(parent.Get(path[0]), path[1:], value))
	}
	var items []string
	for index, item := range parent.Children() {
		if index == path[0] {
			item = replaced(item, path[1:], value)
		}
		items = append(items, string(item))
	}
	return jsonyaml.Value("[" + strings.Join(items, ",") + "]")
}

func (r *repairer) note() string {
	note := fmt.Sprintf("it is not valid JSON Schema at %.200q", r.places[0])
	if len(r.places) > 1 {
		note += fmt.Sprintf(", and at %d more", len(r.places)-1)
	}
	return note
}
