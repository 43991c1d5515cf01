package outbound

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

// verdictGrace lets the runner, which keeps the time, say that a script ran out of it.
const verdictGrace = time.Second

// turnedAway holds the statuses with which a proxy shows that it passed nothing on.
var turnedAway = []int{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusRequestEntityTooLarge,
}

// Script is one version of a script, as a runner needs it.
type Script struct {
	// Digest names the files, for the runner's cache.
	Digest   string
	Manifest []byte
	Trust    api.Trust
	// Files is called only if the runner does not have them.
	Files func(context.Context) (*bundle.Bundle, error)
}

// Runner calls the hub's runner. The operator chose its address, so no Guard
// applies. It shares no connection with a Client, and it alone holds the secret.
type Runner struct {
	client      *Client
	url, secret string
}

// NewRunner makes a caller of the runner at url.
func NewRunner(url, secret string) *Runner {
	return &Runner{newClient(new(net.Dialer)), strings.TrimRight(url, "/") + api.RunnerPath, secret}
}

// Close drops the idle connections.
func (r *Runner) Close() { r.client.Close() }

// Invoke is Client.Invoke for a script. It ignores call.URL and call.Identity.
// Failure.Sent is false whenever the script cannot have started.
func (r *Runner) Invoke(ctx context.Context, script Script, call Call) (Reply, error) {
	deadline := time.Now().Add(cmp.Or(call.Timeout, defaultTimeout))
	reply, err := r.send(ctx, script, call, deadline, nil)
	if refusal, ok := errors.AsType[*api.NotStarted](err); ok && refusal.Cause == api.CauseNoFiles {
		files, unread := script.Files(ctx)
		if errors.Is(ctx.Err(), context.Canceled) {
			return Reply{}, ctx.Err()
		} else if unread != nil {
			return Reply{}, failf(api.ReasonUnreachable, "the hub could not read the script's files for the runner; try again")
		}
		// Behind a load balancer this may reach another runner, so it is a whole call.
		reply, err = r.send(ctx, script, call, deadline, files.Zip())
	}
	if refusal, ok := errors.AsType[*api.NotStarted](err); ok {
		failure := failf(api.ReasonUnreachable, "the runner did not start the script: %.1000s", refusal.Message)
		if refusal.Cause == api.CauseBusy {
			failure.HTTPStatus = http.StatusTooManyRequests
		}
		return Reply{}, failure
	}
	return reply, err
}

func (r *Runner) send(ctx context.Context, script Script, call Call, deadline time.Time, zip []byte) (Reply, error) {
	left := time.Until(deadline)
	if left < time.Millisecond {
		return Reply{}, failf(api.ReasonTimeout, "the call's time ran out before the runner had the script's files; try again, or raise timeout")
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(api.ScriptCall{
		Digest: script.Digest, Manifest: script.Manifest, Trust: script.Trust,
		TimeoutMS: left.Milliseconds(), Smoke: forPublisher(call), Request: call.Request,
	}); err != nil {
		return Reply{}, fmt.Errorf("encode the invoke request: %w", err)
	}
	body.Write(zip)

	header := make(http.Header, len(call.Header)+2)
	maps.Copy(header, call.Header)
	header.Set("Authorization", "Bearer "+r.secret)
	header.Set("Content-Type", "application/octet-stream")
	status, answer, err := r.client.exchange(ctx, r.url, header, body.Bytes(), left+verdictGrace)
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Message = strings.ReplaceAll(failure.Message, "the endpoint", "the runner")
	}
	if err != nil {
		return Reply{}, err
	}
	return readVerdict(status, answer)
}

// forPublisher knows the hub's own test calls. A caller can write any context, but
// cannot keep the gateway from counting the depth.
func forPublisher(call Call) bool {
	mode := call.Request.Context["mode"]
	return (mode == api.ModeSmoke || mode == api.ModeSelfCheck) && call.Header.Get(api.HeaderDepth) == ""
}

func readVerdict(status int, answer []byte) (Reply, error) {
	envelope, err := readEnvelope(answer)
	if err == nil && !slices.Contains(turnedAway, status) {
		return Reply{Envelope: envelope, HTTPStatus: status}, nil
	}
	var refusal api.NotStarted
	if json.Unmarshal(answer, &refusal) == nil && refusal.Cause != "" {
		return Reply{}, &refusal
	}
	failure := failf(api.ReasonNotProtocol, "the runner answered HTTP %d with no envelope; check --runner-url, and any proxy before the runner", status)
	if status == http.StatusUnauthorized {
		failure = failf(api.ReasonUnauthorized, "the runner refused the hub's secret; give both the same SKILLSHUB_RUNNER_SECRET")
	} else if len(answer) > maxReplyBytes {
		failure = failf(api.ReasonNotProtocol, "the script answered, but %v", err)
	}
	failure.HTTPStatus, failure.Sent = status, status/100 != 3 && !slices.Contains(turnedAway, status)
	return Reply{}, failure
}
