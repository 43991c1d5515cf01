package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillshub/internal/format/jsonyaml"
)

// A schema can be recursive, or grow exponentially through its references, so the table is limited.
const maxSchemaRows, maxSchemaDepth, maxSchemaText = 300, 4, 1 << 20

// schemaRow is one property of a JSON Schema.
type schemaRow struct {
	// Path is "a.b" inside an object, and "a[].b" inside a list.
	Path, Type, Description string
	Required, Deprecated    bool
	Rules                   []string
	// Link names the schema that Type stands for, where references are not followed.
	Link   string
	nested bool
	schema jsonyaml.Value
}

// schemaTable lists properties in the order written.
type schemaTable struct {
	// root is where references are looked up. Without it they become links.
	root      jsonyaml.Value
	rows      []schemaRow
	bytesRead int
}

func schemaRows(schema []byte) []schemaRow {
	table := schemaTable{root: jsonyaml.ValueOf(schema)}
	table.add(table.follow(table.root), "", 0)
	return table.rows
}

// follow returns what a local reference stands for, or else the schema itself.
func (t *schemaTable) follow(schema jsonyaml.Value) jsonyaml.Value {
	pointer, local := strings.CutPrefix(schema.Get("$ref").Str(), "#")
	if !local || !t.root.Exists() {
		return schema
	}
	return t.root.At(pointer)
}

func (t *schemaTable) full() bool { return len(t.rows) >= maxSchemaRows || t.bytesRead > maxSchemaText }

func (t *schemaTable) add(object jsonyaml.Value, prefix string, depth int) {
	if t.bytesRead += len(object) + 1; depth > maxSchemaDepth || t.full() {
		return
	}
	required := object.Get("required").Items()
	for name, written := range object.Get("properties").Members() {
		if t.full() {
			return
		}
		row := t.describe(written)
		row.Path, row.nested = prefix+name, prefix != ""
		row.Required = slices.ContainsFunc(required, func(other jsonyaml.Value) bool { return other.Str() == name })
		t.rows = append(t.rows, row)
		t.add(row.schema, row.Path+".", depth+1)
		t.add(t.follow(row.schema.Get("items")), row.Path+"[].", depth+1)
	}
	for _, part := range object.Get("allOf").Items() {
		if !t.full() {
			t.add(t.follow(part), prefix, depth+1)
		}
	}
	t.addChoices(t.choices(object), prefix, depth)
}

// addChoices lists the properties of each shape that an object may have. None is required of them all.
func (t *schemaTable) addChoices(choices []jsonyaml.Value, prefix string, depth int) {
	for i, choice := range choices {
		first := len(t.rows)
		t.add(choice, prefix, depth+1)
		for at := first; at < len(t.rows) && len(choices) > 1; at++ {
			row, rule := &t.rows[at], fmt.Sprintf("in shape %d of %d", i+1, len(choices))
			if row.Required {
				rule = "required " + rule
			}
			row.Required, row.Rules = false, append(row.Rules, rule)
		}
	}
}

// choices returns the schemas that a value may fit, other than null.
func (t *schemaTable) choices(schema jsonyaml.Value) (choices []jsonyaml.Value) {
	for _, written := range slices.Concat(schema.Get("oneOf").Items(), schema.Get("anyOf").Items()) {
		if t.full() {
			break
		}
		choice := t.follow(written)
		if t.bytesRead += len(choice); choice.Get("type").Str() != "null" {
			choices = append(choices, choice)
		}
	}
	return choices
}

func (t *schemaTable) describe(written jsonyaml.Value) schemaRow {
	schema := t.follow(written)
	row := schemaRow{schema: schema, Deprecated: schema.Get("deprecated") == "true"}
	row.Description = cmp.Or(written.Get("description").Str(), schema.Get("description").Str())
	row.Type, row.Link = t.typeOf(schema, 0)
	if only := t.choices(schema); len(only) == 1 && !schema.Get("type").Exists() && !schema.Get("properties").Exists() {
		row.schema, row.Description = only[0], cmp.Or(row.Description, only[0].Get("description").Str())
	}
	for _, rule := range [][2]string{
		{"enum", "one of "}, {"items/enum", "each one of "}, {"const", "always "}, {"default", "default "},
		{"format", ""}, {"pattern", "matches "},
		{"minimum", "≥ "}, {"exclusiveMinimum", "> "}, {"maximum", "≤ "}, {"exclusiveMaximum", "< "},
		{"minLength", "length ≥ "}, {"maxLength", "length ≤ "}, {"minItems", "items ≥ "}, {"maxItems", "items ≤ "},
	} {
		if value := cmp.Or(schema.At("/"+rule[0]), row.schema.At("/"+rule[0])); value.Exists() {
			text := value.Text()
			if strings.HasSuffix(rule[0], "enum") {
				text = joinValues(value, ", ")
			}
			row.Rules = append(row.Rules, rule[1]+cmp.Or(text, string(value)))
		}
	}
	return row
}

func (t *schemaTable) typeOf(schema jsonyaml.Value, depth int) (name, link string) {
	t.bytesRead += len(schema)
	if reference := schema.Get("$ref").Str(); reference != "" {
		link = reference[strings.LastIndexByte(reference, '/')+1:]
		return link, link
	}
	name = joinValues(schema.Get("type"), " or ")
	if depth >= maxSchemaDepth || t.full() {
		return cmp.Or(name, "any"), ""
	}
	if items := schema.Get("items"); name == "array" && items.IsObject() {
		name, link = t.typeOf(t.follow(items), depth+1)
		return "array of " + name, link
	}
	if name != "" {
		return name, ""
	}
	var names []string
	for _, choice := range slices.Concat(schema.Get("oneOf").Items(), schema.Get("anyOf").Items(), schema.Get("allOf", "0").Items()) {
		if name, link = t.typeOf(t.follow(choice), depth+1); t.full() {
			break
		}
		names = append(names, name)
	}
	return cmp.Or(strings.Join(slices.Compact(names), " or "), "any"), link
}

func joinValues(list jsonyaml.Value, separator string) string {
	var texts []string
	for _, value := range list.Items() {
		texts = append(texts, value.Text())
	}
	return strings.Join(texts, separator)
}
