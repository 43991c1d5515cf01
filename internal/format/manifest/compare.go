package manifest

import (
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/schema"
)

// noticeMajors is the number of major versions that should mark a field deprecated before it is removed.
const noticeMajors = 2

// Compare lists what in newer would break a caller of older and, as warnings,
// the changes whose effect cannot be decided.
func Compare(older, newer *api.Spec) (breaking, warnings []api.Fault) {
	breaking, warnings = schema.CompareInput(older.InputSchema, newer.InputSchema, inputPointer)
	switch {
	case len(older.OutputSchema) == 0:
		// Without an older output schema, no result can break a caller.
	case len(newer.OutputSchema) == 0:
		breaking = append(breaking, api.Faultf(outputPointer, "output_removed",
			"callers of %s rely on its output schema: keep it, or publish a new major version", older.Version))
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

func dropped(newer *api.Spec, earlier []*api.Spec, pointer string, schemaOf func(*api.Spec) []byte) []api.Fault {
	kept := map[string]bool{}
	for _, field := range schema.Fields(schemaOf(newer)) {
		kept[field.Pointer] = true
	}
	notices := map[string]int{}
	for _, spec := range earlier[:min(len(earlier), noticeMajors)] {
		marked := map[string]bool{}
		for _, field := range schema.Fields(schemaOf(spec)) {
			if field.Deprecated && !marked[field.Pointer] {
				marked[field.Pointer] = true
				notices[field.Pointer]++
			}
		}
	}
	var warnings []api.Fault
	removedParent := ""
	for _, field := range schema.Fields(schemaOf(earlier[0])) {
		// Children are listed right after their parent, and need no warning of their own.
		if kept[field.Pointer] || removedParent != "" && strings.HasPrefix(field.Pointer, removedParent+"/") {
			continue
		}
		removedParent = field.Pointer
		if notices[field.Pointer] < noticeMajors && len(warnings) < maxFaults {
			warnings = append(warnings, api.Faultf(pointer+field.Pointer, "dropped_without_notice",
				`the field %.70q of %s was removed without notice: first mark it "deprecated": true for two major versions`,
				field.Name, earlier[0].Version))
		}
	}
	return warnings
}
