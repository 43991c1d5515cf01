package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"skillshub/api/client"
)

const whyColumns = 100

type callsCommand struct {
	Skill     string `env:"-" placeholder:"NAMESPACE/NAME" help:"Only calls to this skill."`
	TraceID   string `env:"-" placeholder:"ID" help:"Only calls in this trace."`
	RequestID string `env:"-" placeholder:"ID" help:"Only calls with this id."`
	Caller    string `env:"-" placeholder:"ID|NAME" help:"Only calls by this caller."`
	Failed    bool   `env:"-" help:"Only calls that ended in an error or a timeout."`
	Limit     int    `env:"-" short:"n" default:"20" help:"How many of the newest to show."`
	hubFlags
}

func (c *callsCommand) Validate() error { return checkLimit(c.Limit) }

func (c *callsCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	called, err := resolveToolName(ctx, hub, c.Skill)
	if err != nil {
		return err
	}
	filter := client.CallFilter{Skill: called, TraceID: c.TraceID, RequestID: c.RequestID, Caller: c.Caller, Failed: c.Failed}
	calls, err := collectUpTo(hub.Calls(ctx, filter), c.Limit)
	return out.finish(calls, err, func() {
		rows := [][]string{{"TIME (UTC)", "CALLER", "SKILL", "OUTCOME", "TIERS", "MS", "TRACE", "WHY"}}
		for _, call := range calls {
			outcome := cmp.Or(call.Code, string(call.Status))
			if call.Replayed {
				outcome += " (replayed)"
			}
			why := shorten(call.Message, whyColumns)
			if call.Hook != "" {
				why = "hook " + call.Hook + ": " + why
			}
			rows = append(rows, []string{
				call.At.UTC().Format(time.DateTime), call.CallerName, call.Skill + "@" + call.Version, outcome,
				strconv.Itoa(len(call.Attempts)), fmt.Sprintf("%.1f", call.DurationMS), call.TraceID, why,
			})
		}
		if out.table(rows); len(calls) == 0 {
			out.note("No call matches. Only an admin sees other tokens' calls: an owner has 'skillshub usage'.")
		}
	})
}
