package schema

import (
	"encoding/json"
	"slices"

	"skillshub/internal/domain/pattern"
)

// A step is very roughly ten nanoseconds of the library's time.
const (
	baseSteps    = 20_000_000
	stepsPerByte = 100
	visitSteps   = 30
	memberSteps  = 8
)

// costEstimator estimates a validation's cost before it runs, by taking every path that the
// library could take. A counter inside the library would have to live in the
// compiled schema, which concurrent calls share.
type costEstimator struct {
	left int
	// Backtracking cannot be estimated, so those matches are tried here, against the clock.
	backtracking pattern.Budget
}

// pathSize is the size of the path to a subschema. The library builds that path for each error,
// with one concatenation per level.
type pathSize struct{ depth, bytes int }

func (t pathSize) through(name string) pathSize {
	return pathSize{t.depth + 1, t.bytes + 12 + len(name)}
}
func (t pathSize) errorSteps() int { return 4*t.depth + t.depth*t.bytes/128 }

func (s *Schema) withinBudget(value any, length int) bool {
	m := costEstimator{left: baseSteps + stepsPerByte*length, backtracking: pattern.Budget{Bytes: length}}
	m.visit(s.root, value, pathSize{})
	return m.left >= 0
}

func (m *costEstimator) visit(n *node, value any, t pathSize) {
	if n == nil || m.left < 0 {
		return
	}
	m.left -= visitSteps + t.errorSteps() + ownSteps(value)
	if !admitsKind(n.Types, value) {
		return
	}
	for _, rule := range n.Extensions {
		switch rule.(type) {
		case *choices, uniqueItems:
			m.canonicalForm(value)
		}
	}
	switch value := value.(type) {
	case map[string]any:
		m.object(n, value, t)
	case []any:
		m.array(n, value, t)
	case string:
		m.text(n, value)
	case json.Number:
		if n.MultipleOf != nil || n.Minimum != nil || n.Maximum != nil || n.ExclusiveMinimum != nil || n.ExclusiveMaximum != nil {
			m.left -= visitSteps
		}
	}
	t = t.through("")
	for _, branch := range [...]*node{n.Ref, n.DynamicRef, n.RecursiveRef, n.Not, n.If, n.Then, n.Else} {
		m.visit(branch, value, t)
	}
	for _, list := range [...][]*node{n.AllOf, n.AnyOf, n.OneOf} {
		for _, branch := range list {
			m.visit(branch, value, t)
		}
	}
}

func (m *costEstimator) object(n *node, object map[string]any, t pathSize) {
	m.left -= len(n.Properties) + len(n.Dependencies) + len(n.DependentRequired) + len(n.DependentSchemas)
	m.names(n.Required, object, visitSteps)
	additional, _ := additionalOf(n).(*node)
	for name, value := range object {
		if m.left < 0 {
			return
		}
		m.left -= len(name) / 4
		next := t.through(name)
		if declared, ok := n.Properties[name]; ok {
			m.visit(declared, value, next)
		} else {
			m.visit(additional, value, next)
			m.visit(n.UnevaluatedProperties, value, next)
		}
		if n.PropertyNames != nil {
			m.visit(n.PropertyNames, name, next)
		}
		for _, p := range namePatternsOf(n) {
			m.left -= memberSteps + p.Width*len(name)
			if m.left >= 0 && m.matches(p.Pattern, name) {
				m.visit(p.schema, value, next.through(p.Source))
			}
		}
		dependent, _ := n.Dependencies[name].(*node)
		m.visit(dependent, object, next)
		m.visit(n.DependentSchemas[name], object, next)
		needed, _ := n.Dependencies[name].([]string)
		m.names(needed, object, visitSteps+next.errorSteps()+len(name))
		m.names(n.DependentRequired[name], object, visitSteps+next.errorSteps()+len(name))
	}
}

// names adds the cost of the search for required properties and the errors for missing ones.
func (m *costEstimator) names(required []string, object map[string]any, missingSteps int) {
	for _, name := range required {
		m.left -= 2 + len(name)/64
		if _, ok := object[name]; !ok {
			m.left -= missingSteps + len(name)
		}
	}
}

func (m *costEstimator) array(n *node, items []any, t pathSize) {
	tuple, rest := itemSchemas(n)
	t = t.through("")
	for i, item := range items {
		if i < len(tuple) {
			m.visit(tuple[i], item, t)
		} else {
			m.visit(rest, item, t)
		}
		m.visit(n.Contains, item, t)
		m.visit(n.UnevaluatedItems, item, t)
	}
}

func (m *costEstimator) text(n *node, text string) {
	if p := patternOf(n); p != nil {
		m.left -= p.Width*len(text) + len(p.Source)/4
		if p.Backtracks() {
			m.matches(p, text)
		}
	}
	switch n.Format {
	case "":
	case "regex": // compiles the text, whose counts can expand it a thousandfold
		m.left -= 2000 * len(text)
	default:
		m.left -= 4 * len(text)
	}
}

// matches panics when the time for backtracking is spent. Schema.Validate recovers.
func (m *costEstimator) matches(p *pattern.Pattern, text string) bool {
	matched, err := m.backtracking.Match(p, text)
	if err != nil {
		panic(err)
	}
	return matched
}

// canonicalForm adds the cost of building a value's canonical form.
func (m *costEstimator) canonicalForm(value any) {
	if m.left -= memberSteps + ownSteps(value); m.left < 0 {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			m.canonicalForm(item)
		}
	case map[string]any:
		for name, item := range value {
			m.left -= memberSteps + len(name)/4
			m.canonicalForm(item)
		}
	}
}

// ownSteps is the cost of reading a value once, without its members' contents.
func ownSteps(value any) int {
	switch value := value.(type) {
	case map[string]any:
		return memberSteps * len(value)
	case []any:
		return memberSteps * len(value)
	case string:
		return len(value) / 4
	case json.Number:
		return 20 + 4*len(value) + 2*exponentOf(value)
	}
	return 0
}

// admitsKind is false only if the library would reject the value by its type and check nothing else.
func admitsKind(types []string, value any) bool {
	kind := "null"
	switch value.(type) {
	case map[string]any:
		kind = "object"
	case []any:
		kind = "array"
	case string:
		kind = "string"
	case bool:
		kind = "boolean"
	case json.Number:
		kind = "number"
	}
	return len(types) == 0 || slices.Contains(types, kind) || kind == "number" && slices.Contains(types, "integer")
}
