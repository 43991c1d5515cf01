package cli

import "context"

type purgeCommand struct {
	wholeSkill
	confirmFlags
}

func (c *purgeCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	id := c.Skill.id()
	if err := c.confirm(ctx, out, "erase every version of "+id+" for good"); err != nil {
		return err
	}
	err := hub.Purge(ctx, c.Skill.namespace, c.Skill.name)
	return out.finish(map[string]string{"purged": id}, err, func() { out.line("Purged %s. Its name cannot be used again.", id) })
}
