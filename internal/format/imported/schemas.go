package imported

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/schema"
	"skillshub/internal/format/jsonyaml"
)

const (
	// These leave room in a manifest for its texts.
	maxInputBytes  = 128 << 10
	maxOutputBytes = 32 << 10
	// deepestOutline is the depth that is tried first for a schema that does not fit.
	deepestOutline = 6
)

// fitSchemas returns schemas that a manifest can hold. An input schema that cannot be used is returned as it is,
// to be refused with its fault. An output schema only informs, so a faulty one is left out.
func fitSchemas(input, output json.RawMessage) (_, _ json.RawMessage, notes []string) {
	input, notes = fitInput(input)
	if len(output) == 0 {
		return input, nil, notes
	}
	switch fitted, note := fit(output, maxOutputBytes); {
	case fitted == nil:
		output, notes = nil, append(notes, "the output schema was left out: "+note)
	case note != "":
		output, notes = fitted, append(notes, "the output schema was simplified: "+note)
	}
	return input, output, notes
}

// fitInput compiles a sound schema only once, since every sync asks again for every tool.
func fitInput(input json.RawMessage) (_ json.RawMessage, notes []string) {
	fitted, note := fit(input, maxInputBytes)
	if note == "" {
		return input, nil
	}
	if repaired, repairNote := repair(input); repairNote != "" {
		input, notes = repaired, append(notes, "the input schema was repaired: "+repairNote)
		fitted, note = fit(input, maxInputBytes)
	}
	if note != "" && fitted != nil {
		input, notes = fitted, append(notes, "the input schema was simplified: "+note)
	}
	return input, notes
}

// fit returns the schema, or else its deepest outline that is small enough and compiles. It returns nil for a faulty schema.
func fit(raw json.RawMessage, limit int) (fitted json.RawMessage, note string) {
	note = fmt.Sprintf("it is over %d KiB", limit>>10)
	if isTooDeep(raw) {
		note = "it is nested too deeply"
	} else if len(raw) <= limit {
		_, faults := schema.Compile(raw, "")
		if len(faults) == 0 {
			return raw, ""
		}
		if note = faults[0].Message; faults[0].Code != "schema_too_complex" {
			return nil, note
		}
	}
	root := jsonyaml.ValueOf(raw)
	for depth := deepestOutline; depth >= 0; depth-- {
		o := outliner{root: root, left: limit}
		if fitted, _ = json.Marshal(o.outline(root, depth)); o.left > 0 && len(fitted) <= limit {
			if _, faults := schema.Compile(fitted, ""); len(faults) == 0 {
				return fitted, fmt.Sprintf("%s, so only types and names are checked, %d levels deep", note, depth)
			}
		}
	}
	return nil, note
}

// isTooDeep counts the two levels of the manifest that are around a schema.
func isTooDeep(raw json.RawMessage) bool {
	_, err := jsonyaml.JSON(slices.Concat([]byte("[["), raw, []byte("]]")))
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && slices.ContainsFunc(problem.Errors, func(fault api.Fault) bool { return fault.Code == "too_deep" })
}

// outliner writes a looser schema, which accepts all that the original does.
type outliner struct {
	root jsonyaml.Value
	// left is a rough count of the bytes that may still be written. It bounds the expansion of references.
	left int
}

func (o *outliner) outline(node jsonyaml.Value, depth int) map[string]any {
	const maxHops, nodeBytes = 8, 16
	for hops := 0; node.Get("$ref").IsString() && hops < maxHops; hops++ {
		node = o.root.At(node.Get("$ref").Str()[min(1, len(node.Get("$ref").Str())):])
	}
	kept := map[string]any{}
	if o.left -= nodeBytes; o.left < 0 {
		return kept
	}
	keywords := []string{"type", "nullable", "x-nullable"}
	if depth > 0 {
		keywords = append(keywords, "description", "enum", "required")
	}
	for _, keyword := range keywords {
		if value := node.Get(keyword); value.Exists() {
			kept[keyword], o.left = json.RawMessage(value), o.left-len(value)
		}
	}
	if depth == 0 {
		return kept
	}
	properties := map[string]any{}
	for name, property := range node.Get("properties").Members() {
		properties[name] = o.outline(property, depth-1)
	}
	if len(properties) > 0 {
		kept["properties"] = properties
	}
	if items := node.Get("items"); items.IsObject() && !node.Get("prefixItems").Exists() {
		kept["items"] = o.outline(items, depth-1)
	}
	// Loosened choices overlap, so oneOf becomes anyOf.
	for _, rule := range [][2]string{{"allOf", "allOf"}, {"oneOf", "anyOf"}, {"anyOf", "anyOf"}} {
		var branches []any
		for _, branch := range node.Get(rule[0]).Items() {
			branches = append(branches, o.outline(branch, depth-1))
		}
		if branches != nil {
			kept[rule[1]] = branches
		}
	}
	return kept
}
