package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"skillshub/api"
)

const descriptionColumns = 60

type discoverCommand struct {
	Words          []string  `arg:"" optional:"" help:"A request in your own words. With none, browse."`
	Limit          *int      `env:"-" short:"n" placeholder:"8" help:"How many skills to show, up to 100."`
	Mode           string    `env:"-" placeholder:"MODE" help:"How to rank: lexical or hybrid."`
	Namespace      string    `env:"-" group:"Filters" placeholder:"PATTERN" help:"A namespace, or a pattern such as 'finance.*'."`
	Tag            []string  `env:"-" group:"Filters" help:"Tags that must all be there."`
	Category       string    `env:"-" group:"Filters" placeholder:"NAME" help:"A category."`
	Capability     string    `env:"-" group:"Filters" placeholder:"NAME" help:"A capability that the skill provides."`
	Kind           api.Kind  `env:"-" group:"Filters" help:"endpoint, instructions or script."`
	Level          int       `env:"-" group:"Filters" help:"1, 2 or 3: how deep its dependencies go."`
	State          api.State `env:"-" group:"Filters" help:"active, deprecated or zombie."`
	Permissions    *string   `env:"-" group:"Filters" placeholder:"LIST" help:"The most that you will grant, with commas; '' for none."`
	MinSuccessRate float64   `env:"-" group:"Filters" placeholder:"0..1" help:"The lowest success rate."`
	MaxP95MS       int       `env:"-" group:"Filters" name:"max-p95-ms" help:"The highest 95th-percentile latency."`
	MinScore       float64   `env:"-" group:"Filters" placeholder:"0..1" help:"The lowest score."`
	formatFlags
	hubFlags
}

func (c *discoverCommand) Run(ctx context.Context, out *Output) error {
	request := api.DiscoverRequest{
		Query: strings.Join(c.Words, " "), Limit: c.Limit, Mode: c.Mode,
		Namespace: c.Namespace, Tags: api.SplitList(c.Tag...), Category: c.Category, Capability: c.Capability,
		Kind: c.Kind, Level: c.Level, State: c.State,
		MinSuccessRate: c.MinSuccessRate, MaxP95MS: c.MaxP95MS, MinScore: c.MinScore,
	}
	if c.Permissions != nil {
		request.Permissions = api.SplitList(*c.Permissions)
	}
	found, err := c.connect(out).Discover(ctx, request)
	if err != nil {
		return err
	}
	out.result(found, func() { out.hits(found.Results) })
	return nil
}

func (o *Output) hits(hits []api.Hit) {
	if len(hits) == 0 {
		o.note("No skill fits. Try other words, or fewer filters.")
		return
	}
	rows := [][]string{{"SCORE", "SKILL", "VERSION", "STATE", "DESCRIPTION"}}
	for _, hit := range hits {
		rows = append(rows, []string{
			fmt.Sprintf("%.2f", hit.Score), hit.Namespace + "/" + hit.Name, hit.Version, string(hit.State),
			shorten(cmp.Or(hit.Description, hit.Title), descriptionColumns),
		})
	}
	o.table(rows)
}
