package rest

import (
	"skillshub/api"
	"skillshub/internal/domain/page"
)

func (s *Server) setRollout(c *call, change api.RolloutChange) (any, error) {
	return s.Registry.SetRollout(c.ctx, c.caller, c.skill(), change)
}

func (s *Server) abortRollout(c *call) (any, error) {
	return s.Registry.AbortRollout(c.ctx, c.caller, c.skill())
}

func (s *Server) listBindings(c *call, request page.Request) (any, error) {
	return s.Registry.Bindings(c.caller, request)
}

func (s *Server) bind(c *call, binding api.Binding) (any, error) {
	return s.Registry.Bind(c.ctx, c.caller, c.pathParam("name"), binding)
}

func (s *Server) unbind(c *call) (any, error) {
	return nil, s.Registry.Unbind(c.ctx, c.caller, c.pathParam("name"))
}
