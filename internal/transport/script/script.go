// Package script reaches skills that are scripts, by having the hub's runner run them.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/transport"
	"skillshub/internal/transport/protocol"
)

// replyGrace gives the runner, which enforces the timeout, time to report that a script exceeded it.
const replyGrace = time.Second

// notForwarded holds the statuses with which a proxy shows that the request never reached the runner.
var notForwarded = []int{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusRequestEntityTooLarge,
}

// Transport calls the runner. The operator chose its address, so no guard applies.
// It has connections of its own, so the secret never travels to a publisher's URL.
type Transport struct {
	protocol.Verifier
	client      *outbound.Client
	url, secret string
}

// New returns a transport for the runner at url.
func New(url, secret string) *Transport {
	t := &Transport{client: outbound.NewUnguarded(), url: strings.TrimRight(url, "/") + api.RunnerPath, secret: secret}
	t.Verifier = protocol.NewVerifier(t.Invoke, locate)
	return t
}

func locate(transport.Target) string { return "the script on the runner" }

// Verify has the runner check the entry with the first call of a full test. The runner
// itself refuses bad params, so that call alone may never start the script.
func (t *Transport) Verify(ctx context.Context, target transport.Target, check transport.Check) (transport.Report, error) {
	checkEntry := check == transport.Full
	invoke := func(ctx context.Context, target transport.Target, call transport.Call) (transport.Reply, error) {
		defer func() { checkEntry = false }()
		return t.invoke(ctx, target, scriptCall{Call: call, checkEntry: checkEntry})
	}
	return protocol.NewVerifier(invoke, locate).Verify(ctx, target, check)
}

// scriptCall is a call on its way to the runner.
type scriptCall struct {
	transport.Call
	checkEntry bool
	deadline   time.Time
}

// Poll always fails: a script has ended by the time it replies.
func (*Transport) Poll(context.Context, transport.Target, string, time.Duration) (transport.Reply, error) {
	return transport.Reply{}, outbound.Failf(api.ReasonNotFound, "a script has no tasks to poll")
}

// Invoke runs the script, and sends its files only if the runner lacks them.
// A failure's Sent is false whenever the script cannot have started.
func (t *Transport) Invoke(ctx context.Context, target transport.Target, call transport.Call) (transport.Reply, error) {
	return t.invoke(ctx, target, scriptCall{Call: call})
}

func (t *Transport) invoke(ctx context.Context, target transport.Target, call scriptCall) (transport.Reply, error) {
	call.deadline = time.Now().Add(call.Timeout)
	reply, err := t.send(ctx, target, call, nil)
	if refusal, ok := errors.AsType[*api.NotStarted](err); ok && refusal.Cause == api.CauseNoFiles {
		files, readErr := target.Files(ctx)
		if errors.Is(ctx.Err(), context.Canceled) {
			return transport.Reply{}, ctx.Err()
		} else if readErr != nil {
			return transport.Reply{}, outbound.Failf(api.ReasonUnreachable, "the hub could not read the script's files for the runner; try again")
		}
		// Behind a load balancer this may reach another runner, so the whole call is sent again.
		reply, err = t.send(ctx, target, call, files.Zip())
	}
	if refusal, ok := errors.AsType[*api.NotStarted](err); ok {
		failure := outbound.Failf(api.ReasonUnreachable, "the runner did not start the script: %.1000s", refusal.Message)
		switch refusal.Cause {
		case api.CauseBusy:
			failure.HTTPStatus = http.StatusTooManyRequests
		case api.CauseBadEntry:
			failure = outbound.Failf(api.ReasonSkillError, "its entry does not load: %.1000s", refusal.Message)
		}
		return transport.Reply{}, failure
	}
	return reply, err
}

func (t *Transport) send(ctx context.Context, target transport.Target, call scriptCall, zip []byte) (transport.Reply, error) {
	left := time.Until(call.deadline)
	if left < time.Millisecond {
		return transport.Reply{}, outbound.Failf(api.ReasonTimeout,
			"the call's time ran out before the runner had the script's files; try again, or raise timeout")
	}
	body, err := protocol.Encode(api.ScriptCall{
		Digest: target.Digest, Manifest: target.Manifest.JSON, Trust: target.Trust,
		TimeoutMS: left.Milliseconds(), Smoke: isSmoke(call.Call), CheckEntry: call.checkEntry, Hook: call.Hook, Request: call.Request,
	})
	if err != nil {
		return transport.Reply{}, err
	}

	header := make(http.Header, len(call.Header)+2)
	maps.Copy(header, call.Header)
	header.Set("Authorization", "Bearer "+t.secret)
	header.Set("Content-Type", "application/octet-stream")
	request := outbound.Request{URL: t.url, Header: header, Body: append(body, zip...), Timeout: left + replyGrace}
	status, answer, err := t.client.Do(ctx, request)
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		failure.Message = strings.ReplaceAll(failure.Message, "the endpoint", "the runner")
	}
	if err != nil {
		return transport.Reply{}, err
	}
	return readReply(status, answer)
}

// isSmoke recognizes the hub's own test calls, whose replies may show the script's stderr.
// A caller can fake the context, but cannot keep the gateway from adding the depth header.
func isSmoke(call transport.Call) bool {
	mode := call.Request.Context["mode"]
	return (mode == api.ModeSmoke || mode == api.ModeSelfCheck) && call.Header.Get(api.HeaderDepth) == ""
}

func readReply(status int, answer []byte) (transport.Reply, error) {
	envelope, err := protocol.ReadEnvelope(answer)
	if err == nil && !slices.Contains(notForwarded, status) {
		var sent api.ScriptReply
		if envelope.Status != api.StatusOK {
			_ = json.Unmarshal(answer, &sent) // the envelope stands without it
		}
		return transport.Reply{Envelope: envelope, HTTPStatus: status, Stderr: sent.Stderr}, nil
	}
	var refusal api.NotStarted
	if json.Unmarshal(answer, &refusal) == nil && refusal.Cause != "" {
		return transport.Reply{}, &refusal
	}
	failure := outbound.Failf(api.ReasonNotProtocol,
		"the runner answered HTTP %d with no envelope; check --runner-url, and any proxy before the runner", status)
	if status == http.StatusUnauthorized {
		failure = outbound.Failf(api.ReasonUnauthorized, "the runner refused the hub's secret; give both the same SKILLSHUB_RUNNER_SECRET")
	} else if len(answer) > outbound.MaxReplyBytes {
		failure = outbound.Failf(api.ReasonNotProtocol, "the script answered, but %v", err)
	}
	failure.HTTPStatus, failure.Sent = status, status/100 != 3 && !slices.Contains(notForwarded, status)
	return transport.Reply{}, failure
}
