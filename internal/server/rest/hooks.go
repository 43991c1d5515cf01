package rest

import (
	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/hook"
)

func (s *Server) putHook(c *call, spec api.Hook) (any, error) {
	saved, err := s.Hooks.Put(c.ctx, c.caller, c.pathParam("name"), spec, c.condition())
	return tagged(c, hook.ETag, saved, err)
}

func (s *Server) getHook(c *call) (any, error) {
	found, err := s.Hooks.Get(c.ctx, c.caller, c.pathParam("name"))
	return tagged(c, hook.ETag, found, err)
}

func (s *Server) deleteHook(c *call) (any, error) {
	return nil, s.Hooks.Delete(c.ctx, c.caller, c.pathParam("name"), c.condition())
}

func (s *Server) listHooks(c *call, request page.Request) (any, error) {
	return s.Hooks.List(c.ctx, c.caller, request)
}

func (s *Server) postEvent(c *call) (any, error) {
	var request api.EventRequest
	body, err := c.jsonBody("event", gateway.MaxRequestBytes)
	if err == nil && len(body) > 0 {
		err = jsonyaml.Decode(body, &request)
	}
	if err != nil {
		return nil, err
	}
	return s.Hooks.RunAgentEvent(c.ctx, c.caller, c.pathParam("event"), request)
}

func (s *Server) listApprovals(c *call) (any, error) {
	var state string
	var request page.Request
	if err := c.readQuery(paging(&request, param{"state", &state})...); err != nil {
		return nil, err
	}
	return s.Approvals.List(c.ctx, c.caller, state, request)
}

func (s *Server) getApproval(c *call) (any, error) {
	return s.Approvals.Get(c.ctx, c.caller, c.pathParam("id"))
}

func (s *Server) decide(c *call, decision api.Decision) (any, error) {
	return s.Approvals.Decide(c.ctx, c.caller, c.pathParam("id"), decision)
}
