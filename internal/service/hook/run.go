package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/format/jsonyaml"
)

// Stop is a guard's refusal of a call.
type Stop struct {
	*api.Problem
	Hook string
	// RetryAfter is when a quota's window ends.
	RetryAfter time.Duration
}

func stop(hook *hookrule.Hook, code api.Code, message, otherwise string) *Stop {
	return &Stop{Problem: api.Problemf(code, "%s", cmp.Or(message, fmt.Sprintf("the hook %q %s", hook.Name, otherwise))), Hook: hook.Name}
}

// Change runs a phase's set and redact hooks.
func (s *Service) Change(ctx context.Context, phase *hookrule.Phase, e *hookrule.Event) *Stop {
	for _, hook := range phase.Changes {
		fires, err := hook.Fires(e)
		if fires {
			err = hook.Change(e)
		}
		if stopped := s.settle(ctx, hook, fires, err); stopped != nil {
			return stopped
		}
	}
	return nil
}

// Guard runs a phase's guards, and returns the first that stops the call or else
// the first that would park it: nobody is asked to approve what would be denied.
// A call that was approved has already spent its quotas.
func (s *Service) Guard(ctx context.Context, phase *hookrule.Phase, e *hookrule.Event, approved bool) (parks *hookrule.Hook, stopped *Stop) {
	for _, hook := range phase.Guards {
		kind := hook.Action.Type
		if approved && (kind == api.ActionApprove || kind == api.ActionQuota) {
			continue
		}
		fires, err := hook.Fires(e)
		if fires {
			if hook.Event == api.EventTaskStart && kind != api.ActionDeny && kind != api.ActionApprove {
				e.Asked = append(e.Asked, hook)
			}
			switch kind {
			case api.ActionDeny:
				stopped = stop(hook, api.CodeDenied, hook.Action.Message, "denies this call")
			case api.ActionApprove:
				parks = cmp.Or(parks, hook)
			case api.ActionQuota:
				stopped, err = s.spend(ctx, hook, e)
			default:
				stopped, err = s.consult(ctx, hook, e)
			}
		}
		if stopped = cmp.Or(s.settle(ctx, hook, fires, err), stopped); stopped != nil {
			// It must refuse the next tier too.
			e.Asked = slices.DeleteFunc(e.Asked, func(asked *hookrule.Hook) bool { return asked == hook })
			return nil, stopped
		}
	}
	return parks, nil
}

// settle counts a hook's run. The cause of a fault is logged and not sent, since
// it could quote what the hook protects.
func (s *Service) settle(ctx context.Context, hook *hookrule.Hook, fired bool, err error) *Stop {
	if err == nil {
		if fired {
			s.Metrics.Hooks.WithLabelValues(hook.Action.Type, "acted").Inc()
		}
		return nil
	}
	s.Metrics.Hooks.WithLabelValues(hook.Action.Type, "broken").Inc()
	s.Logger.WarnContext(ctx, "a hook is broken", "hook", hook.Name, "error", fmt.Sprintf("%.500v", err))
	if !hook.Guards() {
		return nil
	}
	return stop(hook, api.CodeHookFailed, "", "could not do its work, so the call was stopped: the hub's log has the cause")
}

func (s *Service) spend(ctx context.Context, hook *hookrule.Hook, e *hookrule.Event) (*Stop, error) {
	key, err := hook.QuotaKey(e)
	if err != nil {
		return nil, err
	}
	ends, allowed, err := s.Store.SpendQuota(ctx, hook, key, s.Now())
	if err != nil || allowed {
		return nil, err
	}
	stopped := stop(hook, api.CodeQuotaExceeded, hook.Action.Message,
		fmt.Sprintf("allows %d calls in %s: try again at %s", hook.Action.Limit, hook.Action.Window, ends.UTC().Format(time.RFC3339)))
	stopped.RetryAfter = ends.Sub(s.Now())
	return stopped, nil
}

// consult asks a blocking webhook or script. Any answer without a verdict allows.
func (s *Service) consult(ctx context.Context, hook *hookrule.Hook, e *hookrule.Event) (*Stop, error) {
	answer, err := s.send(ctx, NewDelivery(hook, e.Event, s.Now()), hook.Timeout())
	// Some servers begin with a byte order mark, which must not turn a deny into no verdict.
	answer = bytes.TrimPrefix(answer, []byte("\uFEFF"))
	if err != nil || !jsonyaml.ValueOf(answer).IsObject() {
		return nil, err
	}
	var verdict api.Verdict
	if err := json.Unmarshal(answer, &verdict); err != nil {
		return nil, err
	}
	switch verdict.Verdict {
	case api.VerdictDeny:
		return stop(hook, api.CodeDenied, fmt.Sprintf("%.1000s", verdict.Message), "denies this call"), nil
	case api.VerdictAllow:
		// A skill's params have been checked by now, and may have been approved.
		if given(verdict.Params) && e.Skill == nil {
			e.SetParams(verdict.Params)
		}
		if given(verdict.Result) && e.Result != nil {
			e.SetResult(verdict.Result)
		}
	case "":
	default:
		return nil, fmt.Errorf("its verdict is %.70q, and not allow or deny", verdict.Verdict)
	}
	return nil, nil
}

// given takes null for a field that a typed receiver left unset.
func given(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

// Observe returns the deliveries that an event is due. They hold it as it is shown.
func (s *Service) Observe(ctx context.Context, observers []*hookrule.Hook, e, shown *hookrule.Event) (due []river.JobArgs) {
	for _, hook := range observers {
		fires, err := hook.Fires(e)
		if _ = s.settle(ctx, hook, fires, err); fires {
			due = append(due, NewDelivery(hook, shown.Event, s.Now()))
		}
	}
	return due
}

// Judge runs the hooks of one step of an agent's own loop.
func (s *Service) Judge(ctx context.Context, caller access.Caller, event string, request api.EventRequest) (api.Verdict, error) {
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return api.Verdict{}, err
	}
	hooks := s.Catalog.Hooks()
	phase := hooks.Agent[event]
	if phase == nil {
		return api.Verdict{}, api.Problemf(api.CodeNotFound, "an agent has no event %.70q: post %s, %s or %s", event, api.EventMessage, api.EventBeforeModel, api.EventAfterModel)
	}
	e := &hookrule.Event{Event: api.Event{Caller: hookrule.Identify(caller), Params: request.Params, Context: hookrule.CallersContext(request.Context)}}
	if !given(e.Params) {
		e.Params = json.RawMessage("{}")
	}
	stopped := s.Change(ctx, phase, e)
	if stopped != nil {
		// It may still hold what the broken hook was to hide.
		e.SetParams(nil)
	} else {
		_, stopped = s.Guard(ctx, phase, e, false)
	}
	verdict := api.Verdict{Verdict: api.VerdictAllow, Params: e.Params, Context: e.Context}
	if stopped != nil {
		verdict = api.Verdict{Verdict: api.VerdictDeny, Code: string(stopped.Code), Hook: stopped.Hook, Message: stopped.Detail}
		e.Error = &api.EventFailure{Code: verdict.Code, Message: verdict.Message}
	}
	due := s.Observe(ctx, hooks.Observers[event], e, e)
	if err := s.Store.Alongside(ctx, due, nil); err != nil {
		// An observer never stops an agent.
		s.Metrics.Deliveries.WithLabelValues("dropped").Add(float64(len(due)))
		s.Logger.WarnContext(ctx, "an event's deliveries were not stored", "event", event, "error", err)
	}
	return verdict, nil
}
