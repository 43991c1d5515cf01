package rest

import (
	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/gateway"
)

func (s *Server) putHook(c *call) (any, error) {
	var spec api.Hook
	if err := c.decode(&spec); err != nil {
		return nil, err
	}
	return s.Hooks.Put(c.ctx, c.caller, c.param("name"), spec)
}

func (s *Server) getHook(c *call) (any, error) {
	if err := c.params(); err != nil {
		return nil, err
	}
	return s.Hooks.Get(c.caller, c.param("name"))
}

func (s *Server) deleteHook(c *call) (any, error) {
	if err := c.params(); err != nil {
		return nil, err
	}
	return nil, s.Hooks.Delete(c.ctx, c.caller, c.param("name"))
}

func (s *Server) listHooks(c *call) (any, error) {
	var request page.Request
	if err := c.params(paging(&request)...); err != nil {
		return nil, err
	}
	return s.Hooks.List(c.caller, request)
}

func (s *Server) postEvent(c *call) (any, error) {
	if err := c.params(); err != nil {
		return nil, err
	}
	var request api.EventRequest
	body, err := c.body("event", gateway.MaxRequestBytes)
	if err == nil && len(body) > 0 {
		err = jsonyaml.Decode(body, &request)
	}
	if err != nil {
		return nil, err
	}
	return s.Hooks.RunAgentEvent(c.ctx, c.caller, c.param("event"), request)
}

func (s *Server) listApprovals(c *call) (any, error) {
	var state string
	var request page.Request
	if err := c.params(paging(&request, param{"state", &state})...); err != nil {
		return nil, err
	}
	return s.Approvals.List(c.ctx, c.caller, state, request)
}

func (s *Server) getApproval(c *call) (any, error) {
	if err := c.params(); err != nil {
		return nil, err
	}
	return s.Approvals.Get(c.ctx, c.caller, c.param("id"))
}

func (s *Server) decide(c *call) (any, error) {
	var decision api.Decision
	if err := c.decode(&decision); err != nil {
		return nil, err
	}
	return s.Approvals.Decide(c.ctx, c.caller, c.param("id"), decision)
}
