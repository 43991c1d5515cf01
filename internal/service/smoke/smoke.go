// Package smoke has a skill's transport verify it: fully before a version is
// offered, and with a quick probe from time to time after that.
package smoke

import (
	"context"
	"errors"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/domain/limits"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/secrets"
	"skillshub/internal/transport"
)

// Tester runs smoke tests and probes.
type Tester struct {
	Transports transport.Set
	Vault      *secrets.Vault
	Memory     *limits.CallMemory
	Metrics    *metrics.Set
}

// Skips reports whether skills of a kind go untested. Only a package that this
// hub cannot call does, since it can still be installed.
func (t *Tester) Skips(kind api.Kind) bool {
	_, unavailable := t.Transports.For(kind)
	return unavailable != nil && kind.Packaged()
}

// WouldAct returns a fault if the smoke test could make a skill do real work,
// and its publisher has not allowed that with execute.
func (t *Tester) WouldAct(kind api.Kind, m *manifest.Manifest, execute bool) []api.Fault {
	if via, unavailable := t.Transports.For(kind); unavailable != nil || execute || !via.VerifyMayAct(m) {
		return nil
	}
	return []api.Fault{api.Faultf("/skill/input_schema", "smoke_would_act",
		`no parameter is required, so a smoke invoke with empty params could really act: declare "idempotent": true, `+
			`or "self_check": true, or allow the call with ?smoke=execute`)}
}

// Run is the smoke test of one version. execute allows a call that could do real work.
func (t *Tester) Run(ctx context.Context, kind api.Kind, target transport.Target, execute bool) (api.Smoke, error) {
	if t.Skips(kind) {
		return api.Smoke{Level: api.SmokeNone}, nil
	}
	if err := api.Refuse(api.CodeSmokeWouldAct, t.WouldAct(kind, target.Manifest, execute)...); err != nil {
		return api.Smoke{}, err
	}
	began := time.Now()
	report, err := t.verify(ctx, kind, target, transport.Full)
	report.DurationMS = time.Since(began).Milliseconds()
	if failure := failureOf(err); failure != nil {
		t.Metrics.Smokes.WithLabelValues(failure.Reason).Inc()
	} else if err == nil {
		t.Metrics.Smokes.WithLabelValues("passed").Inc()
	}
	return report.Smoke, err
}

// Sign is the outcome of a probe.
type Sign string

// The outcomes of a probe.
const (
	Alive   Sign = "alive"
	Dead    Sign = "dead"
	Unknown Sign = "unknown"
)

// Probe checks whether a skill is up, without making it act. reason says how the check failed, if it did.
func (t *Tester) Probe(ctx context.Context, kind api.Kind, target transport.Target) (sign Sign, reason string, err error) {
	report, err := t.verify(ctx, kind, target, transport.Probe)
	if failure := failureOf(err); failure != nil {
		sign, reason = Dead, failure.Reason
	} else if err != nil || report.Inconclusive && report.Calls == 0 {
		return Unknown, "", err
	} else {
		sign = Alive
	}
	if report.Inconclusive {
		sign = Unknown
	}
	t.Metrics.Probes.WithLabelValues(string(sign)).Inc()
	return sign, reason, nil
}

func (t *Tester) verify(ctx context.Context, kind api.Kind, target transport.Target, check transport.Check) (_ transport.Report, err error) {
	via, unavailable := t.Transports.For(kind)
	if unavailable != nil {
		return transport.Report{}, unavailable.Problem(target.Manifest.ID())
	}
	if kind.Traits().Remote {
		if target.Identity, err = t.Vault.Identity(target.Manifest.Namespace, target.Endpoint); err != nil {
			return transport.Report{}, err
		}
	}
	ctx, memory := t.Memory.Begin(ctx, "namespace "+target.Manifest.Namespace)
	defer memory.End()
	return via.Verify(ctx, target, check)
}

// failureOf returns err if it says that the skill failed its check, and nil if the trouble was the hub's.
func failureOf(err error) *api.Problem {
	if problem, ok := errors.AsType[*api.Problem](err); ok && problem.Code == api.CodeSmokeFailed {
		return problem
	}
	return nil
}
