package cli

import (
	"context"

	"skillshub/api/client"
)

type capabilityCommands struct {
	Bind   capabilityBindCommand   `cmd:"" help:"Choose the skill that is tried first for a capability."`
	List   capabilityListCommand   `cmd:"" help:"List the capabilities that are bound."`
	Unbind capabilityUnbindCommand `cmd:"" help:"Leave a capability to the skills that declare it."`
}

type namedCapability struct {
	Name identifier `arg:"" help:"The capability's name."`
	hubFlags
}

type capabilityBindCommand struct {
	namedCapability
	Skill identifier `arg:"" help:"NAMESPACE/NAME or a tool name, with @RANGE if wanted."`
}

func (c *capabilityBindCommand) Run(ctx context.Context, out *Output) error {
	binding, err := c.connect(out).Bind(ctx, string(c.Name), string(c.Skill))
	return out.finish(binding, err, func() { out.line("Bound %s to %s.", c.Name, binding.Skill) })
}

type capabilityListCommand struct{ hubFlags }

func (c *capabilityListCommand) Run(ctx context.Context, out *Output) error {
	bindings, err := client.Collect(c.connect(out).Bindings(ctx))
	return out.finish(bindings, err, func() {
		rows := [][]string{{"CAPABILITY", "SKILL"}}
		for _, binding := range bindings {
			rows = append(rows, []string{binding.Name, binding.Skill})
		}
		out.tableOr(rows, "No capability is bound.")
	})
}

type capabilityUnbindCommand struct {
	namedCapability
	confirmFlags
}

func (c *capabilityUnbindCommand) Run(ctx context.Context, out *Output) error {
	name := string(c.Name)
	if err := c.confirm(ctx, out, "unbind "+name); err != nil {
		return err
	}
	return out.finish(map[string]string{"unbound": name}, c.connect(out).Unbind(ctx, name), func() { out.line("Unbound %s.", name) })
}
