package cli

import (
	"context"

	"skillshub/api/client"
)

type holdsCommand struct{ hubFlags }

func (c *holdsCommand) Run(ctx context.Context, out *Output) error {
	held, err := client.Collect(c.connect(out).Holds(ctx))
	return out.finish(held, err, func() {
		if len(held) == 0 {
			out.note("No version is held.")
			return
		}
		rows := [][]string{{"VERSION", "KIND", "PUBLISHED"}}
		for _, version := range held {
			name := version.Namespace + "/" + version.Name + "@" + version.Version
			rows = append(rows, []string{name, string(version.Kind), formatTime(&version.PublishedAt)})
		}
		out.table(rows)
		out.note("'skillshub show VERSION' lists the findings, and 'skillshub release VERSION' ends the hold.")
	})
}

type releaseCommand struct {
	Skill skillReference `arg:"" help:"NAMESPACE/NAME@VERSION."`
	hubFlags
}

func (c *releaseCommand) Validate() error {
	return c.Skill.requireVersion("name the version to release, as 'skillshub holds' lists it")
}

func (c *releaseCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	version, err := hub.Release(ctx, c.Skill.namespace, c.Skill.name, c.Skill.version)
	return out.finish(version, err, func() { out.line("Released %s@%s.", c.Skill.id(), version.Version) })
}
