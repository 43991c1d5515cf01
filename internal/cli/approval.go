package cli

import (
	"context"
	"strings"

	"skillshub/api"
)

// parkedMessage begins the message of a task that waits for approval.
const parkedMessage = "waiting for approval"

type approvalCommands struct {
	List    approvalListCommand `cmd:"" help:"List the calls that wait for approval."`
	Show    approvalShowCommand `cmd:"" help:"Print a parked call, exactly as it will be made."`
	Approve approveCommand      `cmd:"" help:"Let a parked call go ahead."`
	Reject  rejectCommand       `cmd:"" help:"Refuse a parked call."`
}

type approvalListCommand struct {
	State string `env:"-" default:"pending" enum:"pending,approved,rejected,expired,all" help:"One of ${enum}."`
	Limit int    `env:"-" short:"n" default:"100" help:"How many of the newest to show."`
	hubFlags
}

func (c *approvalListCommand) Validate() error { return checkLimit(c.Limit) }

func (c *approvalListCommand) Run(ctx context.Context, out *Output) error {
	state := c.State
	if state == "all" {
		state = ""
	}
	approvals, err := collectUpTo(c.connect(out).Approvals(ctx, state), c.Limit+1)
	if len(approvals) > c.Limit {
		out.note("There are more than %d: raise --limit to see the older ones.", c.Limit)
		approvals = approvals[:c.Limit]
	}
	return out.finish(approvals, err, func() {
		rows := [][]string{{"TASK", "STATE", "SKILL", "CALLER", "HOOK", "PARKED"}}
		for _, a := range approvals {
			rows = append(rows, []string{a.TaskID, a.State, a.Skill + "@" + a.Version, a.CallerName, a.Hook, formatTime(&a.CreatedAt)})
		}
		out.tableOr(rows, "No call matches --state "+c.State+".")
	})
}

type approvalShowCommand struct {
	ID identifier `arg:"" help:"The task's id, as 'approval list' shows it."`
	hubFlags
}

func (c *approvalShowCommand) Run(ctx context.Context, out *Output) error {
	a, err := c.connect(out).Approval(ctx, string(c.ID))
	return out.finish(a, err, func() {
		var expires string
		if a.State == api.ApprovalPending {
			expires = formatTime(&a.ExpiresAt)
		}
		out.details([][2]string{
			{"Task", a.TaskID},
			{"State", a.State},
			{"Skill", a.Skill + "@" + a.Version},
			{"Caller", a.CallerName + " (" + a.Caller + ")"},
			{"Hook", a.Hook},
			{"Message", a.Message},
			{"Parked", formatTime(&a.CreatedAt)},
			{"Expires", expires},
			{"Decided by", a.DecidedBy},
			{"Reason", a.Reason},
		})
		// As JSON, control characters are shown and not dropped: an approver must see all that will be sent.
		out.printJSON(api.InvokeRequest{Params: a.Params, Context: a.Context})
	})
}

type decisionFlags struct {
	ID     identifier `arg:"" help:"The task's id, as 'approval list' shows it."`
	Reason string     `env:"-" placeholder:"TEXT" help:"Goes in the audit log, and to the caller of a rejected call."`
	hubFlags
}

type approveCommand struct{ decisionFlags }

func (c *approveCommand) Run(ctx context.Context, out *Output) error {
	return c.decide(ctx, out, api.DecisionApprove)
}

type rejectCommand struct{ decisionFlags }

func (c *rejectCommand) Run(ctx context.Context, out *Output) error {
	return c.decide(ctx, out, api.DecisionReject)
}

func (c *decisionFlags) decide(ctx context.Context, out *Output, decision string) error {
	a, err := c.connect(out).Decide(ctx, string(c.ID), api.Decision{Decision: decision, Reason: c.Reason})
	return out.finish(a, err, func() { out.line("The call from %s to %s@%s is %s.", a.CallerName, a.Skill, a.Version, a.State) })
}

// noteIfParked says why a task will not end until someone acts.
func (o *Output) noteIfParked(state *api.GatewayReply) {
	if state.Status == api.StatusInProgress && strings.HasPrefix(state.Message, parkedMessage) {
		o.note("The call is %s", state.Message)
		o.note("Another token can allow it with 'skillshub approval approve %s'.", state.TaskID)
	}
}
