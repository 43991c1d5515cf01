// Package openapi reads OpenAPI 3.0, 3.1 and Swagger 2.0 documents as lists of tools,
// and turns a call's params into the HTTP request that an operation describes.
//
// Real documents are seldom valid, so it reads the JSON as it is, and takes what it can use. A fault
// costs only the operations that need the faulty part. References are never expanded in place,
// so cycles and long chains of them cost no more than their text.
package openapi

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/jsonyaml"
)

// maxWritten bounds the memory of a document that uses one large part in many places.
var maxWritten = 256 << 20

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

// Input is a document, and what is needed to follow it.
type Input struct {
	Text []byte
	// URL is where the text came from, or empty. Relative references and servers need it.
	URL string
	// BaseURL overrides the document's servers, unless it is empty.
	BaseURL string
	// Fetch gets another document that a $ref names.
	Fetch func(url string) ([]byte, error)
}

// reader holds the state of one Read.
type reader struct {
	Input
	main    *document
	swagger bool
	// others holds the documents that references name, by URL, and fetched is their total size.
	others  map[string]*document
	fetched int
	// definitions holds each referenced schema, converted once.
	definitions map[definitionKey]*definition
	absentNames map[absentKey][]string
	patterns    map[string]bool
	// routes holds each operation's method and path as the document has them, since a pattern may change its Path.
	routes map[*api.Operation]string
	// written is roughly how many bytes have been copied into tools.
	written   int
	cancelled func() error
}

// stopped returns why reading must not go on, or nil.
func (r *reader) stopped() error {
	if r.written > maxWritten {
		return refuse("/paths", fmt.Sprintf("its references expand it to over %d MiB: split it", maxWritten>>20))
	}
	return r.cancelled()
}

// Read lists a document's operations. The error is ctx's, or a problem whose faults give the place.
func Read(ctx context.Context, in Input) (imported.Listing, error) {
	r := &reader{
		Input: in, cancelled: ctx.Err, routes: map[*api.Operation]string{}, absentNames: map[absentKey][]string{},
		others: map[string]*document{}, definitions: map[definitionKey]*definition{}, patterns: map[string]bool{},
	}
	var err error
	if r.main, err = parse(in.URL, in.Text); err != nil {
		return imported.Listing{}, err
	}
	r.Text = nil
	r.swagger = strings.HasPrefix(r.main.at("/swagger").Text(), "2")
	if !r.swagger && !strings.HasPrefix(r.main.at("/openapi").Text(), "3") {
		return imported.Listing{}, refuse("/openapi", `this is not an OpenAPI document: it needs "openapi": "3.x", or "swagger": "2.0"`)
	}
	paths := node{r.main.at("/paths"), r.main}
	if paths.Exists() && !paths.IsObject() {
		return imported.Listing{}, refuse("/paths", "paths must be an object, with a key for each path")
	}

	var listing imported.Listing
	paths, err = r.resolve(paths)
	if err != nil {
		return imported.Listing{}, refuse("/paths", err.Error())
	}
	for path, value := range paths.Members() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		r.readPath(&listing, path, paths.child(value))
		if err := r.stopped(); err != nil {
			return imported.Listing{}, err
		}
		if len(listing.Tools) > imported.MaxTools {
			break
		}
	}
	if len(listing.Tools) > 0 && listing.Incomplete == "" && !slices.ContainsFunc(listing.Tools, hasEndpoint) {
		return imported.Listing{}, refuse("/servers", noServer)
	}
	r.renameDuplicates(listing.Tools)
	return listing, nil
}

// readPath adds a path's operations to the listing.
func (r *reader) readPath(listing *imported.Listing, path string, declared node) {
	// The ids of what was not read are unknown, so their skills must not be taken for gone.
	unread := func(name string, err error) {
		listing.Incomplete = fmt.Sprintf("%.200q was not read: %v", name, err)
		listing.Tools = append(listing.Tools, imported.Tool{Upstream: api.Upstream{Name: name}, Unusable: err.Error()})
	}
	item, err := r.resolve(declared)
	if err != nil {
		unread(path, err)
		return
	}
	for key, value := range item.Members() {
		if !slices.Contains(methods, key) || !value.IsObject() {
			continue
		}
		// OpenAPI allows no $ref here, but documents that are split into files use one.
		method := strings.ToUpper(key)
		if op, err := r.resolve(item.child(value)); err != nil {
			unread(method+" "+path, err)
		} else {
			listing.Tools = append(listing.Tools, r.tool(operation{op, item, method, path}))
		}
	}
}

const noServer = "the document names no http or https server to call: give base_url"

func hasEndpoint(tool imported.Tool) bool { return tool.Endpoint != "" }

func refuse(pointer, message string) error {
	return api.Refuse(api.CodeMalformed, api.Faultf(pointer, api.ReasonInvalidDocument, "%s", message))
}

// renameDuplicates names the operations that share an id by method and path, so that their order does not matter.
func (r *reader) renameDuplicates(tools []imported.Tool) {
	uses := map[string]int{}
	for _, tool := range tools {
		uses[tool.Name]++
	}
	for i := range tools {
		if tool := &tools[i]; uses[tool.Name] > 1 && tool.Operation != nil {
			tool.Warnings = append(tool.Warnings, fmt.Sprintf("its operationId, %.70q, is used more than once", tool.Name))
			tool.Name = r.routes[tool.Operation]
		}
	}
}

// baseURL returns the URL that an operation's path follows, or "".
func (r *reader) baseURL(op operation) string {
	if r.BaseURL != "" {
		return r.BaseURL
	}
	var candidates []string
	if r.swagger {
		candidates = []string{r.swaggerServer(op)}
	} else {
		for _, server := range firstList(op.Get("servers"), op.item.Get("servers"), r.main.at("/servers")) {
			candidates = append(candidates, placeholder.ReplaceAllStringFunc(server.Get("url").Str(), func(name string) string {
				return cmp.Or(server.Get("variables", strings.Trim(name, "{}"), "default").Text(), name)
			}))
		}
	}
	if len(candidates) == 0 {
		candidates = []string{"/"}
	}
	from, _ := url.Parse(r.URL) // it was fetched, or is empty
	for _, candidate := range candidates {
		if base, err := from.Parse(candidate); err == nil && isHTTP(base) && !placeholder.MatchString(candidate) {
			base.Fragment = "" // it would swallow the path
			return base.String()
		}
	}
	return ""
}

func (r *reader) swaggerServer(op operation) string {
	server := "/" + strings.TrimLeft(r.main.at("/basePath").Str(), "/")
	host := r.main.at("/host").Str()
	if host == "" {
		return server
	}
	schemes := texts(firstList(op.Get("schemes"), r.main.at("/schemes")))
	switch {
	case len(schemes) == 0 && r.URL != "":
		return "//" + host + server
	case slices.Contains(schemes, "http") && !slices.Contains(schemes, "https"):
		return "http://" + host + server
	}
	return "https://" + host + server
}

func isHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil
}

// firstList returns the items of the first list that has any.
func firstList(lists ...jsonyaml.Value) []jsonyaml.Value {
	for _, list := range lists {
		if found := items(list); len(found) > 0 {
			return found
		}
	}
	return nil
}

func texts(values []jsonyaml.Value) (list []string) {
	for _, value := range values {
		list = append(list, value.Text())
	}
	return list
}

func isTrue(value jsonyaml.Value) bool { return value.Text() == "true" }

// items returns an array's items, and nothing for any other value.
func items(value jsonyaml.Value) []jsonyaml.Value {
	if !value.IsArray() {
		return nil
	}
	return value.Items()
}
