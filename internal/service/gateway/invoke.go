package gateway

import (
	"context"
	"errors"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Invoke calls a skill, and then its fallback steps if it fails. Whatever goes
// wrong is in the reply, unless the request was never admitted.
func (s *Service) Invoke(ctx context.Context, caller access.Caller, wanted skill.Dependency, request Request) (Reply, error) {
	return s.serve(ctx, caller, request, func(ctx context.Context, c *call) (*target, Reply, error) {
		if caller.Delegation != nil {
			declared, found := caller.Delegation.Dependency(wanted.ID)
			if !found {
				return nil, Reply{}, api.Problemf(api.CodeForbidden,
					"a delegate token reaches only its skill's dependencies: add %.140q to them", wanted.ID.String())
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

// entryPoint picks the first tier of a call, and runs the call.
type entryPoint func(context.Context, *call) (first *target, reply Reply, err error)

// serve does what is common to every entry point: admission, the trace, the ids on the reply, the end hooks and the
// log.
func (s *Service) serve(ctx context.Context, caller access.Caller, request Request, enter entryPoint) (Reply, error) {
	c, err := admit(caller, request)
	if err != nil {
		return Reply{}, err
	}
	ctx, memory := s.Memory.Begin(ctx, caller.ID)
	defer memory.End()
	if err := memory.ForDecoding(ctx, c.Params); err != nil {
		return Reply{}, err
	}
	end := s.startTrace(ctx, c, request.Header)

	first, reply, err := enter(ctx, c)
	if err != nil {
		reply = s.errorReply(ctx, err)
	}
	if !reply.Replayed {
		reply.TraceID = c.TraceID
	}
	reply.RequestID = c.RequestID
	c.effects.report(&reply, first)
	if first != nil {
		s.warn(caller, first, &reply)
		s.runEndHooks(ctx, c, first, reply)
		s.log(ctx, c, first, reply)
	}
	end(reply)
	return reply, nil
}

// errorReply puts an error in an envelope, without the cause if it is the hub's own failure.
func (s *Service) errorReply(ctx context.Context, err error) Reply {
	if problem, known := errors.AsType[*api.Problem](err); known && problem.Code != api.CodeUnavailable {
		return Refusal(problem)
	}
	problem := logging.Disclose(ctx, s.Logger, err)
	reply := Refusal(problem)
	// The call log and the metrics count a caller that hung up as 503, not 499.
	reply.HTTPStatus = problem.Code.Status()
	return reply
}

// start checks a call against its first tier, and runs the chain. name is the name to claim, and alternates are other
// providers to try before the fallback.
func (s *Service) start(ctx context.Context, c *call, first *target, name string, alternates []*target) (Reply, error) {
	// A task stores it with its call.
	c.FoundBy = s.Learning.Redact(c.FoundBy, first.Namespace)
	if c.depth > maxDepth {
		return Reply{}, api.Problemf(api.CodeDepthExceeded,
			"this call is nested more than %d deep: look for skills that call each other in a loop", maxDepth)
	}
	if err := s.prepare(ctx, c, first); err != nil {
		return Reply{}, err
	}
	// A repeat may try the providers in another order, so the claim is needed if any of them needs one.
	if !c.scheduled && !first.needsClaim() && !slices.ContainsFunc(alternates, (*target).needsClaim) {
		return s.chain(ctx, c, first, alternates)
	}
	return s.atMostOnce(ctx, c, name, func(ctx context.Context) (Reply, error) { return s.chain(ctx, c, first, alternates) })
}
