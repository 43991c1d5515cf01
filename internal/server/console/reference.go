package console

import (
	"html/template"
	"slices"
	"strings"
	"sync"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/markdown"
)

type apiReference struct {
	Intro   template.HTML
	Groups  []*apiGroup
	Schemas []apiSchema
}

type apiGroup struct {
	Name, Description string
	Operations        []apiOperation
}

type apiOperation struct {
	ID, Method, Path, Summary string
	Description               template.HTML
	NeedsToken                bool
	Parameters, Body, Replies []apiRow
}

type apiSchema struct {
	apiRow
	Properties []apiRow
}

// apiRow is a parameter, a body, a reply or a property. Note says where it goes.
type apiRow struct {
	schemaRow
	Note  string
	Prose template.HTML
}

func referencePage(*visit) (view, error) {
	reference, err := readReference()
	return view{template: "reference", Title: "API reference", Data: reference}, err
}

var readReference = sync.OnceValues(func() (reference apiReference, err error) {
	compact, err := jsonyaml.JSONOrYAML(api.OpenAPI)
	root := jsonyaml.ValueOf(compact)
	reference.Intro = markdown.Render(root.Get("info", "description").Str(), nil)
	for _, tag := range root.Get("tags").Items() {
		group := &apiGroup{Name: tag.Get("name").Str(), Description: tag.Get("description").Str()}
		reference.Groups = append(reference.Groups, group)
		for path, item := range root.Get("paths").Members() {
			for method, operation := range item.Members() {
				if operation.Get("tags", "0").Str() == group.Name {
					group.Operations = append(group.Operations, readOperation(root, method, path, item))
				}
			}
		}
	}
	for name, schema := range root.Get("components", "schemas").Members() {
		var table schemaTable
		table.add(schema, "", 0)
		next := apiSchema{apiRow: newAPIRow(name, "", schema, schema)}
		for _, row := range table.rows {
			next.Properties = append(next.Properties, apiRow{schemaRow: row, Prose: markdown.Render(row.Description, nil)})
		}
		reference.Schemas = append(reference.Schemas, next)
	}
	slices.SortFunc(reference.Schemas, func(a, b apiSchema) int { return strings.Compare(a.Path, b.Path) })
	return reference, err
})

func readOperation(root jsonyaml.Value, method, path string, item jsonyaml.Value) apiOperation {
	written, shared := item.Get(method), schemaTable{root: root}
	operation := apiOperation{
		ID: written.Get("operationId").Str(), Method: strings.ToUpper(method), Path: path, Summary: written.Get("summary").Str(),
		Description: markdown.Render(written.Get("description").Str(), nil), NeedsToken: written.Get("security", "0", "bearer").Exists(),
	}
	for _, parameter := range slices.Concat(item.Get("parameters").Items(), written.Get("parameters").Items()) {
		parameter = shared.follow(parameter)
		row := newAPIRow(parameter.Get("name").Str(), parameter.Get("in").Str(), parameter, parameter.Get("schema"))
		operation.Parameters = append(operation.Parameters, row)
	}
	for media, content := range shared.follow(written.Get("requestBody")).Get("content").Members() {
		operation.Body = append(operation.Body, newAPIRow(media, "", content, content.Get("schema")))
	}
	for status, reply := range written.Get("responses").Members() {
		reply = shared.follow(reply)
		operation.Replies = append(operation.Replies, newAPIRow(status, "", reply, firstSchema(reply.Get("content"))))
	}
	return operation
}

func newAPIRow(name, note string, owner, schema jsonyaml.Value) apiRow {
	row := apiRow{Note: note, Prose: markdown.Render(owner.Get("description").Str(), nil)}
	if schema.Exists() {
		row.schemaRow = new(schemaTable).describe(schema)
	}
	row.Path, row.Required = name, owner.Get("required") == "true"
	return row
}

// firstSchema returns the schema of the first media type that has one.
func firstSchema(content jsonyaml.Value) jsonyaml.Value {
	for _, media := range content.Members() {
		if schema := media.Get("schema"); schema.Exists() {
			return schema
		}
	}
	return ""
}
