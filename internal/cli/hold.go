package cli

import (
	"context"
	"errors"

	"skillshub/api/client"
)

type holdsCommand struct {
	formatFlags
	hubFlags
}

func (c *holdsCommand) Run(ctx context.Context, out *Output) error {
	held, err := client.Collect(c.connect(out).Holds(ctx))
	if err != nil {
		return err
	}
	out.result(held, func() {
		if len(held) == 0 {
			out.note("No version is held.")
			return
		}
		rows := [][]string{{"VERSION", "KIND", "PUBLISHED"}}
		for _, version := range held {
			rows = append(rows, []string{version.Namespace + "/" + version.Name + "@" + version.Version, string(version.Kind), moment(&version.PublishedAt)})
		}
		out.table(rows)
		out.note("'skillshub show VERSION' lists the findings, and 'skillshub release VERSION' ends the hold.")
	})
	return nil
}

type releaseCommand struct {
	Skill reference `arg:"" help:"NAMESPACE/NAME@VERSION."`
	formatFlags
	hubFlags
}

// Validate is kong's hook.
func (c *releaseCommand) Validate() error {
	if c.Skill.version == "" {
		return errors.New("name the version to release, as 'skillshub holds' lists it: write NAMESPACE/NAME@VERSION")
	}
	return nil
}

func (c *releaseCommand) Run(ctx context.Context, out *Output) error {
	version, err := c.connect(out).Release(ctx, c.Skill.namespace, c.Skill.name, c.Skill.version)
	if err == nil {
		out.result(version, func() { out.line("Released %s@%s.", c.Skill.id(), version.Version) })
	}
	return err
}
