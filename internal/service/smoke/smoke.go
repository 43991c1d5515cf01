// Package smoke proves that an endpoint serves a manifest, with calls that
// cannot act unless the publisher says that they may.
package smoke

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
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/secrets"
)

// maxReport bounds the self-check report that is kept with a version.
const maxReport = 16 << 10

var noParams = json.RawMessage("{}")

// Tester makes smoke invokes.
type Tester struct {
	Client *outbound.Client
	// Runner is nil on a hub that has none.
	Runner  *outbound.Runner
	Vault   *secrets.Vault
	Metrics *metrics.Set
}

// WouldAct returns a fault if the only call that could test a skill might really
// act, and its publisher has not allowed that.
func WouldAct(m *manifest.Manifest, execute bool) []api.Fault {
	if m.Input.RejectsEmpty() || m.SelfCheck || m.Idempotent || execute {
		return nil
	}
	return []api.Fault{api.Faultf("/skill/input_schema", "smoke_would_act",
		`no parameter is required, so a smoke invoke with empty params could really act: declare "idempotent": true, `+
			`or "self_check": true, or allow the call with ?smoke=execute`)}
}

// Run tests an endpoint. execute allows a call that could act.
func (t *Tester) Run(ctx context.Context, m *manifest.Manifest, endpoint string, execute bool) (api.Smoke, error) {
	run, err := t.newTrial(m, endpoint)
	if err != nil {
		return api.Smoke{}, err
	}
	return t.run(ctx, run, execute)
}

// RunScript is Run for a script, on the runner.
func (t *Tester) RunScript(ctx context.Context, m *manifest.Manifest, script outbound.Script, execute bool) (api.Smoke, error) {
	return t.run(ctx, &trial{
		manifest: m, endpoint: "the script on the runner", timeout: manifest.Timeout(&m.Spec), report: api.Smoke{Level: api.SmokeProtocol},
		invoke: func(ctx context.Context, call outbound.Call) (outbound.Reply, error) {
			return t.Runner.Invoke(ctx, script, call)
		},
	}, execute)
}

func (t *Tester) run(ctx context.Context, run *trial, execute bool) (api.Smoke, error) {
	if err := api.Refuse(api.CodeSmokeWouldAct, WouldAct(run.manifest, execute)...); err != nil {
		return api.Smoke{}, err
	}
	began := time.Now()
	err := run.all(ctx)
	run.report.DurationMS = time.Since(began).Milliseconds()
	if problem, failed := errors.AsType[*api.Problem](err); failed {
		t.Metrics.Smokes.WithLabelValues(problem.Reason).Inc()
	} else if err == nil {
		t.Metrics.Smokes.WithLabelValues("passed").Inc()
	}
	return run.report, err
}

type trial struct {
	invoke   func(context.Context, outbound.Call) (outbound.Reply, error)
	manifest *manifest.Manifest
	endpoint string
	identity outbound.Identity
	timeout  time.Duration
	report   api.Smoke
	// throttled is true if the last call was answered with 429.
	throttled bool
}

func (t *Tester) newTrial(m *manifest.Manifest, endpoint string) (*trial, error) {
	identity, err := t.Vault.Identity(m.Namespace, endpoint)
	return &trial{
		invoke: t.Client.Invoke, manifest: m, endpoint: endpoint, identity: identity,
		timeout: manifest.Timeout(&m.Spec), report: api.Smoke{Level: api.SmokeProtocol},
	}, err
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
			`the skill answered %q to empty params, which its input_schema forbids: check params, and answer {"status": "error", "code": "INVALID_PARAM"}`, reply.Status)
	case reply.Status == api.StatusError && slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusUnprocessableEntity}, reply.HTTPStatus):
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
		return unexpected(reply, pointer, "this example", `mend the skill or the example, which must give "ok"`)
	}
	misfits := t.manifest.CheckResult(reply.Result)
	if len(misfits) == 0 {
		return nil
	}
	problem := failed(api.ReasonBadOutput, pointer, "the result of this example does not fit output_schema: mend the skill or the schema")
	for _, misfit := range misfits {
		problem.Errors = append(problem.Errors, api.Faultf(pointer, misfit.Code, "%s: %s", misfit.Pointer, misfit.Message))
	}
	return problem
}

func (t *trial) call(ctx context.Context, mode string, params json.RawMessage) (outbound.Reply, error) {
	t.report.Calls++
	reply, err := t.invoke(ctx, outbound.Call{
		URL:      t.endpoint,
		Version:  t.manifest.Version,
		Timeout:  t.timeout,
		Identity: t.identity,
		Request:  api.InvokeRequest{RequestID: mode + "-" + rand.Text(), Params: params, Context: map[string]any{"mode": mode}},
	})
	t.throttled = reply.HTTPStatus == http.StatusTooManyRequests
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		t.throttled = failure.HTTPStatus == http.StatusTooManyRequests
		return reply, failed(failure.Reason, "/skill/endpoint", "calling %s: %s", t.endpoint, failure.Message)
	}
	return reply, err
}

func succeeded(reply outbound.Reply) bool {
	return reply.Status == api.StatusOK && reply.HTTPStatus < http.StatusMultipleChoices
}

func unexpected(reply outbound.Reply, pointer, call, fix string) error {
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
