package rest

import (
	"encoding/json"

	"skillshub/api"
	"skillshub/internal/domain/page"
)

func (s *Server) listVersions(c *call, request page.Request) (any, error) {
	return s.Browse.Versions(c.caller, c.skill(), request)
}

func (s *Server) getVersion(c *call) (any, error) {
	return s.Browse.Version(c.ctx, c.caller, c.skill(), c.pathParam("version"))
}

func (s *Server) getManifest(c *call) (any, error) {
	content, err := s.Browse.Source(c.ctx, c.caller, c.skill(), c.pathParam("version"))
	reply := raw{"application/json", content.Source}
	if content.Package != nil {
		reply.contentType = "text/plain; charset=utf-8"
	} else if !json.Valid(content.Source) {
		// That includes JSON with a byte-order mark or in UTF-16, which only YAML allows.
		reply.contentType = "application/yaml"
	}
	return reply, err
}

func (s *Server) yank(c *call) (any, error) {
	var dryRun bool
	if err := c.readQuery(param{"dry_run", &dryRun}); err != nil {
		return nil, err
	}
	if dryRun {
		return s.Registry.PreviewYank(c.ctx, c.caller, c.skill(), c.pathParam("version"))
	}
	return s.Registry.Yank(c.ctx, c.caller, c.skill(), c.pathParam("version"), true)
}

func (s *Server) unyank(c *call) (any, error) {
	return s.Registry.Yank(c.ctx, c.caller, c.skill(), c.pathParam("version"), false)
}

func (s *Server) trust(c *call, trust api.Trust) (any, error) {
	return s.Registry.Trust(c.ctx, c.caller, c.skill(), c.pathParam("version"), trust)
}

func (s *Server) move(c *call) (any, error) {
	var change api.EndpointChange
	var execute executeFlag
	if err := c.decode(&change, param{"smoke", &execute}); err != nil {
		return nil, err
	}
	return s.Registry.Move(c.ctx, c.caller, c.skill(), c.pathParam("version"), change.URL, bool(execute))
}
