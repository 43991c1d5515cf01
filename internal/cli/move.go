package cli

import "context"

type moveCommand struct {
	Skill    skillReference `arg:"" help:"NAMESPACE/NAME@VERSION."`
	Endpoint identifier     `arg:"" help:"The new URL. It must pass the smoke invoke."`
	hubFlags
}

func (c *moveCommand) Validate() error { return c.Skill.requireVersion("name the version to move") }

func (c *moveCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	version, err := hub.SetEndpoint(ctx, c.Skill.namespace, c.Skill.name, c.Skill.version, string(c.Endpoint))
	return out.finish(version, err, func() { out.line("Moved %s@%s to %s.", c.Skill.id(), version.Version, c.Endpoint) })
}
