package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"skillshub/api"
)

// timeFlag is an RFC 3339 time, or a date, which means its start in UTC.
type timeFlag time.Time

func (i *timeFlag) UnmarshalText(text []byte) error {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.Parse(layout, string(text)); err == nil {
			*i = timeFlag(at)
			return nil
		}
	}
	return fmt.Errorf("%q is not a time: write 2030-01-31 or 2030-01-31T09:00:00Z", text)
}

type sweepCommand struct {
	DryRun bool      `env:"-" help:"Show what would change, and change nothing."`
	AsOf   *timeFlag `env:"-" placeholder:"TIME" help:"With --dry-run, sweep as of this date or RFC 3339 time."`
	hubFlags
	confirmFlags
}

func (c *sweepCommand) Validate() error {
	if c.AsOf != nil && !c.DryRun {
		return errors.New("--as-of needs --dry-run: a real sweep runs only at the present time")
	}
	return nil
}

func (c *sweepCommand) Run(ctx context.Context, out *Output) error {
	if !c.DryRun {
		if err := c.confirmAtTerminal(ctx, out, "mark and retire the skills that are due"); err != nil {
			return err
		}
	}
	sweep, err := c.connect(out).Sweep(ctx, api.SweepRequest{DryRun: c.DryRun, AsOf: (*time.Time)(c.AsOf)})
	return out.finish(sweep, err, func() {
		if len(sweep.Changes) == 0 {
			out.note("No skill is due for a change.")
			return
		}
		rows := [][]string{{"SKILL", "FROM", "TO", "REASON"}}
		for _, change := range sweep.Changes {
			rows = append(rows, []string{change.Skill, string(change.From), string(change.To), change.Reason})
		}
		out.table(rows)
		if c.DryRun {
			out.note("This was a dry run: nothing changed.")
		}
	})
}
