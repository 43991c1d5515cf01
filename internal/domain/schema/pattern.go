package schema

import (
	"errors"
	"maps"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"skillshub/internal/domain/pattern"
)

const (
	maxPatternLength = 4096
	// maxPatternSize bounds the instructions of all a schema's patterns together.
	maxPatternSize = 100_000
)

// standIn gives the text that the library sees in place of a pattern. It has no hook for another
// engine and insists on RE2, so replacePatterns puts the real patterns back after it has compiled.
func standIn(source string) string {
	if _, err := syntax.Parse(source, syntax.Perl); err == nil {
		return source
	}
	return "(?P<standIn>" + regexp.QuoteMeta(source) + ")"
}

// withStandIns gives the pointer to a subschema once the keys of patternProperties are stand-ins.
func withStandIns(pointer string) string {
	tokens := strings.Split(pointer, "/")
	for i := 1; i < len(tokens); i++ {
		if tokens[i-1] == "patternProperties" {
			tokens[i] = escape(standIn(jsonpointer.Unescape(tokens[i])))
		}
	}
	return strings.Join(tokens, "/")
}

// compilePatterns compiles the patterns of one subschema.
func (p *preparer) compilePatterns(node map[string]any, place string) {
	if source, ok := node["pattern"].(string); ok {
		node["pattern"] = p.compilePattern(source, place+"/pattern")
	}
	named, _ := node["patternProperties"].(map[string]any)
	for _, source := range slices.Sorted(maps.Keys(named)) {
		if key := p.compilePattern(source, place+"/patternProperties/"+escape(source)); key != source {
			p.renames = append(p.renames, rename{named, source, key})
		}
	}
}

// compilePattern records one pattern under its stand-in, which it returns.
func (p *preparer) compilePattern(source, place string) string {
	if p.patternSize > maxPatternSize {
		return source
	}
	if len(source) > maxPatternLength {
		p.add(place, "invalid_pattern", "%s is over %d bytes long; shorten it, or use enum", show(source), maxPatternLength)
		return source
	}
	compiled, err := pattern.Compile(source, maxPatternSize-p.patternSize)
	switch {
	case errors.Is(err, pattern.ErrTooLarge):
		p.add(place, "schema_too_complex",
			"with %s the patterns expand to over %d instructions; lower their counts, or use maxLength", show(source), maxPatternSize)
		p.patternSize = maxPatternSize + 1
		return source
	case err != nil:
		p.add(place, "invalid_pattern", "%s is not an ECMAScript pattern (%s); correct it", show(source), truncate(err.Error()))
		p.patternSize += len(source)
		return source
	}
	p.patternSize += compiled.Size
	key := standIn(source)
	p.patterns[key] = compiled
	return key
}

// replacePatterns swaps pattern and patternProperties for versions that use the real patterns.
func replacePatterns(n *node, patterns map[string]*pattern.Pattern) {
	if n.Pattern != nil {
		n.Extensions["pattern"] = textPattern{patterns[n.Pattern.String()]}
	}
	if len(n.PatternProperties) > 0 {
		rule := &patternProperties{declared: n.Properties, additional: n.AdditionalProperties}
		for key, child := range n.PatternProperties {
			rule.patterns = append(rule.patterns, namePattern{patterns[key.String()], child})
		}
		n.Extensions["patternProperties"], n.AdditionalProperties = rule, nil
	}
	n.Pattern, n.PatternProperties = nil, nil
}

// matches panics if the match is stopped, because "not" would take an error for a mismatch. Schema.Validate recovers.
func matches(p *pattern.Pattern, text string) bool {
	matched, err := p.Match(text)
	if err != nil {
		panic(err)
	}
	return matched
}

type textPattern struct{ *pattern.Pattern }

func patternOf(n *node) *pattern.Pattern {
	rule, _ := n.Extensions["pattern"].(textPattern)
	return rule.Pattern
}

func (p textPattern) Validate(ctx jsonschema.ValidationContext, value any) error {
	if text, ok := value.(string); ok && !matches(p.Pattern, text) {
		return ctx.Error("pattern", "does not match pattern '%s'", truncate(p.Source))
	}
	return nil
}

type namePattern struct {
	*pattern.Pattern
	schema *node
}

// patternProperties applies additionalProperties too, since that depends on which names match.
type patternProperties struct {
	patterns   []namePattern
	declared   map[string]*node
	additional any // nil, a bool or a *node
}

func namePatternsOf(n *node) []namePattern {
	if rule, ok := n.Extensions["patternProperties"].(*patternProperties); ok {
		return rule.patterns
	}
	return nil
}

// additionalOf gives a node's additionalProperties: nil, a bool or a *node.
func additionalOf(n *node) any {
	if rule, ok := n.Extensions["patternProperties"].(*patternProperties); ok {
		return rule.additional
	}
	return n.AdditionalProperties
}

func (r *patternProperties) Validate(ctx jsonschema.ValidationContext, value any) error {
	object, _ := value.(map[string]any)
	var failures []error
	var unknown []string
	for name, member := range object {
		known := r.declared[name] != nil
		for _, p := range r.patterns {
			if matches(p.Pattern, name) {
				known = true
				failures = append(failures, validateMember(ctx, p.schema, "patternProperties/"+pathToken(p.Source), name, member))
			}
		}
		if known || r.additional != nil {
			ctx.EvaluatedProp(name)
		}
		if rest, ok := r.additional.(*node); ok && !known {
			failures = append(failures, validateMember(ctx, rest, "additionalProperties", name, member))
		} else if r.additional == false && !known {
			unknown = append(unknown, "'"+name+"'")
		}
	}
	if len(unknown) > 0 {
		slices.Sort(unknown)
		failures = append(failures, ctx.Error("additionalProperties", "additionalProperties %s not allowed", strings.Join(unknown, ", ")))
	}
	if failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil }); len(failures) == 0 {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("", ""), failures...)
}

func validateMember(ctx jsonschema.ValidationContext, schema *node, path, name string, member any) error {
	if name != "" {
		return ctx.Validate(schema, path, member, pathToken(name))
	}
	// Given an empty name, ctx.Validate would check the object itself.
	if schema.Validate(member) != nil {
		return ctx.Error(path, `the property "" is not valid`)
	}
	return nil
}

// pathToken escapes a name as the library does.
func pathToken(name string) string { return url.PathEscape(escape(name)) }
