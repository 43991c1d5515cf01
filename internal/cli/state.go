package cli

import (
	"cmp"
	"context"
	"fmt"

	"skillshub/api"
)

// withdrawal is what deprecate and retire share.
type withdrawal struct {
	wholeSkill
	Reason    string `env:"-" help:"Why, in words that its callers will read."`
	Successor string `env:"-" placeholder:"NAMESPACE/NAME" help:"The skill to use instead."`
	DryRun    bool   `env:"-" help:"Only name who would be affected."`
	confirmFlags
}

type deprecateCommand struct{ withdrawal }

func (c *deprecateCommand) Run(ctx context.Context, out *Output) error {
	return c.withdraw(ctx, out, api.StateDeprecated, "deprecate", "Deprecated %s. Its calls still work, and carry a warning.")
}

type retireCommand struct{ withdrawal }

func (c *retireCommand) Run(ctx context.Context, out *Output) error {
	return c.withdraw(ctx, out, api.StateRetired, "retire", "Retired %s. Its calls are refused until 'skillshub restore'.")
}

func (c *withdrawal) withdraw(ctx context.Context, out *Output, to api.State, verb, report string) error {
	hub, err := c.open(ctx, out)
	if err != nil {
		return err
	}
	change := api.StateChange{State: to, Reason: c.Reason, Successor: c.Successor, DryRun: true}
	preview, err := hub.SetState(ctx, c.Skill.namespace, c.Skill.name, change)
	if err != nil {
		return err
	}
	if preview.State == api.StateRetired && to == api.StateDeprecated {
		return fmt.Errorf("%s is retired: to put it back in service, run 'skillshub restore' first", c.Skill.id())
	}
	if preview.State == to && c.Reason == "" && c.Successor == "" {
		return out.finish(preview, nil, func() { out.line("%s is %s already.", c.Skill.id(), to) })
	}
	// The API replaces the reason and the successor together, so one alone would erase the other.
	if c.Reason != "" {
		change.Successor = cmp.Or(change.Successor, preview.Successor)
	} else if c.Successor != "" && (preview.State == api.StateDeprecated || preview.State == api.StateRetired) {
		change.Reason = preview.StateReason
	}
	anyAffected := out.nameAffected(preview.Affected)
	if c.DryRun {
		return out.finish(preview, nil, func() { out.line("Nothing was changed.") })
	}
	if anyAffected {
		if err := c.confirm(ctx, out, verb+" "+c.Skill.id()); err != nil {
			return err
		}
	}
	// The question may have stood for long.
	change.DryRun, change.IfState = false, preview.State
	changed, err := hub.SetState(ctx, c.Skill.namespace, c.Skill.name, change)
	return out.finish(changed, err, func() { out.line(report, c.Skill.id()) })
}

// nameAffected lists the affected on stderr, and reports whether there are any.
func (o *Output) nameAffected(affected *api.Affected) bool {
	lines := affected.Lines()
	if len(lines) > 0 {
		o.note("This affects:")
	} else if affected != nil && !o.json {
		o.note("Nothing that the hub knows of is affected.")
	}
	for _, line := range lines {
		o.note("  %s", line)
	}
	return len(lines) > 0
}

type restoreCommand struct {
	wholeSkill
	Smoke *string `env:"-" enum:"execute" placeholder:"execute" help:"Allow a real call as its test, if it has no harmless one."`
}

func (c *restoreCommand) Run(ctx context.Context, out *Output) error {
	hub, err := c.open(ctx, out)
	if err != nil {
		return err
	}
	var smoke string
	if c.Smoke != nil {
		smoke = *c.Smoke
	}
	restored, err := hub.Restore(ctx, c.Skill.namespace, c.Skill.name, smoke)
	return out.finish(restored, err, func() { out.line("%s is in service. It is %s.", c.Skill.id(), restored.State) })
}

type pinCommand struct {
	wholeSkill
	Undo bool `env:"-" help:"Let the sweeper judge it again."`
}

func (c *pinCommand) Run(ctx context.Context, out *Output) error {
	hub, err := c.open(ctx, out)
	if err != nil {
		return err
	}
	report := "Pinned %s. No sweep will mark or retire it."
	if c.Undo {
		report = "Unpinned %s. A sweep may retire it."
	}
	changed, err := hub.SetState(ctx, c.Skill.namespace, c.Skill.name, api.StateChange{Pinned: new(!c.Undo)})
	return out.finish(changed, err, func() { out.line(report, c.Skill.id()) })
}

type yankCommand struct {
	Skill  skillReference `arg:"" help:"NAMESPACE/NAME@VERSION."`
	Undo   bool           `env:"-" xor:"undo" help:"Let ranges pick the version again."`
	DryRun bool           `env:"-" xor:"undo" help:"Only name who would be affected."`
	confirmFlags
	hubFlags
}

func (c *yankCommand) Validate() error {
	return c.Skill.requireVersion("name the version to yank")
}

func (c *yankCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	target := c.Skill.reference
	if c.Undo {
		version, err := hub.Unyank(ctx, target.namespace, target.name, target.version)
		return out.finish(version, err, func() { out.line("Restored %s@%s.", target.id(), version.Version) })
	}
	// Scripts have always yanked without --yes, and perhaps on a hub that has no dry run.
	previewed := c.DryRun || !c.Yes && out.canAsk()
	if previewed {
		preview, err := hub.PreviewYank(ctx, target.namespace, target.name, target.version)
		if err != nil {
			return err
		}
		if anyAffected := out.nameAffected(preview.Affected); c.DryRun {
			return out.finish(preview, nil, func() { out.line("Nothing was changed.") })
		} else if anyAffected {
			if err := c.confirmAtTerminal(ctx, out, "yank "+target.id()+"@"+target.version); err != nil {
				return err
			}
		}
	}
	version, err := hub.Yank(ctx, target.namespace, target.name, target.version)
	return out.finish(version, err, func() {
		if !previewed {
			out.nameAffected(version.Affected)
		}
		out.line("Yanked %s@%s. Ranges skip it, and exact pins keep working.", target.id(), version.Version)
	})
}
