package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/schollz/progressbar/v3"

	"skillshub/api"
	"skillshub/api/client"
)

type invokeCommand struct {
	Skill      skillReference `arg:"" optional:"" help:"NAMESPACE/NAME or a tool name, with @RANGE if wanted."`
	Params     string         `env:"-" short:"p" default:"{}" placeholder:"JSON" help:"A JSON object, @FILE, or @- for stdin."`
	RequestID  string         `env:"-" placeholder:"ID" help:"Makes a repeat safe: a skill that is not idempotent runs once for it."`
	TraceID    string         `env:"-" placeholder:"ID" help:"Groups calls in the call log."`
	User       string         `env:"-" placeholder:"ID" help:"The context's user_id, which keeps a user on one side of a canary."`
	Capability string         `env:"-" placeholder:"NAME" help:"Call a provider of this capability, in place of a skill."`
	Namespace  []string       `env:"-" placeholder:"PATTERN" help:"The namespaces that may provide a capability."`
	Fallback   string         `env:"-" placeholder:"prompt" help:"If the skill fails, print a prompt with which a model can do its task."`
	FoundBy    string         `env:"-" placeholder:"WORDS" help:"The request that the skill was chosen for. Discovery learns from a success."`
	NoWait     bool           `env:"-" help:"Print a task's id, and do not wait for it."`
	hubFlags
}

func (c *invokeCommand) Validate() error {
	if c.Skill.given() == (c.Capability != "") {
		return errors.New("give either NAMESPACE/NAME or --capability NAME")
	}
	return nil
}

func (c *invokeCommand) Run(ctx context.Context, out *Output) error {
	params, err := readParams(ctx, c.Params)
	if err != nil {
		return err
	}
	request := api.GatewayRequest{
		RequestID: c.RequestID, TraceID: c.TraceID, Params: params, Namespaces: api.SplitList(c.Namespace...), Fallback: c.Fallback,
		FoundBy: c.FoundBy,
	}
	if c.User != "" {
		request.Context = map[string]any{"user_id": c.User}
	}
	hub := c.connect(out)
	var reply *api.GatewayReply
	switch {
	case c.Capability != "":
		reply, err = hub.InvokeCapability(ctx, c.Capability, request)
	case c.Skill.tool != "":
		reply, err = hub.InvokeTool(ctx, c.Skill.tool, c.Skill.version, request)
	default:
		reply, err = hub.Invoke(ctx, c.Skill.namespace, c.Skill.name, c.Skill.version, request)
	}
	if err == nil && reply.Status == api.StatusInProgress {
		if out.noteIfParked(reply); !c.NoWait {
			reply, err = waitForTask(ctx, out, hub, reply.TaskID)
		}
	}
	return out.reply(reply, err)
}

func readParams(ctx context.Context, argument string) (json.RawMessage, error) {
	content := []byte(argument)
	if file, ok := strings.CutPrefix(argument, "@"); ok {
		var err error
		if content, err = readFile(ctx, file); err != nil {
			return nil, err
		}
	}
	content = withoutBOM(content)
	if err := json.Unmarshal(content, new(map[string]json.RawMessage)); err != nil {
		cause := "it is another kind of value"
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			cause = fmt.Sprintf("%v, at byte %d", syntax, syntax.Offset)
		}
		return nil, fmt.Errorf(`--params is not a JSON object (%s): write it like '{"from": "USD"}', or give @FILE`, cause)
	}
	return content, nil
}

type taskCommand struct {
	ID string `arg:"" help:"The id that 'invoke --no-wait' printed."`
	hubFlags
}

// Validate catches the empty id that an unset shell variable gives.
func (c *taskCommand) Validate() error {
	if c.ID == "" {
		return errors.New("the task's id is empty: give the one that 'invoke --no-wait' printed")
	}
	return nil
}

func (c *taskCommand) Run(ctx context.Context, out *Output) error {
	hub := c.connect(out)
	// An error here is ignored: the wait retries, in case the hub is restarting.
	if state, err := hub.Task(ctx, c.ID); err == nil {
		out.noteIfParked(state)
	}
	return out.reply(waitForTask(ctx, out, hub, c.ID))
}

func waitForTask(ctx context.Context, out *Output, hub *client.Client, id string) (*api.GatewayReply, error) {
	var progress func(float64)
	if isTerminal(out.Stderr) {
		bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(out.Stderr), progressbar.OptionSetRenderBlankState(true))
		defer func() { _ = bar.Clear() }()
		// A full bar would count as finished, and could no longer be cleared.
		progress = func(done float64) { _ = bar.Set(min(int(100*done), 99)) }
	}
	reply, err := hub.Wait(ctx, id, progress)
	if reply == nil && ctx.Err() != nil {
		return nil, fmt.Errorf("interrupted, but the task goes on: wait for it with 'skillshub task %s'", id)
	}
	return reply, err
}

// reply prints what the gateway answered, and fails the command if the call failed.
func (o *Output) reply(reply *api.GatewayReply, failure error) error {
	if reply == nil {
		return failure
	}
	for _, warning := range reply.Warnings {
		o.note("warning: %s", warning.Message)
	}
	o.result(reply, func() {
		for _, attempt := range reply.Attempts {
			o.note("tier %d, %s@%s: %s", attempt.Tier, attempt.Skill, attempt.Version, cmp.Or(attempt.Code, string(attempt.Status)))
		}
		if reply.Stale {
			o.note("The skill failed, so this is an older result from the cache.")
		}
		if reply.Replayed {
			o.note("This is the stored outcome of an earlier call with that request id.")
		}
		switch {
		case failure != nil:
			o.fail(failure)
			if reply.UpstreamStatus != 0 {
				o.note("  upstream status: %d", reply.UpstreamStatus)
			}
			for line := range strings.Lines(reply.Prompt) {
				o.line("%s", strings.TrimRight(line, "\r\n"))
			}
		case reply.Status == api.StatusInProgress:
			o.line("%s", reply.TaskID)
		case isTerminal(o.Stdout):
			result, omitted := withoutBinary(reply)
			o.printJSON(result)
			for _, block := range omitted {
				o.note("Not shown: %s. With --json, it is under \"content\" in base64.", block)
			}
		default:
			o.printJSON(reply.Result)
		}
	})
	if failure != nil {
		return errReported
	}
	return nil
}
