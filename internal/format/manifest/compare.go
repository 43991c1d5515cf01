package manifest

import (
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/schema"
)

// noticeMajors is for how many majors a field is marked deprecated before it goes.
const noticeMajors = 2

// Compare lists what in newer would break a caller of older and, as warnings,
// the changes whose effect cannot be decided.
func Compare(older, newer *api.Spec) (breaking, warnings []api.Fault) {
	breaking, warnings = schema.CompareInput(older.InputSchema, newer.InputSchema, inputPointer)
	switch {
	case len(older.OutputSchema) == 0:
		// Nothing was promised, so any result keeps the promise.
	case len(newer.OutputSchema) == 0:
		breaking = append(breaking, api.Faultf(outputPointer, "output_removed",
			"callers of %s rely on its output schema: keep it, or publish a new major", older.Version))
	default:
		broken, undecided := schema.CompareOutput(older.OutputSchema, newer.OutputSchema, outputPointer)
		breaking, warnings = append(breaking, broken...), append(warnings, undecided...)
	}
	return breaking, warnings
}

// DroppedWithoutNotice warns of each field that a new major drops although the
// two majors before it did not both mark it deprecated. earlierMajors holds the
// highest version of each, newest first.
func DroppedWithoutNotice(newer *api.Spec, earlierMajors []*api.Spec) []api.Fault {
	if len(earlierMajors) == 0 {
		return nil
	}
	return slices.Concat(
		dropped(newer, earlierMajors, inputPointer, func(spec *api.Spec) []byte { return spec.InputSchema }),
		dropped(newer, earlierMajors, outputPointer, func(spec *api.Spec) []byte { return spec.OutputSchema }),
	)
}

func dropped(newer *api.Spec, earlier []*api.Spec, pointer string, side func(*api.Spec) []byte) []api.Fault {
	kept := map[string]bool{}
	for _, field := range schema.Fields(side(newer)) {
		kept[field.Pointer] = true
	}
	notices := map[string]int{}
	for _, spec := range earlier[:min(len(earlier), noticeMajors)] {
		marked := map[string]bool{}
		for _, field := range schema.Fields(side(spec)) {
			if field.Deprecated && !marked[field.Pointer] {
				marked[field.Pointer] = true
				notices[field.Pointer]++
			}
		}
	}
	var warnings []api.Fault
	gone := ""
	for _, field := range schema.Fields(side(earlier[0])) {
		// A field's children follow it, and go with it.
		if kept[field.Pointer] || gone != "" && strings.HasPrefix(field.Pointer, gone+"/") {
			continue
		}
		gone = field.Pointer
		if notices[field.Pointer] < noticeMajors && len(warnings) < maxFaults {
			warnings = append(warnings, api.Faultf(pointer+field.Pointer, "dropped_without_notice",
				`the field %.70q of %s is gone without notice: mark a field "deprecated": true for two majors before dropping it`,
				field.Name, earlier[0].Version))
		}
	}
	return warnings
}
