package rest

import "skillshub/internal/domain/page"

func (s *Server) forgetLearned(c *call) (any, error) {
	return nil, s.Learning.Forget(c.ctx, c.caller, c.skill())
}

func (s *Server) listUnmetSearches(c *call, request page.Request) (any, error) {
	return s.Learning.Unmet(c.ctx, c.caller, request)
}

func (s *Server) eraseSearches(c *call) (any, error) {
	var of *string
	if err := c.readQuery(param{"caller", &of}); err != nil {
		return nil, err
	}
	return nil, s.Learning.EraseSearches(c.ctx, c.caller, of)
}
