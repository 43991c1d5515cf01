package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"
)

type searchesCommand struct {
	Limit  int     `env:"-" short:"n" default:"20" help:"How many of the commonest to show."`
	Erase  bool    `env:"-" help:"Erase the log of searches. What skills have learned stays."`
	Caller *string `env:"-" placeholder:"ID" help:"With --erase, erase only this caller's searches, and also all that it taught."`
	hubFlags
	confirmFlags
}

func (c *searchesCommand) Validate() error {
	if c.Caller != nil && !c.Erase {
		return errors.New("--caller needs --erase: searches are not listed by caller")
	}
	return checkLimit(c.Limit)
}

func (c *searchesCommand) Run(ctx context.Context, out *Output) error {
	if c.Erase {
		if err := c.confirmAtTerminal(ctx, out, "erase the searches"); err != nil {
			return err
		}
	}
	hub := c.connect(out)
	switch {
	case c.Caller != nil:
		return out.finish(map[string]string{"erased": *c.Caller}, hub.EraseSearchesOf(ctx, *c.Caller), func() {
			out.line("Erased the searches of %s, and all that it taught.", *c.Caller)
		})
	case c.Erase:
		err := hub.EraseSearches(ctx)
		return out.finish(map[string]string{"erased": "searches"}, err, func() { out.line("Erased the log of searches.") })
	}
	searches, err := collectUpTo(hub.UnmetSearches(ctx), c.Limit)
	return out.finish(searches, err, func() {
		rows := [][]string{{"SEARCHES", "CALLERS", "LAST", "TOP HIT", "REQUEST"}}
		for _, search := range searches {
			rows = append(rows, []string{
				strconv.Itoa(search.Count), strconv.Itoa(search.Callers), formatTime(&search.LastAt), cmp.Or(search.TopSkill, "-"),
				shorten(search.Query, descriptionColumns),
			})
		}
		out.tableOr(rows, "There are no such searches. A hub logs them only if it runs with --log-searches.")
	})
}

type forgetCommand struct {
	Skill skillReference `arg:"" help:"NAMESPACE/NAME or a tool name."`
	hubFlags
	confirmFlags
}

func (c *forgetCommand) Validate() error {
	if c.Skill.version != "" {
		return errors.New("what a skill has learned belongs to all its versions: leave out the @ and what follows")
	}
	return nil
}

func (c *forgetCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	if err := c.Skill.resolve(ctx, hub); err != nil {
		return err
	}
	if err := c.confirmAtTerminal(ctx, out, "erase what "+c.Skill.id()+" has learned"); err != nil {
		return err
	}
	err := hub.ForgetLearned(ctx, c.Skill.namespace, c.Skill.name)
	return out.finish(map[string]string{"erased": c.Skill.id()}, err, func() {
		out.line("Erased what %s had learned from use.", c.Skill.id())
	})
}
