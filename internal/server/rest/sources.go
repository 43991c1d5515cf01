package rest

import (
	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/format/jsonyaml"
)

// maxSourceBody has room for the largest document with the escapes that a JSON string adds, and for the overrides.
const maxSourceBody = api.MaxDocumentBytes * 3 / 2

func (s *Server) putSource(c *call) (any, error) {
	var dryRun bool
	if err := c.readQuery(param{"dry_run", &dryRun}); err != nil {
		return nil, err
	}
	body, err := c.body("source", maxSourceBody)
	if err != nil {
		return nil, err
	}
	var settings api.SourceSettings
	if err := jsonyaml.Decode(body, &settings); err != nil {
		return nil, err
	}
	return s.Sources.Put(c.ctx, c.caller, c.skill(), settings, dryRun)
}

func (s *Server) syncSource(c *call) (any, error) {
	var dryRun bool
	if err := c.readQuery(param{"dry_run", &dryRun}); err != nil {
		return nil, err
	}
	return s.Sources.Sync(c.ctx, c.caller, c.skill(), dryRun)
}

func (s *Server) getSource(c *call) (any, error) { return s.Sources.Get(c.ctx, c.caller, c.skill()) }

func (s *Server) deleteSource(c *call) (any, error) {
	return nil, s.Sources.Delete(c.ctx, c.caller, c.skill())
}

func (s *Server) listSources(c *call, request page.Request) (any, error) {
	return s.Sources.List(c.ctx, c.caller, c.pathParam("namespace"), request)
}
