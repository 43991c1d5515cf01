package rest

import "skillshub/api"

func (s *Server) discoverByURL(c *call) (any, error) {
	var r api.DiscoverRequest
	err := c.params(
		param{"q", &r.Query}, param{"limit", &r.Limit}, param{"mode", &r.Mode},
		param{"namespace", &r.Namespace}, param{"tag", &r.Tags}, param{"category", &r.Category},
		param{"capability", &r.Capability}, param{"kind", (*string)(&r.Kind)}, param{"level", &r.Level},
		param{"state", (*string)(&r.State)}, param{"permissions", &r.Permissions},
		param{"min_success_rate", &r.MinSuccessRate}, param{"max_p95_ms", &r.MaxP95MS}, param{"min_score", &r.MinScore},
		param{"signed", &r.Signed}, param{"include", &r.Include}, param{"explain", &r.Explain}, param{"format", &r.Format},
	)
	if err != nil {
		return nil, err
	}
	return s.Catalog.Discover(c.ctx, c.caller, r)
}

func (s *Server) discoverByBody(c *call) (any, error) {
	var request api.DiscoverRequest
	if err := c.decodeOptional(&request); err != nil {
		return nil, err
	}
	return s.Catalog.Discover(c.ctx, c.caller, request)
}
