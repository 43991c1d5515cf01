package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/domain/hookrule"
)

// Stop is a hook's refusal of a call.
type Stop struct {
	*api.Problem
	Hook string
	// RetryAfter is the time left in a quota's window.
	RetryAfter time.Duration
}

// Change runs the hooks of a phase that change the event.
func (s *Service) Change(ctx context.Context, phase *hookrule.Phase, e *hookrule.Event) *Stop {
	for _, hook := range phase.Changes {
		fires, err := hook.Fires(e)
		if fires {
			err = hook.Change(e)
		}
		if s.record(ctx, hook, fires, err); err != nil && hook.FailsClosed() {
			return s.stop(hook, failure(hook))
		}
	}
	return nil
}

// Guard runs a phase's guards. It returns the first that stops the call or, if none
// does, the first that parks it: nobody is asked to approve a call that would be denied.
func (s *Service) Guard(ctx context.Context, phase *hookrule.Phase, e *hookrule.Event, approved bool) (parks *hookrule.Hook, _ *Stop) {
	for _, hook := range phase.Guards {
		if approved && hook.SkipIfApproved() {
			continue
		}
		var decision hookrule.Decision
		fires, err := hook.Fires(e)
		if fires {
			decision, err = hook.Guard(ctx, effects{s}, e)
		}
		if s.record(ctx, hook, fires, err); err != nil && hook.FailsClosed() && !errors.Is(err, hookrule.ErrRaised) {
			decision = failure(hook)
		}
		switch {
		case decision.Refusal != nil:
			return nil, s.stop(hook, decision)
		case decision.Park:
			parks = cmp.Or(parks, hook)
		case fires && hook.OncePerCall():
			e.Asked = append(e.Asked, hook)
		}
	}
	return parks, nil
}

// Observe returns a delivery for each observer that fires. Conditions read e, and the deliveries carry redacted.
func (s *Service) Observe(ctx context.Context, observers []*hookrule.Hook, e, redacted *hookrule.Event) (due []river.JobArgs) {
	for _, hook := range observers {
		fires, err := hook.Fires(e)
		// It has acted only when its delivery succeeds.
		if s.record(ctx, hook, false, err); fires {
			due = append(due, newDelivery(hook, redacted.Event, s.Now()))
		}
	}
	return due
}

// record counts a hook's run, and logs and keeps its error.
func (s *Service) record(ctx context.Context, hook *hookrule.Hook, fired bool, err error) {
	if fired || err != nil {
		s.count(hook.Action.Type, err)
	}
	if err != nil {
		s.Logger.WarnContext(ctx, "a hook is broken", "hook", hook.Name, "error", fmt.Sprintf("%.500v", err))
		s.keepFailure(ctx, hook.ID, err)
	}
}

func (s *Service) count(action string, err error) {
	outcome := "acted"
	if err != nil {
		outcome = "broken"
	}
	s.Metrics.Hooks.WithLabelValues(action, outcome).Inc()
}

// failure does not tell the caller the cause, which could quote what the hook protects.
func failure(hook *hookrule.Hook) hookrule.Decision {
	return hook.Refuse(api.CodeHookFailed, "", "failed, so the call was stopped: the hub's log has the cause")
}

func (s *Service) stop(hook *hookrule.Hook, decision hookrule.Decision) *Stop {
	stop := &Stop{Problem: decision.Refusal, Hook: hook.Name}
	if !decision.RetryAt.IsZero() {
		stop.RetryAfter = decision.RetryAt.Sub(s.Now())
	}
	return stop
}

// effects implements hookrule.Effects.
type effects struct{ *Service }

func (s effects) SpendQuota(ctx context.Context, hook *hookrule.Hook, key string) (time.Time, bool, error) {
	return s.Store.SpendQuota(ctx, hook, key, s.Now())
}

func (s effects) Ask(ctx context.Context, hook *hookrule.Hook, e *hookrule.Event, timeout time.Duration) ([]byte, error) {
	delivery := newDelivery(hook, e.Event, s.Now())
	if delivery.URL == "" {
		return s.runScript(ctx, delivery, timeout)
	}
	header, err := delivery.sign(s.Vault.WebhookIdentity(delivery.Signer))
	if err != nil {
		return nil, err
	}
	return s.Client.Ask(ctx, delivery.URL, header, delivery.Body, timeout)
}
