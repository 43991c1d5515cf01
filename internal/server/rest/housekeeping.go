package rest

func (s *Server) rekey(c *call) (any, error) { return s.Vault.Rekey(c.ctx, c.caller) }

func (s *Server) pruneVectors(c *call) (any, error) {
	var dryRun bool
	if err := c.readQuery(param{"dry_run", &dryRun}); err != nil {
		return nil, err
	}
	return s.Vectors.Prune(c.ctx, c.caller, dryRun)
}
