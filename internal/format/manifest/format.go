package manifest

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"skillshub/api"
	"skillshub/internal/domain/schema"
	"skillshub/internal/format/jsonyaml"
)

// hugeList is ten times the longest list that the format allows.
const hugeList = 1000

var format = sync.OnceValue(func() *schema.Schema {
	compiled, faults := schema.Compile(api.ManifestSchema, "")
	if len(faults) > 0 {
		panic(fmt.Sprint("the embedded manifest schema does not compile: ", faults))
	}
	return compiled
})

var fieldSchemas = sync.OnceValue(func() map[string]jsonyaml.Value {
	return maps.Collect(jsonyaml.ValueOf(api.ManifestSchema).At("/properties/skill/properties").Members())
})

// FieldSchema returns the JSON Schema of one of a skill's fields, or "" for an unknown field.
func FieldSchema(name string) jsonyaml.Value { return fieldSchemas()[name] }

// checkFormat validates against api.ManifestSchema. The validator reports missing
// fields together, at their parent; here each gets its own pointer and fix.
func checkFormat(compact []byte) []api.Fault {
	faults := slices.DeleteFunc(format().Validate(compact, ""), func(fault api.Fault) bool {
		return fault.Code == "required" && (fault.Pointer == "" || fault.Pointer == "/skill")
	})
	root := jsonyaml.ValueOf(compact)
	return slices.Concat(
		checkRequired(root, "", "skill", "put the skill's fields in an object under this key"),
		checkRequired(root.Get("skill"), "/skill", "namespace", `add one such as "finance.currency"`),
		checkRequired(root.Get("skill"), "/skill", "name", `add one such as "get_exchange_rate"`),
		checkRequired(root.Get("skill"), "/skill", "version", `add one such as "1.0.0"`),
		checkRequired(root.Get("skill"), "/skill", "input_schema", "add the JSON Schema of the params, or {} if there are none"),
		faults,
	)
}

func checkRequired(object jsonyaml.Value, pointer, name, fix string) []api.Fault {
	if !object.IsObject() || object.Get(name).Exists() {
		return nil
	}
	// An error reply has no warnings, so a misspelled field has to be reported here.
	for key := range object.Members() {
		if !FieldSchema(key).Exists() && jsonyaml.Nearest(key, []string{name}) != "" {
			fix = fmt.Sprintf("rename %.70q to it", key)
			break
		}
	}
	return []api.Fault{api.Faultf(pointer+"/"+name, "required", "the field %q is required: %s", name, fix)}
}

// checkHugeLists reports lists that are far over their limit, so that no CPU is spent on checking their items.
func checkHugeLists(compact []byte) []api.Fault {
	var faults []api.Fault
	for key, value := range jsonyaml.ValueOf(compact).Get("skill").Members() {
		if !value.IsArray() || len(value.Items()) <= hugeList {
			continue
		}
		if bound := FieldSchema(key).Get("maxItems"); bound.Exists() {
			faults = append(faults, api.Faultf("/skill/"+key, "max_items",
				"%s has %d items: shorten it to %s", key, len(value.Items()), bound))
		}
	}
	return faults
}
