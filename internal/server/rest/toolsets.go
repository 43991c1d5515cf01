package rest

import (
	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/service/toolset"
)

func (s *Server) putToolset(c *call, settings api.ToolsetSettings) (any, error) {
	saved, err := s.Toolsets.Put(c.ctx, c.caller, c.skill(), settings, c.condition())
	return tagged(c, toolset.ETag, saved, err)
}

func (s *Server) getToolset(c *call) (any, error) {
	found, err := s.Toolsets.Get(c.ctx, c.caller, c.skill())
	return tagged(c, toolset.ETag, found, err)
}

func (s *Server) deleteToolset(c *call) (any, error) {
	return nil, s.Toolsets.Delete(c.ctx, c.caller, c.skill(), c.condition())
}

// listToolsets serves two routes, one of which names no namespace.
func (s *Server) listToolsets(c *call, request page.Request) (any, error) {
	return s.Toolsets.List(c.caller, c.pathParam("namespace"), request)
}

func (s *Server) listTools(c *call) (any, error) {
	var query toolset.ToolQuery
	if err := c.readQuery(paging(&query.Request, param{"format", &query.Format})...); err != nil {
		return nil, err
	}
	return s.Toolsets.Tools(c.ctx, c.caller, c.skill(), query)
}

func (s *Server) getTool(c *call) (any, error) {
	entry, err := s.Catalog.FindTool(c.caller, c.pathParam("tool_name"))
	if err != nil {
		return nil, err
	}
	return s.Browse.Get(c.caller, entry.ID)
}
