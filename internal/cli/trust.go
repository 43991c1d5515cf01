package cli

import (
	"context"
	"errors"

	"skillshub/api"
)

type trustCommand struct {
	Skill  skillReference `arg:"" help:"NAMESPACE/NAME@VERSION, a script."`
	Level  string         `arg:"" enum:"sandboxed,writable,subprocess" help:"One of ${enum}."`
	Folder []string       `env:"-" placeholder:"NAME" help:"For writable: a folder that the runner offers with --writable NAME=PATH."`
	hubFlags
}

func (c *trustCommand) Validate() error {
	if c.Skill.given() && c.Skill.version == "" {
		return errors.New("trust is granted to one exact version: write NAMESPACE/NAME@VERSION")
	}
	return nil
}

func (c *trustCommand) Run(ctx context.Context, out *Output) error {
	trust := api.Trust{Level: c.Level, Folders: api.SplitList(c.Folder...)}
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	version, err := hub.SetTrust(ctx, c.Skill.namespace, c.Skill.name, c.Skill.version, trust)
	return out.finish(version, err, func() { out.line("%s@%s now runs %s.", c.Skill.id(), version.Version, describeTrust(version.Trust)) })
}

func describeTrust(trust *api.Trust) string {
	switch {
	case trust == nil || trust.Level == api.TrustSandboxed:
		return "in the sandbox"
	case trust.Level == api.TrustWritable:
		return "in the sandbox, and may write to " + commaList(trust.Folders)
	}
	return "as a plain subprocess, outside the sandbox"
}
