package schema

import (
	"encoding/json"
	"slices"

	"skillshub/internal/format/jsonyaml"
)

// Field is a property that a schema declares.
type Field struct {
	// Pointer is relative to the schema.
	Pointer, Name, Description string
	// Depth is 0 at the top level. A definition's properties start at 1, unless
	// the root refers straight to it.
	Depth int
	// Enum holds the choices of the property, or of its items or alternatives.
	Enum                             []string
	Required, HasExample, Deprecated bool
}

// Fields lists every declared property once, in the order written. It lists
// definitions where they are declared instead of following references.
func Fields(raw []byte) []Field {
	if depth, _ := measure(raw); depth > maxSchemaDepth || !json.Valid(raw) {
		return nil
	}
	root := jsonyaml.ValueOf(raw)
	l := fieldLister{rootRef: fromURL(root.Get("$ref").Str())}
	l.visit(root, "", 0, -1)
	return l.fields
}

type fieldLister struct {
	fields  []Field
	rootRef string
}

// visit reads a subschema that describes the field at index owner, if any.
func (l *fieldLister) visit(schema jsonyaml.Value, place string, depth, owner int) {
	if !schema.IsObject() || len(place) > maxPointerLength {
		return
	}
	declared := map[string]int{}
	var required []jsonyaml.Value
	for keyword, value := range schema.Members() {
		switch {
		case keyword == "required":
			required = value.Items()
		case keyword == "properties" && value.IsObject():
			for name, property := range value.Members() {
				at := place + "/properties/" + escape(name)
				declared[name] = len(l.fields)
				l.fields = append(l.fields, Field{Pointer: at, Name: name, Depth: depth})
				l.visit(property, at, depth+1, len(l.fields)-1)
			}
		case slices.Contains(namedKeywords, keyword):
			for name, child := range value.Members() {
				at, childDepth := place+"/"+keyword+"/"+escape(name), max(depth, 1)
				if "#"+at == l.rootRef || keyword == "dependentSchemas" || keyword == "dependencies" {
					childDepth = depth
				}
				l.visit(child, at, childDepth, -1)
			}
		case slices.Contains(schemaKeywords, keyword):
			l.applicator(keyword, value, place+"/"+keyword, depth, owner)
		case owner >= 0:
			l.fields[owner].annotate(keyword, value, l.fields[owner].Pointer == place)
		}
	}
	for _, name := range required {
		if i, ok := declared[name.Str()]; ok {
			l.fields[i].Required = true
		}
	}
}

func (l *fieldLister) applicator(keyword string, value jsonyaml.Value, place string, depth, owner int) {
	if keyword == "not" || keyword == "if" || keyword == "propertyNames" {
		return // these test a value and declare nothing
	}
	if !value.IsArray() {
		l.visit(value, place, depth, owner)
		return
	}
	for index, child := range value.Children() {
		l.visit(child, place+"/"+index, depth, owner)
	}
}

// annotate records a keyword of the field's own schema, or of one inside it.
func (f *Field) annotate(keyword string, value jsonyaml.Value, own bool) {
	switch keyword {
	case "description":
		if own || f.Description == "" {
			f.Description = value.Str()
		}
	case "enum":
		for _, choice := range value.Items() {
			if !choice.IsNull() {
				f.Enum = append(f.Enum, choice.NormalText())
			}
		}
	case "example":
		f.HasExample = true
	case "examples":
		f.HasExample = f.HasExample || len(value.Items()) > 0
	case "deprecated":
		f.Deprecated = f.Deprecated || own && value == "true"
	}
}
