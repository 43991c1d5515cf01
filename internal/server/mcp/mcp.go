// Package mcp serves the Model Context Protocol, at /mcp.
//
// It is stateless: each POST carries its own token, and any replica answers it with one
// JSON reply. Four fixed tools find, describe and call all the skills. Packages' exported copies are also
// served as resources and through the skills extension.
//
// The services decide what a caller may see and do. A tool's error is a result with isError, so that the
// model can read how to correct its call.
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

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

type server struct{ Options }

// Mount returns the route /mcp.
func Mount(options Options) front.Mount {
	s := &server{options}
	// By default the SDK advertises change notifications, which need a session. The hub has no prompts, but
	// the SDK answers prompt requests, so the capability must be declared.
	capabilities := &mcp.ServerCapabilities{
		Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}, Prompts: &mcp.PromptCapabilities{},
	}
	capabilities.AddExtension(skillsExtension, nil)
	info := &mcp.Implementation{Name: "skillshub", Title: "Skills Hub", Version: version()}
	protocol := mcp.NewServer(info, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: capabilities,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = uncached },
	})
	direct := directCalls{tools: s.addTools(protocol), middleware: s.handleErrors, serverInfo: info}
	s.addSkills(protocol)
	s.addResources(protocol)
	protocol.AddReceivingMiddleware(s.handleErrors)
	serve := newTransport(protocol, direct, options.PublicURL, options.Logger).serve
	return front.Mount{Patterns: []string{"/mcp"}, Serve: serve, WriteError: writeError}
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
