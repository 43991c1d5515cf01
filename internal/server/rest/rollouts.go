package rest

import (
	"skillshub/api"
	"skillshub/internal/domain/page"
)

func (s *Server) setRollout(c *call) (any, error) {
	var change api.RolloutChange
	if err := c.decode(&change); err != nil {
		return nil, err
	}
	return s.Registry.SetRollout(c.ctx, c.caller, c.skill(), change)
}

func (s *Server) abortRollout(c *call) (any, error) {
	if err := c.params(); err != nil {
		return nil, err
	}
	return s.Registry.AbortRollout(c.ctx, c.caller, c.skill())
}

func (s *Server) listBindings(c *call) (any, error) {
	var request page.Request
	if err := c.params(paging(&request)...); err != nil {
		return nil, err
	}
	return s.Registry.Bindings(c.caller, request)
}

func (s *Server) bind(c *call) (any, error) {
	var binding api.Binding
	if err := c.decode(&binding); err != nil {
		return nil, err
	}
	return s.Registry.Bind(c.ctx, c.caller, c.param("name"), binding)
}

func (s *Server) unbind(c *call) (any, error) {
	if err := c.params(); err != nil {
		return nil, err
	}
	return nil, s.Registry.Unbind(c.ctx, c.caller, c.param("name"))
}
