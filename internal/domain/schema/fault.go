package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"skillshub/api"
	"skillshub/internal/domain/limits"
)

const (
	maxFaults     = 100
	maxShownBytes = 120
)

// maxPointerBytes bounds a fault, whose pointer holds keys of the value.
const maxPointerBytes = 1024

// report collects up to maxFaults distinct faults.
type report struct {
	prefix string
	faults []api.Fault
}

func (r *report) add(place, code, format string, args ...any) {
	if len(r.faults) == maxFaults {
		return
	}
	fault := api.Fault{Pointer: r.prefix + limits.Cut(place, maxPointerBytes), Code: code, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(r.faults, fault) {
		r.faults = append(r.faults, fault)
	}
}

func (r *report) sorted() []api.Fault {
	slices.SortFunc(r.faults, func(a, b api.Fault) int {
		return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Message, b.Message))
	})
	return r.faults
}

func oneFault(pointer, code, format string, args ...any) []api.Fault {
	return []api.Fault{{Pointer: pointer, Code: code, Message: fmt.Sprintf(format, args...)}}
}

// show formats a value as JSON for a message, truncated if it is long.
func show(value any) string {
	if err, ok := value.(error); ok {
		value = err.Error()
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // decoded JSON always encodes
	return truncate(strings.TrimSpace(text.String()))
}

func truncate(text string) string {
	if len(text) <= maxShownBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxShownBytes], "") + "…"
}

type advice struct{ code, fix string }

var adviceByKeyword = map[string]advice{
	"type":                 {"wrong_type", "use a value of that type"},
	"required":             {"required", "add what is missing"},
	"additionalProperties": {"unknown_property", "remove them, or correct their spelling"},
	"enum":                 {"not_in_enum", "use a listed value"},
	"const":                {"not_in_enum", "use the listed value"},
	"format":               {"wrong_format", "write it in that format"},
	"pattern":              {"pattern_mismatch", "write it to match"},
	"minimum":              {"out_of_range", "use a larger number"},
	"exclusiveMinimum":     {"out_of_range", "use a larger number"},
	"maximum":              {"out_of_range", "use a smaller number"},
	"exclusiveMaximum":     {"out_of_range", "use a smaller number"},
	"multipleOf":           {"not_a_multiple", "round it to a multiple"},
	"minLength":            {"too_short", "lengthen it"},
	"maxLength":            {"too_long", "shorten it"},
	"minItems":             {"too_short", "add items"},
	"maxItems":             {"too_long", "remove items"},
	"minProperties":        {"too_short", "add properties"},
	"maxProperties":        {"too_long", "remove properties"},
	"uniqueItems":          {"duplicate_item", "remove the repeat"},
}

// explain turns the library's tree of errors into faults. A non-empty code is used for every fault.
func explain(err error, document any, pointer, code string) []api.Fault {
	var tree *jsonschema.ValidationError
	if !errors.As(err, &tree) {
		return oneFault(pointer, cmp.Or(code, "invalid_value"), "%s; correct the schema",
			show(strings.ReplaceAll(err.Error(), baseURL, "")))
	}
	found := leaves(tree, nil)
	// The library walks maps, so without sorting, a random subset would be kept.
	slices.SortFunc(found, func(a, b *jsonschema.ValidationError) int {
		if a.InstanceLocation != b.InstanceLocation {
			return cmp.Or(len(a.InstanceLocation)-len(b.InstanceLocation), cmp.Compare(a.InstanceLocation, b.InstanceLocation))
		}
		return cmp.Compare(a.KeywordLocation, b.KeywordLocation)
	})
	r, shown := report{prefix: pointer}, map[string]string{}
	for _, leaf := range found[:min(len(found), maxFaults)] {
		place := fromURL(leaf.InstanceLocation)
		if _, ok := shown[place]; !ok {
			value, _ := lookUp(document, place)
			shown[place] = show(value)
		}
		hint, ok := adviceByKeyword[leaf.KeywordLocation[strings.LastIndexByte(leaf.KeywordLocation, '/')+1:]]
		if !ok || leaf.Message == "not allowed" {
			hint = advice{"schema_mismatch", "change or remove it to fit " + truncate(fromURL(leaf.KeywordLocation))}
		}
		r.add(place, cmp.Or(code, hint.code), "%s does not fit: %s; %s", shown[place], truncate(leaf.Message), hint.fix)
	}
	return r.sorted()
}

func explainCompile(err error, document any, pointer string) []api.Fault {
	var failure *jsonschema.SchemaError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	return explain(err, document, pointer, "invalid_schema")
}

// leaves gathers the errors to report. Only one branch of anyOf or oneOf has to match,
// so branches that fail on the type alone are dropped if another came closer.
func leaves(err *jsonschema.ValidationError, found []*jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(err.Causes) == 0 || strings.HasSuffix(err.KeywordLocation, "/minContains") {
		return append(found, err)
	}
	causes := err.Causes
	if err.Message == "anyOf failed" || err.Message == "oneOf failed" {
		closer := slices.DeleteFunc(slices.Clone(causes), func(cause *jsonschema.ValidationError) bool {
			return cause.InstanceLocation == err.InstanceLocation && strings.HasSuffix(cause.KeywordLocation, "/type")
		})
		if len(closer) > 0 {
			causes = closer
		}
	}
	for _, cause := range causes {
		found = leaves(cause, found)
	}
	return found
}
