package rest

import (
	"net/http"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/format/bundle"
)

func (s *Server) stagePlugin(c *call) (any, error) {
	var options api.PublishOptions
	var execute executeFlag
	if err := c.readQuery(param{"namespace", &options.Namespace}, param{"dry_run", &options.DryRun}, param{"smoke", &execute}); err != nil {
		return nil, err
	}
	if execute {
		options.Smoke = api.SmokeExecute
	}
	archive, err := c.body("plugin", bundle.MaxPacked)
	if err != nil {
		return nil, err
	}
	if options.Signature, err = c.signature(); err != nil {
		return nil, err
	}
	staged, err := s.Plugins.Stage(c.ctx, c.caller, archive, options)
	if err == nil && staged.Created {
		c.status = http.StatusCreated
		c.w.Header().Set("Location", s.prefix+"/v1/plugins/"+staged.Namespace+"/"+staged.Name)
	}
	return staged, err
}

func (s *Server) listPlugins(c *call, request page.Request) (any, error) {
	return s.Plugins.List(c.ctx, c.caller, request)
}

func (s *Server) getPlugin(c *call) (any, error) {
	return s.Plugins.Get(c.ctx, c.caller, c.skill())
}

func (s *Server) activatePlugin(c *call) (any, error) {
	var wanted api.Activation
	var execute executeFlag
	if err := c.decode(&wanted, param{"smoke", &execute}); err != nil {
		return nil, err
	}
	return s.Plugins.Activate(c.ctx, c.caller, c.skill(), wanted, bool(execute))
}

func (s *Server) deactivatePlugin(c *call) (any, error) {
	return s.Plugins.Deactivate(c.ctx, c.caller, c.skill())
}

func (s *Server) removePlugin(c *call) (any, error) {
	return nil, s.Plugins.Remove(c.ctx, c.caller, c.skill())
}
