package suggest

import (
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// A parameter is a top-level property of a skill's input.
type parameter struct {
	name      string
	nameWords []string
	required  bool
	// schemas is its own, and then those that it refers to or chooses between.
	schemas []jsonyaml.Value
	enum    []jsonyaml.Value
	shown   []jsonyaml.Value // the distinct values that examples give it

	// The name from_currency has the direction source and the subject "currency".
	direction direction
	subject   string
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

func parametersOf(inputSchema []byte, examples []api.Example) (all []*parameter) {
	root, byName := jsonyaml.ValueOf(inputSchema), map[string]*parameter{}
	for name, property := range root.Get("properties").Members() {
		p := newParameter(name)
		p.enum = property.Get("enum").Items()
		p.schemas = slices.Concat([]jsonyaml.Value{property}, property.Get("anyOf").Items(), property.Get("oneOf").Items())
		if pointer, isLocal := strings.CutPrefix(property.Get("$ref").Str(), "#"); isLocal {
			p.schemas = append(p.schemas, root.At(pointer))
		}
		all, byName[name] = append(all, p), p
	}
	for _, name := range root.Get("required").Items() {
		if p := byName[name.Str()]; p != nil {
			p.required = true
		}
	}
	for _, example := range examples {
		for name, value := range jsonyaml.ValueOf(example.Params).Members() {
			if p := byName[name]; p != nil && !slices.Contains(p.shown, value) {
				p.shown = append(p.shown, value)
			}
		}
	}
	return all
}

// newParameter fills in what the name tells.
func newParameter(name string) *parameter {
	p := &parameter{name: name}
	for _, part := range split(camelHump.ReplaceAllString(p.name, "$1 $2")) {
		p.nameWords = append(p.nameWords, part.folded)
		switch {
		case sourceNames[part.folded]:
			p.direction = source
		case targetNames[part.folded]:
			p.direction = target
		default:
			p.subject = part.folded
		}
	}
	return p
}

func (p *parameter) allows(value jsonyaml.Value) bool {
	return !slices.ContainsFunc(p.schemas, func(schema jsonyaml.Value) bool {
		return schema.Get("enum").Exists() && !slices.Contains(schema.Get("enum").Items(), value)
	})
}

func (p *parameter) hasType(name string) bool {
	quoted := jsonyaml.Quote(name)
	return slices.ContainsFunc(p.schemas, func(schema jsonyaml.Value) bool {
		return schema.Get("type") == quoted || slices.Contains(schema.Get("type").Items(), quoted)
	})
}

func (p *parameter) isFreeText() bool { return p.enum == nil && freeTextNames[p.subject] }

// hasRival reports whether the other parameter could as well take a value of p's, as away_team could home_team's.
func (p *parameter) hasRival(other *parameter, value jsonyaml.Value) bool {
	return other != p && (other.subject == p.subject || slices.Contains(other.enum, value) || slices.Contains(other.shown, value))
}
