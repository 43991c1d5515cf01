package rest

import (
	"net/http"

	"skillshub/api"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/catalog"
)

func (s *Server) publish(c *call) (any, error) {
	var options api.PublishOptions
	var execute executeFlag
	err := c.readQuery(param{"endpoint", &options.Endpoint}, param{"dry_run", &options.DryRun}, param{"promote", &options.Promote},
		param{"smoke", &execute}, param{"canary", &options.Canary},
		param{"namespace", &options.Namespace}, param{"name", &options.Name}, param{"version", &options.Version})
	if err != nil {
		return nil, err
	}
	if execute {
		options.Smoke = api.SmokeExecute
	}
	if options.Signature, err = c.signature(); err != nil {
		return nil, err
	}
	what, limit, publish := "manifest", int64(manifest.MaxBytes), s.Registry.Publish
	if bundle.IsArchive(c.peek()) {
		what, limit, publish = "package", bundle.MaxPacked, s.Registry.PublishArchive
	}
	source, err := c.body(what, limit)
	if err == nil && what == "manifest" {
		err = c.ReserveDecoding(limits.YAMLFactor * limits.DecodeCost(source))
	}
	if err != nil {
		return nil, err
	}
	published, err := publish(c.ctx, c.caller, source, options)
	if published.Created {
		c.status = http.StatusCreated
		c.w.Header().Set("Location", s.prefix+"/v1/skills/"+published.Namespace+"/"+published.Name+"/versions/"+published.Version)
	}
	return published, err
}

func (s *Server) listSkills(c *call) (any, error) {
	var filter catalog.Filter
	var request page.Request
	err := c.readQuery(paging(&request, param{"namespace", &filter.Namespace}, param{"state", &filter.State},
		param{"tag", &filter.Tags}, param{"kind", &filter.Kind})...)
	if err != nil {
		return nil, err
	}
	return s.Browse.List(c.caller, filter, request)
}

func (s *Server) getSkill(c *call) (any, error) {
	return s.Browse.Get(c.caller, c.skill())
}

func (s *Server) deleteSkill(c *call) (any, error) {
	var purge, dryRun bool
	if err := c.readQuery(param{"purge", &purge}, param{"dry_run", &dryRun}); err != nil {
		return nil, err
	}
	if purge && dryRun {
		return nil, api.Refuse(api.CodeMalformed,
			api.Faultf("/dry_run", "not_allowed", "a purge has no dry run: leave out purge, since it affects the same as retiring"))
	} else if purge {
		return nil, s.Registry.Purge(c.ctx, c.caller, c.skill())
	}
	return s.Registry.SetState(c.ctx, c.caller, c.skill(), api.StateChange{State: api.StateRetired, DryRun: dryRun}, false)
}

func (s *Server) setState(c *call) (any, error) {
	var change api.StateChange
	var execute executeFlag
	var dryRun bool
	if err := c.decode(&change, param{"smoke", &execute}, param{"dry_run", &dryRun}); err != nil {
		return nil, err
	}
	change.DryRun = change.DryRun || dryRun
	return s.Registry.SetState(c.ctx, c.caller, c.skill(), change, bool(execute))
}

func (s *Server) resolve(c *call) (any, error) {
	wanted, err := c.versionRange("range")
	if err != nil {
		return nil, err
	}
	return s.Downloads.Resolve(c.caller, c.skill(), wanted)
}

// versionRange reads a route's only URL parameter.
func (c *call) versionRange(name string) (skill.Range, error) {
	var text string
	if err := c.readQuery(param{name, &text}); err != nil {
		return skill.Range{}, err
	}
	wanted, err := skill.ParseRange(text)
	if err != nil {
		return wanted, api.Refuse(api.CodeMalformed, api.Faultf("/"+name, "invalid_range", "%v", err))
	}
	return wanted, nil
}

func (s *Server) listDependents(c *call, request page.Request) (any, error) {
	return s.Browse.Dependents(c.caller, c.skill(), request)
}
