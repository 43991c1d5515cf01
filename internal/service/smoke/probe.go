package smoke

import (
	"context"
	"errors"
	"time"

	"skillshub/api"
	"skillshub/internal/format/manifest"
)

// probeTimeout keeps skills with long timeouts from holding up the others' probes.
const probeTimeout = 8 * time.Second

// Sign is what a probe learned.
type Sign string

// The signs of life.
const (
	Alive   Sign = "alive"
	Dead    Sign = "dead"
	Unknown Sign = "unknown"
)

// Probe looks for signs of life with one call that cannot act, or with none if
// there is no such call.
func (t *Tester) Probe(ctx context.Context, m *manifest.Manifest, endpoint string) (sign Sign, reason string, err error) {
	if !m.SelfCheck && !m.Input.RejectsEmpty() {
		return Unknown, "", nil
	}
	run, err := t.newTrial(m, endpoint)
	if err != nil {
		return Unknown, "", err
	}
	shortened := run.timeout > probeTimeout
	run.timeout = min(run.timeout, probeTimeout)
	if m.SelfCheck {
		err = run.selfCheck(ctx)
	} else {
		err = run.emptyParams(ctx)
	}

	sign = Alive
	if problem, failed := errors.AsType[*api.Problem](err); failed {
		sign, reason, err = Dead, problem.Reason, nil
		// It may well serve callers who have credentials, params or more patience.
		if run.throttled || reason == api.ReasonUnauthorized || reason == api.ReasonAcceptedInvalidParams || reason == api.ReasonTimeout && shortened {
			sign = Unknown
		}
	}
	if err == nil {
		t.Metrics.Probes.WithLabelValues(string(sign)).Inc()
	}
	return sign, reason, err
}
