package cli

import (
	"context"
	"fmt"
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
	formatFlags
	hubFlags
}

// Validate is kong's hook.
func (c *approvalListCommand) Validate() error {
	if c.Limit < 1 {
		return fmt.Errorf("--limit is %d: give 1 or more", c.Limit)
	}
	return nil
}

func (c *approvalListCommand) Run(ctx context.Context, out *Output) error {
	state := c.State
	if state == "all" {
		state = ""
	}
	approvals := []api.Approval{}
	for approval, err := range c.connect(out).Approvals(ctx, state) {
		if err != nil {
			return err
		}
		if len(approvals) == c.Limit {
			out.note("There are more than %d: raise --limit to see the older ones.", c.Limit)
			break
		}
		approvals = append(approvals, approval)
	}
	out.result(approvals, func() {
		if len(approvals) == 0 {
			out.note("No call matches --state %s.", c.State)
			return
		}
		rows := [][]string{{"TASK", "STATE", "SKILL", "CALLER", "HOOK", "PARKED"}}
		for _, a := range approvals {
			rows = append(rows, []string{a.TaskID, a.State, a.Skill + "@" + a.Version, a.CallerName, a.Hook, moment(&a.CreatedAt)})
		}
		out.table(rows)
	})
	return nil
}

type approvalShowCommand struct {
	ID identifier `arg:"" help:"The task's id, as 'approval list' shows it."`
	formatFlags
	hubFlags
}

func (c *approvalShowCommand) Run(ctx context.Context, out *Output) error {
	a, err := c.connect(out).Approval(ctx, string(c.ID))
	if err != nil {
		return err
	}
	out.result(a, func() {
		var expires string
		if a.State == api.ApprovalPending {
			expires = moment(&a.ExpiresAt)
		}
		out.details([][2]string{
			{"Task", a.TaskID},
			{"State", a.State},
			{"Skill", a.Skill + "@" + a.Version},
			{"Caller", a.CallerName + " (" + a.Caller + ")"},
			{"Hook", a.Hook},
			{"Message", a.Message},
			{"Parked", moment(&a.CreatedAt)},
			{"Expires", expires},
			{"Decided by", a.DecidedBy},
			{"Reason", a.Reason},
		})
		// As JSON, control characters are shown and not dropped: an approver must see all that will be sent.
		out.printJSON(api.InvokeRequest{Params: a.Params, Context: a.Context})
	})
	return nil
}

type decisionFlags struct {
	ID     identifier `arg:"" help:"The task's id, as 'approval list' shows it."`
	Reason string     `env:"-" placeholder:"TEXT" help:"Goes in the audit log, and to the caller of a rejected call."`
	formatFlags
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
	if err == nil {
		out.result(a, func() { out.line("The call from %s to %s@%s is %s.", a.CallerName, a.Skill, a.Version, a.State) })
	}
	return err
}

// noteIfParked says why a task will not end until someone acts.
func (o *Output) noteIfParked(state *api.GatewayReply) {
	if state.Status == api.StatusInProgress && strings.HasPrefix(state.Message, parkedMessage) {
		o.note("The call is %s", state.Message)
		o.note("Another token can allow it with 'skillshub approval approve %s'.", state.TaskID)
	}
}
