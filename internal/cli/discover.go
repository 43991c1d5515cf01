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
	Toolset        string    `env:"-" group:"Filters" placeholder:"NS/NAME" help:"Only the skills of this toolset."`
	Tag            []string  `env:"-" group:"Filters" help:"Tags that must all be there."`
	Category       string    `env:"-" group:"Filters" placeholder:"NAME" help:"A category."`
	Capability     string    `env:"-" group:"Filters" placeholder:"NAME" help:"A capability that the skill provides."`
	Kind           api.Kind  `env:"-" group:"Filters" help:"One of ${kinds}."`
	Level          int       `env:"-" group:"Filters" help:"1, 2 or 3: how deep its dependencies go."`
	State          api.State `env:"-" group:"Filters" help:"active, deprecated or zombie."`
	Permissions    *string   `env:"-" group:"Filters" placeholder:"LIST" help:"The most that you grant, with commas, or empty."`
	MinSuccessRate float64   `env:"-" group:"Filters" placeholder:"0..1" help:"The lowest success rate."`
	MaxP95MS       int       `env:"-" group:"Filters" name:"max-p95-ms" help:"The highest 95th-percentile latency."`
	MinScore       float64   `env:"-" group:"Filters" placeholder:"0..1" help:"The lowest score."`
	Signed         bool      `env:"-" group:"Filters" help:"Only skills with a verified signature."`
	Explain        bool      `env:"-" help:"Say how each score was made."`
	Why            string    `env:"-" placeholder:"NS/NAME" help:"Say where this skill ranks, or what removed it."`
	NoCollapse     bool      `env:"-" help:"Show skills with the same content one by one."`
	NoLearned      bool      `env:"-" help:"Rank without what the hub has learned from use."`
	Include        []string  `env:"-" placeholder:"PART" help:"With --json, add to each hit: manifest, usage or params."`
	Format         string    `env:"-" placeholder:"API" help:"Print tool definitions for one of ${formats}."`
	hubFlags
}

func (c *discoverCommand) Run(ctx context.Context, out *Output) error {
	request := api.DiscoverRequest{
		Query: strings.Join(c.Words, " "), Limit: c.Limit, Mode: c.Mode,
		Namespace: c.Namespace, Tags: api.SplitList(c.Tag...), Category: c.Category, Capability: c.Capability,
		Kind: c.Kind, Level: c.Level, State: c.State, Toolset: c.Toolset,
		MinSuccessRate: c.MinSuccessRate, MaxP95MS: c.MaxP95MS, MinScore: c.MinScore,
		Explain: c.Explain, Include: api.SplitList(c.Include...), Format: c.Format,
	}
	if c.NoCollapse {
		request.Collapse = new(false)
	}
	if c.NoLearned {
		request.Learned = new(false)
	}
	if c.Signed {
		request.Signed = &c.Signed
	}
	if c.Permissions != nil {
		request.Permissions = api.SplitList(*c.Permissions)
	}
	request.Why = c.Why
	found, err := c.connect(out).Discover(ctx, request)
	return out.finish(found, err, func() {
		if c.Format != "" {
			out.printJSON(found.Tools)
			if found.Why != nil {
				out.note("%s", found.Why.Message)
			}
			return
		}
		out.hits(found.Results)
		for _, hit := range found.Results {
			if hit.Explanation != nil {
				out.table([][]string{{""}, {hit.Namespace + "/" + hit.Name}})
				out.explanation(hit.Explanation)
			}
		}
		if why := found.Why; why != nil {
			out.line("")
			if out.line("%s", why.Message); why.Explanation != nil {
				out.explanation(why.Explanation)
			}
		}
	})
}

func (o *Output) hits(hits []api.Hit) {
	rows := [][]string{{"SCORE", "SKILL", "VERSION", "STATE", "DESCRIPTION"}}
	for _, hit := range hits {
		rows = append(rows, []string{
			fmt.Sprintf("%.2f", hit.Score), hit.Namespace + "/" + hit.Name, hit.Version, string(hit.State),
			shorten(cmp.Or(hit.Description, hit.Title), descriptionColumns),
		})
		if len(hit.Copies) > 0 {
			rows = append(rows, []string{"", "", "", "", "also as " + listCopies(hit)})
		}
	}
	o.tableOr(rows, "No skill fits. Try other words, or fewer filters.")
}

func listCopies(hit api.Hit) string {
	const most = 3
	named := hit.Copies[:min(len(hit.Copies), most)]
	if more := len(hit.Copies) - len(named) + hit.MoreCopies; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(named, ", "), more)
	}
	return strings.Join(named, ", ")
}

func (o *Output) explanation(why *api.Explanation) {
	rows := [][]string{{"  relevance", fmt.Sprintf("%.2f", why.Relevance), why.Part}}
	if why.Meaning != nil {
		rows = append(rows, []string{"  by meaning", fmt.Sprintf("%.2f", *why.Meaning)})
		rows = append(rows, []string{"  by words", fmt.Sprintf("%.2f", why.Words)})
	}
	for _, word := range why.Matched {
		rows = append(rows, []string{"  " + word.Word, fmt.Sprintf("%.0f%%", 100*word.Weight), "in " + strings.Join(word.Fields, ", ")})
	}
	for _, correction := range why.Corrections {
		rows = append(rows, []string{"  " + correction.Typed, "", "read as " + correction.ReadAs})
	}
	if len(why.Missed) > 0 {
		rows = append(rows, []string{"  missed", "", strings.Join(why.Missed, ", ")})
	}
	if why.Truncated {
		rows = append(rows, []string{"  …", "", "and more words"})
	}
	for _, factor := range why.Factors {
		rows = append(rows, []string{"  " + factor.Name, fmt.Sprintf("×%.2f", factor.Value), factor.Reason})
	}
	o.table(rows)
}
