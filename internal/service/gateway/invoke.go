package gateway

import (
	"context"
	"errors"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
)

// Invoke calls a skill, and then its fallback steps if it fails. Whatever goes
// wrong is in the reply, unless the request was never admitted.
func (s *Service) Invoke(ctx context.Context, caller access.Caller, wanted skill.Dependency, request Request) (Reply, error) {
	return s.serve(ctx, caller, request, func(ctx context.Context, c *call) (*target, Reply, error) {
		if caller.Delegation != nil {
			declared, found := caller.Delegation.Dependency(wanted.ID)
			if !found {
				return nil, Reply{}, api.Problemf(api.CodeForbidden, "a delegate token reaches only its skill's dependencies: add %.140q to them", wanted.ID.String())
			}
			if wanted.Range.String() == "" {
				wanted = declared
			}
		}
		first, err := s.route(ctx, c, wanted)
		if err != nil {
			return nil, Reply{}, err
		}
		reply, err := s.start(ctx, c, first, first.Key(), nil)
		return first, reply, err
	})
}

// serve gives every entrance what they share: admission, the trace, the depth
// limit, the caller's ids on the reply, and the log.
func (s *Service) serve(ctx context.Context, caller access.Caller, request Request, enter func(context.Context, *call) (*target, Reply, error)) (Reply, error) {
	c, err := admit(caller, request)
	if err != nil {
		return Reply{}, err
	}
	end := s.startTrace(ctx, c, request.Header)

	first, reply, err := enter(ctx, c)
	if err != nil {
		reply = s.explain(ctx, err)
	}
	if !reply.Replayed {
		reply.TraceID = c.TraceID
	}
	reply.RequestID, reply.Acted = c.RequestID, reply.Acted || c.acted
	if first != nil {
		if reply.Code == string(api.CodeOutcomeUnknown) {
			reply.Acted = first.acts() || len(first.manifest.Fallback) > 0
		}
		s.conclude(ctx, c, first, reply)
		s.log(ctx, c, first, reply)
	}
	end(reply)
	return reply, nil
}

func (s *Service) explain(ctx context.Context, err error) Reply {
	problem, ok := errors.AsType[*api.Problem](err)
	switch {
	case ok && problem.Code != api.CodeUnavailable:
	case ctx.Err() != nil:
		problem = api.Problemf(api.CodeUnavailable, "the caller hung up")
	case ok:
		s.Logger.WarnContext(ctx, "call not served", "error", err)
	default:
		s.Logger.ErrorContext(ctx, "call failed", "error", err)
		problem = api.Problemf(api.CodeInternal, "the hub failed: its log has the cause")
	}
	return Refusal(problem)
}

// start checks a call against its first tier, and runs the chain. name is what a
// repeat will ask for, and spares are other providers to try before the fallback.
func (s *Service) start(ctx context.Context, c *call, first *target, name string, spares []*target) (Reply, error) {
	if c.depth > maxDepth {
		return Reply{}, api.Problemf(api.CodeDepthExceeded, "this call is nested more than %d deep: look for skills that call each other in a loop", maxDepth)
	}
	if err := s.prepare(ctx, c, first); err != nil {
		if first.unready == nil {
			s.count(c.caller, first, health.Refusal, 0)
		}
		return Reply{}, err
	}
	// A repeat may meet the providers in another order, so any that acts needs the claim.
	if !c.scheduled && !first.needsClaim() && !slices.ContainsFunc(spares, (*target).needsClaim) {
		return s.chain(ctx, c, first, spares)
	}
	return s.once(ctx, c, name, func(ctx context.Context) (Reply, error) { return s.chain(ctx, c, first, spares) })
}
