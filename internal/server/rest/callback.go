package rest

import (
	"skillshub/api"
	"skillshub/internal/service/gateway"
)

// callback has its signature in the query, which the request log leaves out.
func (s *Server) callback(c *call) (any, error) {
	var signature string
	if err := c.readQuery(param{"signature", &signature}); err != nil {
		return nil, err
	}
	if signature == "" && !c.caller.Authenticated() {
		return nil, api.Problemf(api.CodeUnauthorized, "the URL has no signature: use the whole one from the header %s", api.HeaderCallback)
	}
	readBody := func() ([]byte, error) { return c.body("envelope", gateway.MaxRequestBytes) }
	return nil, s.Gateway.Callback(c.ctx, c.pathParam("id"), signature, readBody)
}
