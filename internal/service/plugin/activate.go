package plugin

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Activate checks a staged version again, and switches to it atomically.
// execute allows smoke tests that could have side effects.
func (s *Service) Activate(ctx context.Context, caller access.Caller, id skill.ID, wanted api.Activation, execute bool) (active api.Plugin, err error) {
	defer s.count("activate", &err)
	known, err := s.find(ctx, caller, api.ScopeAdmin, id)
	if err != nil {
		return active, err
	}
	if _, err := reachOf(caller, known, wanted.Namespaces); err != nil {
		return active, err
	}
	staged, err := checkActivatable(ctx, s.Store.Reader, known.ID, wanted)
	if err != nil {
		return active, err
	}

	ctx, release := context.WithCancel(ctx)
	defer release()
	c, err := s.open(ctx, caller, known.Namespace, func() ([]byte, error) { return s.Store.PluginArchive(ctx, id, wanted.Version) }, execute)
	if err != nil {
		return active, err
	}
	if err := c.sign([]byte(staged.SignatureFile)); err != nil {
		return active, err
	}
	if err := checkDependents(caller, c.plugins, c.ID, c.Version); err != nil {
		return active, err
	}
	c.skills.Accepted = true
	if err := s.check(ctx, c); err != nil {
		return active, err
	}
	err = s.change(ctx, func(ctx context.Context, tx *postgres.Tx, plugins map[string]*postgres.Plugin) (err error) {
		if err := s.switchTo(ctx, tx, c, plugins, wanted); err != nil {
			return err
		}
		active, err = describe(ctx, tx.Reader, caller, plugins[id.Key()])
		return err
	})
	return active, err
}

// checkActivatable refuses a version that is not staged, or whose findings nobody has accepted.
func checkActivatable(ctx context.Context, db postgres.Reader, id skill.ID, wanted api.Activation) (*postgres.PluginVersion, error) {
	if _, err := skill.ParseVersion(wanted.Version); err != nil {
		return nil, api.Refuse(api.CodeInvalidRequest, api.Faultf("/version", "invalid_version", "%v", err))
	}
	staged, err := db.PluginVersion(ctx, id, wanted.Version)
	if err != nil {
		return nil, err
	} else if staged == nil || staged.Removed {
		return nil, api.Problemf(api.CodeNotFound,
			"%s@%s is not staged: stage it first, or give one of the plugin's versions", id, wanted.Version)
	}
	var faults []api.Fault
	for _, finding := range staged.Findings {
		if finding.Severity == api.SeveritySevere && !staged.Accepted && !wanted.AcceptFindings {
			faults = append(faults, api.Fault{Code: "severe_finding", File: finding.File, Line: finding.Line,
				Message: finding.Message + "; or read the file, and activate with accept_findings"})
		}
	}
	return staged, api.Refuse(api.CodeInvalidPlugin, faults...)
}

// switchTo repeats every check that a concurrent write could have invalidated, and makes the switch.
func (s *Service) switchTo(ctx context.Context, tx *postgres.Tx, c *candidate, plugins map[string]*postgres.Plugin, wanted api.Activation) (err error) {
	if _, err := checkActivatable(ctx, tx.Reader, c.ID, wanted); err != nil {
		return err
	}
	if err := s.checkSignatureRule(ctx, tx.Reader, c); err != nil {
		return err
	}
	plugin := plugins[c.ID.Key()]
	if plugin.Reach, err = reachOf(c.caller, plugin, wanted.Namespaces); err != nil {
		return err
	}
	if err := checkDependents(c.caller, plugins, c.ID, c.Version); err != nil {
		return err
	}
	if err := api.Refuse(api.CodeInvalidPlugin, s.checkReferences(c, plugins)...); err != nil {
		return err
	}

	if err := s.replaceHooks(ctx, tx, c.caller, c.ID, confine(c.hooks(), plugin.Reach)); err != nil {
		return err
	}
	if err := s.Registry.Provide(ctx, tx, c.skills); err != nil {
		return err
	}
	if err := s.Schedules.ReplaceJobs(ctx, tx, c.caller, c.reference(), c.jobs()); err != nil {
		return err
	}
	if err := tx.AcceptPluginVersion(ctx, c.ID, c.Version); err != nil {
		return err
	}
	detail := map[string]any{"from": plugin.Active, "digest": c.digest, "accept_findings": wanted.AcceptFindings, "widened": len(plugin.Reach) > 1}
	setActive(plugin, c.Version, c.Requires)
	if err := tx.SavePlugin(ctx, plugin); err != nil {
		return err
	}
	return s.audit(ctx, tx, c.caller, "activate", c.ID, c.Version, detail)
}

// setActive makes a version, or "" for none, the active one, and remembers the previous one for a rollback.
func setActive(plugin *postgres.Plugin, version string, requires map[string]string) {
	if plugin.Active != "" && plugin.Active != version {
		plugin.Previous = plugin.Active
	} else if plugin.Previous == version {
		plugin.Previous = ""
	}
	plugin.Active, plugin.Requires = version, requires
}

// Deactivate switches a plugin off. Its versions stay staged, and its skills' names stay reserved.
func (s *Service) Deactivate(ctx context.Context, caller access.Caller, id skill.ID) (inactive api.Plugin, err error) {
	defer s.count("deactivate", &err)
	save := func(ctx context.Context, tx *postgres.Tx, plugin *postgres.Plugin) (err error) {
		setActive(plugin, "", nil)
		if err := tx.SavePlugin(ctx, plugin); err != nil {
			return err
		}
		inactive, err = describe(ctx, tx.Reader, caller, plugin)
		return err
	}
	err = s.withdraw(ctx, caller, id, withdrawal{action: "deactivate", claim: skill.Reserved, finish: save})
	return inactive, err
}

// Remove deactivates a plugin and deletes it. Its version numbers cannot be used again.
func (s *Service) Remove(ctx context.Context, caller access.Caller, id skill.ID) (err error) {
	defer s.count("remove", &err)
	remove := func(ctx context.Context, tx *postgres.Tx, plugin *postgres.Plugin) error {
		return tx.RemovePlugin(ctx, plugin.ID, s.Now())
	}
	return s.withdraw(ctx, caller, id, withdrawal{action: "remove", finish: remove})
}

// withdrawal is what differs between deactivating a plugin and removing it.
type withdrawal struct {
	action string
	// claim is what the plugin keeps of its skills' names.
	claim  skill.Claim
	finish func(context.Context, *postgres.Tx, *postgres.Plugin) error
}

func (s *Service) withdraw(ctx context.Context, caller access.Caller, id skill.ID, how withdrawal) error {
	if err := caller.RequireIn(api.ScopeAdmin, id.Namespace); err != nil {
		return err
	}
	return s.change(ctx, func(ctx context.Context, tx *postgres.Tx, plugins map[string]*postgres.Plugin) error {
		plugin := plugins[id.Key()]
		if plugin == nil {
			return missing(id)
		}
		if _, err := reachOf(caller, plugin, nil); err != nil {
			return err
		}
		if err := checkDependents(caller, plugins, plugin.ID, ""); err != nil {
			return err
		}
		reason := "its plugin, " + plugin.String() + ", was " + how.action + "d"
		if err := s.Registry.Withdraw(ctx, tx, caller, plugin.ID, how.claim, reason); err != nil {
			return err
		}
		if err := s.replaceHooks(ctx, tx, caller, plugin.ID, nil); err != nil {
			return err
		}
		if err := s.Schedules.ReplaceJobs(ctx, tx, caller, plugin.String()+"@"+plugin.Active, nil); err != nil {
			return err
		}
		if err := s.audit(ctx, tx, caller, how.action, plugin.ID, plugin.Active, map[string]any{}); err != nil {
			return err
		}
		return how.finish(ctx, tx, plugin)
	})
}
