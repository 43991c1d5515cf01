package mcp

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/toolset"
)

const (
	toolsetPattern = "/mcp/{namespace}/{name}"
	// toolsPerPage is as many tools as most models take, so that a client which reads only one page loses none.
	toolsPerPage = 128
	// toolsTTL is how long a client may keep a list. A stale one allows nothing, since each call is checked.
	toolsTTL = 30 * time.Second
)

// openToolset returns the set that a request's path names, or nil for /mcp.
func (s *server) openToolset(w http.ResponseWriter, r *http.Request, caller access.Caller) (*access.Toolset, error) {
	id := skill.ID{Namespace: chi.URLParam(r, "namespace"), Name: chi.URLParam(r, "name")}
	if id.Name == "" {
		return nil, nil
	}
	// Even a public set may have private members, and a client that listed only the others would never sign in.
	if err := s.oauth.require(w, r, caller, api.ScopeRead); err != nil {
		return nil, err
	}
	set, err := s.Catalog.FindToolset(caller, id)
	if err != nil && !caller.Authenticated() {
		// The set may be a private one, which a token would open.
		return nil, caller.Require(api.ScopeRead)
	}
	return set, err
}

// toolsetOf returns the set at whose URL the request arrived.
func toolsetOf(ctx context.Context) *access.Toolset {
	sets := callerOf(ctx).Toolsets
	return sets[len(sets)-1]
}

// toolsResult is the SDK's ListToolsResult, with definitions that are already encoded.
type toolsResult struct {
	mcp.ResultBase
	mcp.Cacheable
	ResultType string            `json:"resultType"`
	Tools      []json.RawMessage `json:"tools"`
	NextCursor *string           `json:"nextCursor,omitempty"`
}

// describeToolset makes a server list a set's skills as its tools, and give the set's description as its instructions.
func (s *server) describeToolset(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if list, ok := request.(*mcp.ListToolsRequest); ok {
			return s.listTools(ctx, list.Params)
		}
		result, err := next(ctx, method, request)
		switch greeting := result.(type) {
		case *mcp.InitializeResult:
			if err == nil {
				greeting.Instructions = toolsetOf(ctx).Description
			}
		case *mcp.DiscoverResult:
			if err == nil {
				greeting.Instructions = toolsetOf(ctx).Description
			}
		}
		return result, err
	}
}

func (s *server) listTools(ctx context.Context, params *mcp.ListToolsParams) (*toolsResult, error) {
	query := toolset.ToolQuery{Request: page.Request{Limit: new(toolsPerPage)}, Served: true}
	if params != nil {
		query.Cursor = params.Cursor
	}
	list, err := s.Toolsets.Tools(ctx, callerOf(ctx), toolsetOf(ctx).ID, query)
	return &toolsResult{
		Cacheable:  mcp.Cacheable{TTLMs: int(toolsTTL.Milliseconds()), CacheScope: uncached.CacheScope},
		ResultType: "complete", Tools: list.Tools, NextCursor: list.NextCursor,
	}, err
}
