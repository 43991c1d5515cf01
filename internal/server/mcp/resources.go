package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/skillfile"
	"skillshub/internal/service/downloads"
)

const markdown = "text/markdown"

func (s *server) addResources(protocol *mcp.Server) {
	protocol.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: scheme + "{namespace}/{name}/{+path}", Name: "skill-file",
		Description: "A file of a packaged skill, such as its SKILL.md.",
	}, s.readResource)

	// The SDK lists only resources that were added to it, the same for every caller.
	protocol.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if list, ok := request.(*mcp.ListResourcesRequest); ok {
				return s.listResources(ctx, list.Params)
			}
			return next(ctx, method, request)
		}
	})
}

// listResources offers each SKILL.md to hosts that lack the skills extension.
func (s *server) listResources(ctx context.Context, params *mcp.ListResourcesParams) (*mcp.ListResourcesResult, error) {
	if params == nil {
		params = &mcp.ListResourcesParams{}
	}
	items, next, err := s.packages(ctx, params.Cursor)
	result := &mcp.ListResourcesResult{Cacheable: uncached, Resources: []*mcp.Resource{}, NextCursor: next}
	for _, item := range items {
		result.Resources = append(result.Resources, &mcp.Resource{
			URI: packageURIOf(item).uri(skillMD), Name: item.Export.Name, Description: item.Export.Description, MIMEType: markdown,
		})
	}
	return result, err
}

func (s *server) readResource(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	item, _, file, err := s.locate(ctx, request.Params.URI)
	if err != nil {
		return nil, err
	}
	data, err := s.read(ctx, item, file)
	if err != nil {
		return nil, err
	}
	contents := &mcp.ResourceContents{MIMEType: "text/plain"}
	switch {
	case len(data) == 0:
		contents.Blob = []byte{} // the SDK would leave an empty text out
	case !isText(data):
		contents.MIMEType, contents.Blob = http.DetectContentType(data), data
	case strings.HasSuffix(file.Path, ".md"):
		contents.MIMEType, contents.Text = markdown, string(data)
	default:
		contents.Text = string(data)
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}

// locate finds the file that a URI names. A hidden skill gets the same error as a missing one.
func (s *server) locate(ctx context.Context, uri string) (*downloads.Item, packageURI, api.File, error) {
	at, path, ok := parseURI(uri)
	if !ok {
		return nil, at, api.File{}, notFound(uri)
	}
	item, err := s.Downloads.Item(ctx, callerOf(ctx), s.skillAt(at), at.version)
	if api.CodeOf(err) == api.CodeNotFound {
		return nil, at, api.File{}, notFound(uri)
	} else if err != nil {
		return nil, at, api.File{}, err
	}
	file, found := exportedFile(item, path)
	if !found || item.Export.Name != at.name {
		return nil, at, file, notFound(uri)
	}
	return item, at, file, nil
}

// skillAt maps an exported name back to the skill. Most exported names fold to the skill's own name. The
// others end in a hash, and need a scan of the namespace.
func (s *server) skillAt(at packageURI) skill.ID {
	id := skill.ID{Namespace: at.namespace, Name: at.name}
	if skillfile.ExportName(at.name) == at.name {
		return id
	}
	for _, entry := range s.Catalog.EntriesIn(at.namespace) {
		if skillfile.ExportName(entry.Name) == at.name {
			return entry.ID
		}
	}
	return id
}

// notFound replaces the SDK's error, whose data is invalid JSON for some URIs.
func notFound(uri string) error {
	data, _ := json.Marshal(map[string]string{"uri": uri})
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "Resource not found", Data: data}
}

func exportedFile(item *downloads.Item, path string) (api.File, bool) {
	i := slices.IndexFunc(item.Export.Files, func(file api.File) bool { return file.Path == path })
	if i < 0 {
		return api.File{}, false
	}
	return item.Export.Files[i], true
}

// read returns a file's content. Reading a SKILL.md counts as use of the skill.
func (s *server) read(ctx context.Context, item *downloads.Item, file api.File) ([]byte, error) {
	data, err := s.Downloads.Read(ctx, file)
	if err == nil && file.Path == skillMD {
		s.Downloads.Used(callerOf(ctx), item.Entry, item.Release.Version.String())
	}
	return data, err
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }
