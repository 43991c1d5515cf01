package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/jsonyaml"
)

// BodyParam is the param that holds the request body.
const BodyParam = "body"

const maxWarnings = 3

var headerName = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")

// reservedHeaders are never params: OpenAPI says to ignore the first three, and the rest belong to HTTP or the hub.
var reservedHeaders = []string{
	"accept", "content-type", "authorization", "accept-encoding", "connection", "content-length", "cookie", "expect", "host",
	"keep-alive", "proxy-authorization", "te", "trailer", "transfer-encoding", "upgrade",
}

type operation struct {
	node
	item         node
	method, path string
}

// input collects an operation's params.
type input struct {
	converter
	op         operation
	request    api.Operation
	properties object
	required   []string
}

func (r *reader) tool(op operation) imported.Tool {
	route := op.method + " " + op.path
	summary, description := strings.TrimSpace(op.Get("summary").Str()), strings.TrimSpace(op.Get("description").Str())
	in := input{converter: converter{reader: r, direction: inRequest}, op: op, properties: object{}}
	in.request = api.Operation{Method: op.method, Path: op.path}
	tool := imported.Tool{
		Upstream: api.Upstream{Name: cmp.Or(op.Get("operationId").Text(), route), Operation: &in.request},
		Labels:   []string{"method:" + op.method},
		Endpoint: r.baseURL(op),
		Spec: api.Spec{
			Title: summary, Description: cmp.Or(description, summary, op.item.Get("summary").Str(), route),
			Tags: texts(items(op.Get("tags"))), Idempotent: op.method == "GET" || op.method == "HEAD",
		},
	}
	for _, tag := range tool.Spec.Tags {
		tool.Labels = append(tool.Labels, "tag:"+tag)
	}
	if isTrue(op.Get("deprecated")) {
		tool.Spec.Description = "Deprecated. " + tool.Spec.Description
	}

	out := converter{reader: r, direction: inReply}
	var err, outputErr error
	tool.Spec.InputSchema, err = in.read()
	tool.Spec.OutputSchema, in.request.Accept, outputErr = out.output(op)
	// Losing the output schema is a breaking change, which a passing outage must not cause.
	if errors.Is(outputErr, errNotFetched) {
		err = cmp.Or(err, outputErr)
	} else if outputErr != nil {
		tool.Spec.OutputSchema, in.warnings = nil, append(in.warnings, "the output schema was left out: "+outputErr.Error())
	}
	if err != nil {
		tool.Unusable = err.Error()
	} else if tool.Endpoint == "" {
		tool.Unusable = noServer
	}
	tool.Warnings = slices.Compact(slices.Sorted(slices.Values(in.warnings)))
	tool.Warnings = tool.Warnings[:min(len(tool.Warnings), maxWarnings)]
	r.written += len(tool.Spec.Description) + len(tool.Spec.InputSchema) + len(tool.Spec.OutputSchema)
	// The tool must not keep the converter alive.
	tool.Operation = new(in.request)
	r.routes[tool.Operation] = route
	return tool
}

// read returns the input schema, and fills in the request.
func (in *input) read() (json.RawMessage, error) {
	parameters, err := in.parameters()
	if err != nil {
		return nil, err
	}
	if in.swagger {
		err = in.readSwaggerBody(parameters)
	} else {
		err = in.readBody()
	}
	if err != nil {
		return nil, err
	}
	for _, parameter := range parameters {
		if err := in.stopped(); err != nil {
			return nil, err
		}
		in.readParameter(parameter)
	}
	root := object{"type": "object", "properties": in.properties, "additionalProperties": false}
	if len(in.required) > 0 {
		root["required"] = slices.Sorted(slices.Values(in.required))
	}
	return in.finish(root)
}

// parameters lists those of the path and of the operation, which override them. The path's own
// come first, so that they keep their plain names.
func (in *input) parameters() (parameters []node, err error) {
	type identity struct{ place, name string }
	found := map[identity]int{}
	add := func(parameter node) {
		id := identity{parameter.Get("in").Str(), parameter.Get("name").Text()}
		if at, overrides := found[id]; overrides {
			parameters[at] = parameter
		} else {
			found[id], parameters = len(parameters), append(parameters, parameter)
		}
	}
	// Some documents forget to declare a placeholder.
	for _, written := range placeholder.FindAllString(in.op.path, -1) {
		name, _ := splitPlaceholder(written)
		add(in.op.child(`{"in":"path","type":"string","schema":{"type":"string"},"name":` + jsonyaml.Quote(name) + `}`))
	}
	for _, owner := range []node{in.op.item, in.op.node} {
		for _, declared := range items(owner.Get("parameters")) {
			parameter, err := in.resolve(owner.child(declared))
			if err != nil {
				return nil, err
			}
			add(parameter)
		}
	}
	return parameters, nil
}

func (in *input) readParameter(declared node) {
	p := api.Parameter{Name: declared.Get("name").Text(), In: declared.Get("in").Str()}
	switch {
	case p.Name == "" || !slices.Contains([]string{"path", "query", "header", "cookie"}, p.In):
		return
	case p.In == "path" && !strings.Contains(in.op.path, "{"+p.Name+"}") && !strings.Contains(in.op.path, "{"+p.Name+"="):
		return
	case p.In == "header" && (slices.Contains(reservedHeaders, strings.ToLower(p.Name)) || !headerName.MatchString(p.Name)):
		return
	}

	described := declared.get("schema")
	if in.swagger {
		described = declared
		p.Style, p.Explode = swaggerStyle(declared)
	} else if mediaType, media := pickMedia(declared.get("content")); mediaType != "" {
		p.ContentType, described = mediaType, media.get("schema")
	} else {
		p.Style, p.Explode = style(declared.Value, p.In)
	}
	if p.In == "path" {
		resolved, _ := in.resolve(described) // converting reports a broken reference
		if shape := shapeOfPattern(resolved.Get("pattern").Str()); shape != "" {
			in.request.Path = strings.Replace(in.request.Path, "{"+p.Name+"}", "{"+p.Name+"="+shape+"}", 1)
		}
	}
	for p.Key = p.Name; in.properties[p.Key] != nil; {
		p.Key += "_" + p.In
	}
	converted := in.convertInPlace(described)
	for _, keyword := range []string{"description", "deprecated", "example"} {
		if value := declared.get(keyword); value.Exists() {
			in.convertKeyword(converted, keyword, value)
		}
	}
	in.add(p.Key, converted, p.In == "path" || isTrue(declared.Get("required")))
	in.request.Parameters = append(in.request.Parameters, p)
}

func (in *input) add(key string, described object, required bool) {
	if in.properties[key] = described; required {
		in.required = append(in.required, key)
	}
}

// style fills in OpenAPI 3's defaults.
func style(declared jsonyaml.Value, place string) (name string, explode bool) {
	name = "form"
	if place == "path" || place == "header" {
		name = "simple"
	}
	name = cmp.Or(declared.Get("style").Str(), name)
	if given := declared.Get("explode"); given.Exists() {
		return name, isTrue(given)
	}
	return name, name == "form"
}

func swaggerStyle(declared node) (name string, explode bool) {
	format := declared.Get("collectionFormat").Str()
	name, _ = style("", declared.Get("in").Str())
	delimited := map[string]string{"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}
	return cmp.Or(delimited[format], name), format == "multi"
}

// output returns the schema of a call's result, if every success has the same JSON, and the Accept header.
func (c *converter) output(op operation) (_ json.RawMessage, accept string, err error) {
	var schemas []node
	var mediaTypes []string
	responses := op.get("responses")
	for status, value := range responses.Members() {
		if !strings.HasPrefix(status, "2") {
			continue
		}
		response, err := c.resolve(responses.child(value))
		if err != nil {
			return nil, "", err
		}
		mediaType, media := pickMedia(response.get("content"))
		if c.swagger {
			mediaType, media = bestMediaType(texts(firstList(op.Get("produces"), c.main.at("/produces"), `["application/json"]`))), response
		}
		if mediaType != "" && !slices.Contains(mediaTypes, mediaType) {
			mediaTypes = append(mediaTypes, mediaType)
		}
		if !IsJSON(mediaType) {
			media = node{}
		}
		schemas = append(schemas, media.get("schema"))
	}
	accept = strings.Join(mediaTypes, ", ")
	if len(slices.Compact(schemas)) != 1 || !schemas[0].IsObject() || op.method == "HEAD" {
		return nil, accept, nil
	}
	top, err := c.resolve(schemas[0])
	root := c.convertInPlace(schemas[0])
	switch kind := top.Get("type").Str(); {
	case err != nil || isTrue(top.Get("nullable")):
		return nil, accept, err
	case kind == "object", !top.Get("type").Exists() && top.Get("properties").Exists():
	case slices.Contains(jsonTypes, kind):
		root = object{"type": "object", "properties": object{"value": root}}
	default:
		// It may be an object or not, so the result's shape is unknown.
		return nil, accept, nil
	}
	encoded, err := c.finish(root)
	if err != nil {
		err = fmt.Errorf("in its response, %w", err)
	}
	return encoded, accept, err
}
