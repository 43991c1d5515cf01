// Package mcp serves the Model Context Protocol, at /mcp and for each toolset.
//
// It is stateless: each POST carries its own token, and any replica answers it with one
// JSON reply. At /mcp, four fixed tools find, describe and call all the skills. A toolset lists each of its
// skills as a typed tool instead. Packages' exported copies are also served as resources and through the skills extension.
//
// The services decide what a caller may see and do. A tool's error is a result with isError, so that the
// model can read how to correct its call. With an OIDC provider, a missing token or scope is an HTTP 401 or 403 instead.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/internal/domain/access"
	"skillshub/internal/server/front"
)

const instructions = `This server is a registry of skills: services that you can call, and instructions that you can follow.
When a task needs something that you have no tool for, describe it to discover_skills. Read the best result with get_skill.
If get_skill gave you the text of a SKILL.md, follow it. Otherwise call the skill with invoke_skill.`

// uncached disables caching, because what a caller sees depends on its token and changes with any publish.
var uncached = mcp.Cacheable{CacheScope: "private"}

// Options holds the services, and the server's own settings.
type Options struct {
	front.Services
	Logger *slog.Logger
	// PublicURL is the name under which a proxy serves the hub, or empty.
	PublicURL string
}

type server struct {
	Options
	oauth *protectedResources
}

// Mount returns the routes /mcp and /mcp/{namespace}/{name}.
func Mount(options Options) front.Mount {
	s := &server{options, resourcesOf(options.Services)}
	info := &mcp.Implementation{Name: "skillshub", Title: "Skills Hub", Version: version()}
	generic, typed := s.newProtocol(info), s.newProtocol(info)
	direct := directCalls{tools: s.addTools(generic), typedTool: s.typedTool, middleware: s.handleErrors, serverInfo: info}
	generic.AddReceivingMiddleware(s.handleErrors)
	typed.AddReceivingMiddleware(s.handleErrors, s.describeToolset)
	genericTransport := s.newTransport(generic, direct)
	direct.tools = nil
	typedTransport := s.newTransport(typed, direct)

	serve := func(w http.ResponseWriter, r *http.Request, caller access.Caller) error {
		switch set, err := s.openToolset(w, r, caller); {
		case err != nil:
			return err
		case set == nil:
			return genericTransport.serve(w, r, caller)
		case set.Search:
			return genericTransport.serve(w, r, caller.Within(set))
		default:
			return typedTransport.serve(w, r, caller.Within(set))
		}
	}
	mount := front.Mount{Patterns: []string{"/mcp", toolsetPattern}, Serve: serve, WriteError: writeError}
	if s.oauth != nil {
		mount.Challenge = s.oauth.challenge
	}
	return mount
}

// newProtocol returns a server that serves packages and calls skills by their tool names, but lists no tools yet.
func (s *server) newProtocol(info *mcp.Implementation) *mcp.Server {
	// By default the SDK advertises change notifications, which need a session. The hub has no prompts, but
	// the SDK answers prompt requests, so the capability must be declared.
	capabilities := &mcp.ServerCapabilities{
		Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}, Prompts: &mcp.PromptCapabilities{},
	}
	capabilities.AddExtension(skillsExtension, nil)
	protocol := mcp.NewServer(info, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: capabilities,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = uncached },
	})
	s.addSkills(protocol)
	s.addResources(protocol)
	protocol.AddReceivingMiddleware(s.serveTypedTools)
	return protocol
}

func version() (built string) {
	if build, ok := debug.ReadBuildInfo(); ok {
		built = build.Main.Version
	}
	return cmp.Or(built, "(devel)")
}

// handleErrors converts every method's errors to JSON-RPC errors. It also recovers panics, which would end
// the process because the SDK runs handlers on its own goroutines.
func (s *server) handleErrors(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
			if err != nil {
				result, err = nil, s.protocolError(ctx, err)
			}
		}()
		return next(ctx, method, request)
	}
}
