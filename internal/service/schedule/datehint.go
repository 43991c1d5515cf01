package schedule

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/schema"
	"skillshub/internal/format/jsonyaml"
)

var (
	// These match a word in snake_case or camelCase.
	dateName = regexp.MustCompile(`(^|_)(date|day|since|until)($|_|[A-Z])|[a-z](Date|Day)($|[A-Z])`)
	endName  = regexp.MustCompile(`(^|_)(end|to|until)($|_|[A-Z])|[a-z](End|To)($|[A-Z])`)
)

// period holds the placeholders of a period's first and last day.
type period struct{ first, last string }

var periods = map[string]period{
	"yesterday":  {"yesterday", "yesterday"},
	"tomorrow":   {"tomorrow", "tomorrow"},
	"this_week":  {"week_start", "date"},
	"last_week":  {"date-7d", "yesterday"},
	"this_month": {"month_start", "month_end"},
	"last_month": {"month_start-1mo", "month_end-1mo"},
}

// addDateHint shows how to write the required dates that params lack. The hub does not guess them from
// a param such as "period: yesterday", whose meaning only the skill knows.
func addDateHint(faults []api.Fault, params jsonyaml.Value, input *schema.Schema) []api.Fault {
	at := slices.IndexFunc(faults, func(fault api.Fault) bool { return fault.Code == "required" })
	if at < 0 {
		return faults
	}
	meant, formats := periodIn(params), input.RequiredFormats()
	var starts, ends []string
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		switch format := formats[name]; {
		case params.Get(name).Exists():
		case format == "date-time":
			starts = append(starts, fmt.Sprintf(`%.70s: "{{now}}"`, name))
		case format != "date" && !dateName.MatchString(name):
		case endName.MatchString(name):
			ends = append(ends, fmt.Sprintf(`%.70s: "{{%s}}"`, name, meant.last))
		default:
			starts = append(starts, fmt.Sprintf(`%.70s: "{{%s}}"`, name, meant.first))
		}
	}
	if hints := slices.Concat(starts, ends); len(hints) > 0 {
		faults[at].Message += "; for a date relative to each run, write " + strings.Join(hints, ", ")
	}
	return faults
}

// periodIn returns the period that a param names, or else the day of the run.
func periodIn(params jsonyaml.Value) period {
	for _, value := range params.Members() {
		if named, ok := periods[strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(value.Str()))]; ok {
			return named
		}
	}
	return period{"date", "date"}
}
