package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/domain/cron"
)

const tickLayout = "Mon 2006-01-02 15:04:05 -07:00"

type scheduleCommands struct {
	Set     scheduleSetCommand     `cmd:"" help:"Add or replace a schedule. It runs with your token."`
	List    scheduleListCommand    `cmd:"" help:"List schedules."`
	Show    scheduleShowCommand    `cmd:"" help:"Describe a schedule, with its next runs."`
	Pause   schedulePauseCommand   `cmd:"" help:"Stop a schedule's ticks."`
	Resume  scheduleResumeCommand  `cmd:"" help:"Resume a schedule from its next tick."`
	Run     scheduleRunCommand     `cmd:"" help:"Run a schedule now."`
	Runs    scheduleRunsCommand    `cmd:"" help:"Read a schedule's history, newest first."`
	Delete  scheduleDeleteCommand  `cmd:"" help:"Remove a schedule and its history."`
	Preview schedulePreviewCommand `cmd:"" help:"List an expression's next ticks, without a hub."`
}

type namedSchedule struct {
	Name string `arg:"" help:"The schedule's name."`
	hubFlags
}

type scheduleSetCommand struct {
	namedSchedule
	Cron         string       `env:"-" required:"" help:"Five fields such as '0 8 * * mon', or '@every 90s'."`
	Skill        string       `env:"-" required:"" placeholder:"NS/NAME[@RANGE]" help:"The skill to call."`
	Params       string       `env:"-" short:"p" default:"{}" placeholder:"JSON" help:"A JSON object, @FILE, or @- for stdin. It may hold dates such as {{yesterday}}."`
	Timezone     string       `env:"-" help:"An IANA name (default: the hub's)."`
	Coalesce     bool         `env:"-" default:"true" negatable:"" help:"Merge ticks that pile up into one run."`
	Grace        api.Duration `env:"-" default:"300s" aliases:"misfire-grace-time" help:"How late a tick may be noticed."`
	MaxInstances int          `env:"-" default:"1" help:"How many runs may overlap."`
	Retries      int          `env:"-" help:"How often to try a failed run again, where that is safe."`
	Notify       string       `env:"-" placeholder:"URL" help:"A webhook to call when a run ends."`
	NotifyOn     string       `env:"-" placeholder:"always|success|failure" help:"Which runs to report (default: always)."`
	DryRun       bool         `env:"-" help:"Check it, and store nothing."`
}

func (c *scheduleSetCommand) Run(ctx context.Context, out *Output) error {
	params, err := readParams(ctx, c.Params)
	if err != nil {
		return err
	}
	hub := c.connect(out)
	spec := api.Schedule{
		Cron: c.Cron, Timezone: c.Timezone, Skill: c.Skill, Params: params,
		Coalesce: &c.Coalesce, MisfireGraceTime: api.Seconds(c.Grace), MaxInstances: c.MaxInstances, Retries: c.Retries,
	}
	if c.Notify+c.NotifyOn != "" {
		spec.Notify = &api.Notify{URL: c.Notify, On: c.NotifyOn}
	}
	if !c.DryRun {
		return out.schedule(hub.PutSchedule(ctx, c.Name, spec))
	}
	if err = out.schedule(hub.CheckSchedule(ctx, c.Name, spec)); err == nil {
		out.note("This was a dry run: nothing was stored.")
	}
	return err
}

type scheduleListCommand struct{ hubFlags }

func (c *scheduleListCommand) Run(ctx context.Context, out *Output) error {
	schedules, err := client.Collect(c.connect(out).Schedules(ctx))
	return out.finish(schedules, err, func() {
		rows := [][]string{{"NAME", "CRON", "ZONE", "SKILL", "STATE", "NEXT"}}
		for _, s := range schedules {
			next := "-"
			if len(s.NextRuns) > 0 {
				next = s.NextRuns[0].Format(tickLayout)
			}
			rows = append(rows, []string{s.Name, s.Cron, s.Timezone, s.Skill, s.State, next})
		}
		out.table(rows)
	})
}

type scheduleShowCommand struct{ namedSchedule }

func (c *scheduleShowCommand) Run(ctx context.Context, out *Output) error {
	return out.schedule(c.connect(out).Schedule(ctx, c.Name))
}

type schedulePauseCommand struct{ namedSchedule }

func (c *schedulePauseCommand) Run(ctx context.Context, out *Output) error {
	return out.schedule(c.connect(out).PauseSchedule(ctx, c.Name))
}

type scheduleResumeCommand struct{ namedSchedule }

func (c *scheduleResumeCommand) Run(ctx context.Context, out *Output) error {
	return out.schedule(c.connect(out).ResumeSchedule(ctx, c.Name))
}

type scheduleDeleteCommand struct {
	namedSchedule
	confirmFlags
}

func (c *scheduleDeleteCommand) Run(ctx context.Context, out *Output) error {
	if err := c.confirmAtTerminal(ctx, out, "delete schedule "+c.Name+" and its history"); err != nil {
		return err
	}
	err := c.connect(out).DeleteSchedule(ctx, c.Name)
	return out.finish(map[string]string{"deleted": c.Name}, err, func() { out.line("Deleted schedule %s.", c.Name) })
}

type scheduleRunCommand struct{ namedSchedule }

func (c *scheduleRunCommand) Run(ctx context.Context, out *Output) error {
	run, err := c.connect(out).RunNow(ctx, c.Name)
	return out.finish(run, err, func() { out.line("Queued %s; 'skillshub schedule runs %s' shows how it ends.", run.RunID, c.Name) })
}

type scheduleRunsCommand struct {
	namedSchedule
	Limit uint `env:"-" default:"20" help:"How many to show; 0 is all."`
}

func (c *scheduleRunsCommand) Run(ctx context.Context, out *Output) error {
	runs, err := collectUpTo(c.connect(out).Runs(ctx, c.Name), int(min(c.Limit, math.MaxInt)))
	return out.finish(runs, err, func() {
		const outcomeColumns = 70
		rows := [][]string{{"SCHEDULED", "RUN", "STATUS", "TICKS", "ATTEMPTS", "OUTCOME"}}
		for _, run := range runs {
			ticks, outcome := strconv.Itoa(run.Coalesced+1), cmp.Or(string(run.Result), run.Message)
			if run.Manual {
				ticks = "manual"
			}
			if run.Code != "" {
				outcome = run.Code + ": " + run.Message
			}
			scheduled, attempts := run.ScheduledAt.Format(tickLayout), strconv.Itoa(run.Attempts)
			rows = append(rows, []string{scheduled, run.RunID, run.Status, ticks, attempts, shorten(outcome, outcomeColumns)})
		}
		out.table(rows)
	})
}

type schedulePreviewCommand struct {
	Cron     string    `arg:"" help:"Five fields such as '0 8 * * mon', or '@every 90s'."`
	Timezone string    `env:"-" default:"UTC" help:"An IANA name."`
	From     time.Time `env:"-" placeholder:"TIME" help:"Start after this moment, such as 2030-03-30T12:00:00Z (default: now)."`
	Count    uint8     `env:"-" default:"5" help:"How many ticks to list."`
	formatFlags
}

func (c *schedulePreviewCommand) Run(out *Output) error {
	zone, err := cron.Zone(c.Timezone)
	if err != nil {
		return err
	}
	parsed, err := cron.Parse(c.Cron, zone)
	if err != nil {
		return err
	}
	ticks := parsed.Preview(parsed.Next(cmp.Or(c.From, time.Now())), int(c.Count))
	out.result(ticks, func() {
		for _, tick := range ticks {
			out.line("%s", tick.Format(tickLayout))
		}
	})
	return nil
}

// schedule prints a schedule, or returns the error of the request for it.
func (o *Output) schedule(s *api.Schedule, err error) error {
	return o.finish(s, err, func() {
		policy := fmt.Sprintf("coalesce %t, grace %s, max instances %d, retries %d",
			s.Coalesce == nil || *s.Coalesce, api.Duration(s.MisfireGraceTime), s.MaxInstances, s.Retries)
		pairs := [][2]string{
			{"Name", s.Name}, {"State", s.State}, {"Reason", s.StateReason}, {"Cron", s.Cron + " (" + s.Timezone + ")"},
			{"Skill", s.Skill}, {"Params", string(s.Params)}, {"Policy", policy}, {"Creator", s.CreatorName}, {"Plugin", s.Plugin},
		}
		if s.Notify != nil {
			pairs = append(pairs, [2]string{"Notify", s.Notify.URL + " (" + s.Notify.On + ")"}, [2]string{"Secret", s.Secret})
		}
		label := "Next"
		for _, tick := range s.NextRuns {
			pairs, label = append(pairs, [2]string{label, tick.Format(tickLayout)}), ""
		}
		o.details(pairs)
	})
}
