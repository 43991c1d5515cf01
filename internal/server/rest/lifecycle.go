package rest

import (
	"net/http"

	"skillshub/api"
)

func (s *Server) reportUsage(c *call, report api.UsageReport) (any, error) {
	c.status = http.StatusAccepted
	return s.Lifecycle.Report(c.ctx, c.caller, report)
}

func (s *Server) sweep(c *call) (any, error) {
	var request api.SweepRequest
	if err := c.decodeOptional(&request); err != nil {
		return nil, err
	}
	return s.Lifecycle.Sweep(c.ctx, c.caller, request)
}
