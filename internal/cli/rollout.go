package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"skillshub/api"
)

type rolloutCommand struct {
	Skill   skillReference `arg:"" help:"NAMESPACE/NAME or, with --percent, NAMESPACE/NAME@VERSION."`
	Percent *int           `env:"-" xor:"change" help:"The version's share of calls. 100 promotes it."`
	Abort   bool           `env:"-" xor:"change" help:"Send every call back to the current version."`
	hubFlags
}

func (c *rolloutCommand) Validate() error {
	if (c.Percent == nil) != (c.Skill.version == "") {
		return errors.New("@VERSION and --percent go together: give both to change a rollout, and neither to show or abort one")
	}
	return nil
}

func (c *rolloutCommand) Run(ctx context.Context, out *Output) (err error) {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	var skill *api.Skill
	switch target := c.Skill; {
	case c.Abort:
		skill, err = hub.AbortRollout(ctx, target.namespace, target.name)
	case c.Percent != nil:
		skill, err = hub.SetRollout(ctx, target.namespace, target.name, api.RolloutChange{Version: target.version, Percent: *c.Percent})
	default:
		skill, err = hub.Skill(ctx, target.namespace, target.name)
	}
	return out.finish(skill, err, func() {
		out.details([][2]string{{"Current", skill.Version}, {"Rollout", cmp.Or(describeRollout(skill.Rollout), "none")}})
	})
}

func describeRollout(r *api.Rollout) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("%s at %d%% since %s; %d of its %d calls failed, and %d of the current version's %d",
		r.Version, r.Percent, formatTime(&r.Since), r.Failures, r.Calls, r.CurrentFailures, r.CurrentCalls)
}
