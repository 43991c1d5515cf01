package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/transport"
)

const (
	// listTimeout covers the handshake and all the pages.
	listTimeout  = 20 * time.Second
	maxPages     = 1000
	maxListBytes = 32 << 20
)

// CheckSource requires a URL, and refuses OpenAPI's settings.
func (*Transport) CheckSource(settings api.SourceSettings) (faults []api.Fault) {
	if settings.URL == "" {
		faults = append(faults, api.Faultf("/url", "required", `give the server's url; "skillshub bridge" gives one to a server that speaks stdio`))
	}
	if settings.Document != "" || settings.BaseURL != "" {
		faults = append(faults, api.Faultf("/type", "not_allowed", "only an openapi source has a document or a base_url: leave them out"))
	}
	return faults
}

// List returns the server's tools.
func (t *Transport) List(ctx context.Context, source transport.Source) (listing imported.Listing, err error) {
	identity, err := source.Identity(source.URL)
	if err != nil {
		return listing, err
	}
	tools, incomplete, err := t.list(ctx, source.URL, request{identity: identity, showsURL: true})
	for _, listed := range tools {
		listing.Tools = append(listing.Tools, readTool(listed, source.SourceSettings))
	}
	listing.Incomplete = incomplete
	return listing, err
}

// list reads every page, in a session of its own. If a later page fails, it returns the tools so far, and says why.
func (t *Transport) list(ctx context.Context, url string, r request) (tools []jsonyaml.Value, incomplete string, err error) {
	r.method, r.deadline, r.limit = "tools/list", time.Now().Add(listTimeout), maxListBytes
	if r.identity, err = t.client.Authorize(ctx, r.identity, listTimeout); err != nil {
		return nil, "", err
	}
	s, err := connect(ctx, t.client, url, r)
	if err != nil {
		return nil, "", asFailure(err)
	}
	defer s.close()

	cursors := map[jsonyaml.Value]bool{}
	for {
		answer, err := s.call(ctx, r)
		if err == nil && answer.failure.Exists() {
			err = rpcFailure(answer, r.identity)
		} else if err == nil && !answer.result.Get("tools").IsArray() {
			err = notMCP("its answer to tools/list has no tools")
		}
		if err != nil && (len(cursors) == 0 || ctx.Err() != nil) {
			return nil, "", asFailure(err)
		} else if err != nil {
			return tools, fmt.Sprintf("page %d of the listing failed: %v", len(cursors)+1, err), nil
		}
		// A description is published, and a server may quote its credential there, as in an example URL.
		page := jsonyaml.ValueOf(r.identity.RedactResult([]byte(answer.result.Get("tools"))))
		cursor := answer.result.Get("nextCursor")
		// In MCP only a missing cursor is the end. But some servers end with an empty one, and start again when it is sent back.
		if r.params == `"cursor":""` && (cursor.IsNull() || cursors[cursor]) && !hasNewName(page.Items(), tools) {
			return tools, "", nil
		}
		tools, r.limit = append(tools, page.Items()...), r.limit-len(answer.result)
		if cursor.IsNull() {
			return tools, "", nil
		}
		if cursors[cursor] || len(cursors) == maxPages || len(tools) > imported.MaxTools || r.limit <= 0 {
			return nil, "", outbound.Failf(api.ReasonTooLarge,
				"the listing does not end: its cursor repeats, or it passed %d pages, %d tools or 32 MiB", maxPages, imported.MaxTools)
		}
		cursors[cursor], r.params = true, `"cursor":`+string(cursor)
	}
}

func hasNewName(page, earlier []jsonyaml.Value) bool {
	known := map[string]bool{}
	for _, tool := range earlier {
		known[tool.Get("name").Str()] = true
	}
	return slices.ContainsFunc(page, func(tool jsonyaml.Value) bool { return !known[tool.Get("name").Str()] })
}

func readTool(listed jsonyaml.Value, settings api.SourceSettings) imported.Tool {
	name, hints := listed.Get("name").Str(), listed.Get("annotations")
	tool := imported.Tool{Upstream: api.Upstream{Name: name}, Endpoint: settings.URL}
	tool.Spec.Title = cmp.Or(listed.Get("title").Str(), hints.Get("title").Str())
	tool.Spec.Description = cmp.Or(strings.TrimSpace(listed.Get("description").Str()), tool.Spec.Title, name)
	if input := listed.Get("inputSchema"); input.IsObject() {
		tool.Spec.InputSchema = json.RawMessage(input)
	} else if !input.IsNull() {
		tool.Unusable = "its inputSchema is not an object"
	}
	// Other results are wrapped in {"value": ...}, which their schema would not describe.
	if output := listed.Get("outputSchema"); output.Get("type").Str() == "object" {
		tool.Spec.OutputSchema = json.RawMessage(output)
	}
	if listed.Get("execution", "taskSupport").Str() == "required" {
		tool.Unusable = "it runs only as an MCP task, which the hub does not start"
	}
	if settings.TrustAnnotations {
		readOnly := hints.Get("readOnlyHint") == "true"
		tool.Spec.Idempotent = readOnly || hints.Get("idempotentHint") == "true"
		// In MCP, a tool that writes is destructive unless it says otherwise. One that gives neither hint has said nothing to believe.
		writes, destructive := hints.Get("readOnlyHint") == "false", hints.Get("destructiveHint")
		if !readOnly && (destructive == "true" || writes && destructive != "false") {
			tool.Spec.Category = "dangerous"
		}
	}
	return tool
}
