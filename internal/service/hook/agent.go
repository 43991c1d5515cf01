package hook

import (
	"context"
	"encoding/json"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
)

// RunAgentEvent runs the hooks of an event from an agent's own loop, and returns their verdict.
func (s *Service) RunAgentEvent(ctx context.Context, caller access.Caller, event string, request api.EventRequest) (api.Verdict, error) {
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return api.Verdict{}, err
	}
	hooks := s.Catalog.Hooks()
	phase := hooks.Agent[event]
	if phase == nil {
		return api.Verdict{}, api.Problemf(api.CodeNotFound, "%.70q is not an agent event: post %s, %s or %s",
			event, api.EventMessage, api.EventBeforeModel, api.EventAfterModel)
	}
	e := &hookrule.Event{}
	e.Caller, e.Params, e.Context = hookrule.Identify(caller), request.Params, hookrule.CallersContext(request.Context)
	if !hookrule.Present(e.Params) {
		e.Params = json.RawMessage("{}")
	}
	stopped := s.Change(ctx, phase, e)
	if stopped != nil {
		// The params may still hold what the broken hook should have redacted.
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
