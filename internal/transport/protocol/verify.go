package protocol

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
)

const (
	// maxReport limits the size of the self-check report that is stored with a version.
	maxReport = 16 << 10
	// probeTimeout keeps a skill with a long timeout from delaying the other skills' probes.
	probeTimeout = 8 * time.Second
)

var (
	noParams = json.RawMessage("{}")
	// refusalStatuses are the HTTP statuses with which a skill may refuse bad params.
	refusalStatuses = []int{http.StatusOK, http.StatusBadRequest, http.StatusUnprocessableEntity}
)

// InvokeFunc is a transport's Invoke method.
type InvokeFunc func(context.Context, transport.Target, transport.Call) (transport.Reply, error)

// Verifier verifies a skill by calling it. A transport embeds one to get its Verify and VerifyMayAct.
type Verifier struct {
	invoke InvokeFunc
	locate func(transport.Target) string
}

// NewVerifier returns a verifier that calls skills with invoke. locate says where a skill runs, for error messages.
func NewVerifier(invoke InvokeFunc, locate func(transport.Target) string) Verifier {
	return Verifier{invoke, locate}
}

// VerifyMayAct is true if empty params are valid, and the skill offers no safer call.
func (Verifier) VerifyMayAct(m *manifest.Manifest) bool {
	return !m.Input.RejectsEmpty() && !m.SelfCheck && !m.Idempotent
}

// Verify sends empty params, asks for the self-check, and runs the examples that are marked for it.
// A probe makes one of the first two calls, or none if both could act.
func (v Verifier) Verify(ctx context.Context, target transport.Target, check transport.Check) (_ transport.Report, err error) {
	t := &trial{Verifier: v, target: target, manifest: target.Manifest, timeout: manifest.Timeout(&target.Manifest.Spec)}
	t.report.Level = api.SmokeProtocol
	if check == transport.Full {
		err = t.all(ctx)
	} else {
		err = t.probe(ctx)
	}
	return t.report, err
}

// trial is one run of Verify.
type trial struct {
	Verifier
	target   transport.Target
	manifest *manifest.Manifest
	timeout  time.Duration
	report   transport.Report
	// throttled is true if the last call was answered with 429.
	throttled bool
	// sawEnvelope is true once a reply has shown that the skill speaks the protocol.
	sawEnvelope bool
}

func (t *trial) probe(ctx context.Context) (err error) {
	shortened := t.timeout > probeTimeout
	t.timeout = min(t.timeout, probeTimeout)
	switch {
	case t.manifest.SelfCheck:
		err = t.selfCheck(ctx)
	case t.manifest.Input.RejectsEmpty():
		err = t.emptyParams(ctx)
	default:
		t.report.Inconclusive = true
	}
	if problem, failed := errors.AsType[*api.Problem](err); failed {
		// The skill may still serve callers who bring credentials or params, or who wait longer.
		t.report.Inconclusive = t.throttled || problem.Reason == api.ReasonUnauthorized ||
			problem.Reason == api.ReasonAcceptedInvalidParams || problem.Reason == api.ReasonTimeout && shortened
	}
	return err
}

func (t *trial) all(ctx context.Context) error {
	if t.manifest.Input.RejectsEmpty() || !t.manifest.SelfCheck {
		if err := t.emptyParams(ctx); err != nil {
			return err
		}
	}
	if t.manifest.SelfCheck {
		if err := t.selfCheck(ctx); err != nil {
			return err
		}
	}
	for i, example := range t.manifest.Examples {
		if example.Smoke {
			if err := t.example(ctx, fmt.Sprintf("/skill/examples/%d", i), example.Params); err != nil {
				return err
			}
			t.report.Level = api.SmokeResult
		}
	}
	if !t.sawEnvelope {
		// Any web service refuses a request that it does not understand.
		return failed(api.ReasonNotProtocol, "/skill/endpoint", "%s refused empty params with an HTTP error and no envelope: "+
			`answer {"status": "error", "code": "INVALID_PARAM"}, or mark an example "smoke" to show that the skill works`, t.locate(t.target))
	}
	return nil
}

func (t *trial) emptyParams(ctx context.Context) error {
	const pointer = "/skill/endpoint"
	reply, err := t.call(ctx, api.ModeSmoke, noParams)
	switch {
	case err != nil || !t.manifest.Input.RejectsEmpty():
		return err
	case reply.Status == api.StatusOK || reply.Status == api.StatusInProgress:
		return failed(api.ReasonAcceptedInvalidParams, pointer,
			`the skill answered %q to empty params, which its input_schema forbids: `+
				`check params, and answer {"status": "error", "code": "INVALID_PARAM"}`, reply.Status)
	case reply.Status == api.StatusError && slices.Contains(refusalStatuses, reply.HTTPStatus):
		return nil
	}
	return unexpected(reply, pointer, "empty params", `answer {"status": "error", "code": "INVALID_PARAM"} with HTTP 200, 400 or 422`)
}

func (t *trial) selfCheck(ctx context.Context) error {
	const pointer = "/skill/self_check"
	reply, err := t.call(ctx, api.ModeSelfCheck, noParams)
	switch {
	case err != nil:
		return err
	case !succeeded(reply):
		return unexpected(reply, pointer, "the self-check", `answer "ok" when context.mode is "self_check"`)
	case len(reply.Result) > maxReport:
		return failed(api.ReasonBadOutput, pointer, "the self-check's report has %d bytes: keep it within %d", len(reply.Result), maxReport)
	}
	t.report.SelfCheck = reply.Result
	return nil
}

func (t *trial) example(ctx context.Context, pointer string, params json.RawMessage) error {
	if params == nil {
		params = noParams
	}
	reply, err := t.call(ctx, api.ModeSmoke, params)
	if err != nil {
		return err
	}
	if !succeeded(reply) {
		return unexpected(reply, pointer, "this example", `fix the skill or the example, which must give "ok"`)
	}
	faults := t.manifest.CheckResult(reply.Result)
	if len(faults) == 0 {
		return nil
	}
	problem := failed(api.ReasonBadOutput, pointer, "the result of this example does not fit output_schema: fix the skill or the schema")
	for _, fault := range faults {
		problem.Errors = append(problem.Errors, api.Faultf(pointer, fault.Code, "%s: %s", fault.Pointer, fault.Message))
	}
	return problem
}

func (t *trial) call(ctx context.Context, mode string, params json.RawMessage) (transport.Reply, error) {
	t.report.Calls++
	request := api.InvokeRequest{RequestID: mode + "-" + rand.Text(), Params: params, Context: map[string]any{"mode": mode}}
	reply, err := t.invoke(ctx, t.target, transport.Call{Request: request, Timeout: t.timeout})
	t.throttled = reply.HTTPStatus == http.StatusTooManyRequests
	t.sawEnvelope = t.sawEnvelope || err == nil && !reply.Bare
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		t.throttled = failure.HTTPStatus == http.StatusTooManyRequests
		return reply, failed(failure.Reason, "/skill/endpoint", "calling %s: %s", t.locate(t.target), failure.Message)
	}
	return reply, err
}

func succeeded(reply transport.Reply) bool {
	return reply.Status == api.StatusOK && reply.HTTPStatus < http.StatusMultipleChoices
}

func unexpected(reply transport.Reply, pointer, call, fix string) error {
	if reply.Bare {
		// Its words are left out, or a publish would be a way to read the errors of any service that the hub can reach.
		return failed(api.ReasonNotProtocol, pointer, "the skill answered %s with HTTP %d and no envelope: %s", call, reply.HTTPStatus, fix)
	}
	reason := api.ReasonSkillError
	if reply.Status == api.StatusTimeout {
		reason = api.ReasonTimeout
	} else if reply.HTTPStatus == http.StatusNotFound {
		reason = api.ReasonNotFound
	}
	return failed(reason, pointer, "the skill answered %s with HTTP %d, status %q, code %.70q and message %.300q: %s",
		call, reply.HTTPStatus, reply.Status, reply.Code, reply.Message, fix)
}

func failed(reason, pointer, format string, args ...any) *api.Problem {
	fault := api.Faultf(pointer, reason, format, args...)
	problem := api.Problemf(api.CodeSmokeFailed, "%s", fault.Message)
	problem.Reason, problem.Errors = reason, []api.Fault{fault}
	return problem
}
