package suggest

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"skillshub/internal/format/jsonyaml"
)

var (
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}(,\d{3}){1,4})(\.\d+)?$`)
	yearNumber  = regexp.MustCompile(`^(19|20)\d\d$`)
)

// fromLoneNumber gives a request's only number to a skill's only numeric parameter, unless something speaks against it.
func fromLoneNumber(asked *Sentence, parameters []*parameter, found values) values {
	numeric := slices.DeleteFunc(slices.Clone(parameters), func(p *parameter) bool { return !p.takesNumbers() })
	if len(numeric) != 1 || len(asked.numbers) != 1 {
		return nil
	}
	p, at := numeric[0], asked.numbers[0]
	number := asked.at(at)
	for name, value := range found {
		if name == p.name || strings.Contains(string(value), number) {
			return nil
		}
	}
	// An amount is of the source, so one that stands by the target is something else.
	hasSource := slices.ContainsFunc(parameters, func(p *parameter) bool { return p.direction == source })
	if hasSource && asked.lengthBefore(at, toWords) > 0 || !asked.isPlainNumber(at) || !asked.couldMean(at, p) {
		return nil
	}
	if value := jsonyaml.Value(strings.ReplaceAll(number, ",", "")); p.allowsNumber(value) {
		return values{p.name: []byte(value)}
	}
	return nil
}

// isPlainNumber is false for the digits in 3万, 10%, COVID-19 and "more than 5".
func (w words) isPlainNumber(at int) bool {
	before, after := w[at].before, w[at].after
	attached := strings.TrimRight(before, "#-−/.<>") != before || strings.TrimLeft(after, "%°/-+") != after
	compared := w.lengthBefore(at, comparisons) > 0 || w.lengthAt(at+1, comparisons) > 0 || w.isOneOption(span{at, at + 1})
	return plainNumber.MatchString(w.at(at)) && !attached && !compared && !multipliers[w.at(at+1)] && !w.isNegated(at)
}

// couldMean is false for a time or a label, unless the parameter is named for it.
func (w words) couldMean(at int, p *parameter) bool {
	if w.followsNameOf(at, p) {
		return true
	}
	if unit := w.timeUnitOf(at); unit != "" {
		return slices.ContainsFunc(p.nameWords, func(part string) bool { return strings.TrimSuffix(part, "s") == unit })
	}
	return !labels[w.at(at-1)]
}

func (w words) timeUnitOf(at int) string {
	for end := min(len(w), at+1+maxListedLength); end > at+1; end-- {
		if unit, listed := timeUnits[w[at+1:end].key()]; listed {
			return unit
		}
	}
	if countsNothing := at+1 == len(w) || w[at+1].grammar; countsNothing && yearNumber.MatchString(w.at(at)) {
		return "year"
	}
	return ""
}

// takesNumbers is also true of a string that holds one, such as a postal code.
func (p *parameter) takesNumbers() bool {
	isNumber := func(value jsonyaml.Value) bool { return value.IsNumber() || plainNumber.MatchString(value.Str()) }
	return p.hasType("number") || p.hasType("integer") || slices.ContainsFunc(slices.Concat(p.enum, p.shown), isNumber)
}

func (p *parameter) allowsNumber(value jsonyaml.Value) bool {
	n := value.Float()
	for _, schema := range p.schemas {
		if !withinBounds(n, schema) {
			return false
		}
	}
	isUntyped := !p.hasType("integer") && slices.ContainsFunc(p.shown, jsonyaml.Value.IsNumber)
	return p.allows(value) && (p.hasType("number") || isUntyped || p.hasType("integer") && !strings.Contains(string(value), "."))
}

func withinBounds(n float64, schema jsonyaml.Value) bool {
	for keyword, bound := range schema.Members() {
		b := bound.Float()
		broken := map[string]bool{
			"minimum":          n < b || n == b && schema.Get("exclusiveMinimum") == "true", // draft 4
			"maximum":          n > b || n == b && schema.Get("exclusiveMaximum") == "true",
			"exclusiveMinimum": n <= b,
			"exclusiveMaximum": n >= b,
			"multipleOf":       math.Abs(math.Remainder(n, b)) > b*1e-6,
		}
		if bound.IsNumber() && broken[keyword] {
			return false
		}
	}
	return true
}
