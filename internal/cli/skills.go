package cli

import (
	"context"

	"skillshub/api"
	"skillshub/api/client"
)

type skillsCommand struct {
	Namespace string    `env:"-" placeholder:"NS" help:"Only this namespace."`
	State     api.State `env:"-" help:"Only this state, such as deprecated or retired."`
	Kind      api.Kind  `env:"-" help:"Only this kind: ${kinds}."`
	Tag       string    `env:"-" help:"Only skills with this tag."`
	Limit     int       `env:"-" short:"n" default:"100" help:"How many to show."`
	hubFlags
}

func (c *skillsCommand) Validate() error { return checkLimit(c.Limit) }

func (c *skillsCommand) Run(ctx context.Context, out *Output) error {
	filter := client.SkillFilter{Namespace: c.Namespace, State: c.State, Kind: c.Kind, Tag: c.Tag}
	skills, err := collectUpTo(c.connect(out).Skills(ctx, filter), c.Limit)
	return out.finish(skills, err, func() {
		rows := [][]string{{"SKILL", "VERSION", "STATE", "DESCRIPTION"}}
		for _, one := range skills {
			id := one.Namespace + "/" + one.Name
			rows = append(rows, []string{id, one.Version, string(one.State), shorten(one.Description, descriptionColumns)})
		}
		if out.tableOr(rows, "No skill matches."); len(skills) == c.Limit {
			out.note("There may be more: raise --limit.")
		}
	})
}
