package gateway

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/limits"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/task"
	"skillshub/internal/transport"
)

// delegateGrace keeps a delegate token valid for a while after the timeout, for calls that a skill starts as it
// replies.
const delegateGrace = 30 * time.Second

// result is how one skill answered.
type result struct {
	Reply
	// outcome is what counts in the skill's health. It is empty if the result is no evidence either way.
	outcome health.Outcome
	// broken is true if the endpoint is at fault, and not just this call. It counts towards opening the breaker.
	broken bool
	// stderr is a failed script's. It stays out of the Reply, which the caller gets.
	stderr string
}

// attempt makes one call to one skill, and counts it.
func (s *Service) attempt(ctx context.Context, c *call, t *target, tier int) (result, error) {
	// Each attempt has its own id, so that a tier that failed cannot call back about the task of the next.
	c.nextTask = cmp.Or(c.approvedTask, task.NewID())
	defer func() { c.nextTask = "" }()
	began, before := time.Now(), c.effects
	r, err := s.send(ctx, c, t)
	if err != nil {
		return r, err
	}
	elapsed := time.Since(began)
	r.ServedBy = new(t.asTier(tier))
	c.attempts = append(c.attempts, api.Attempt{ServedBy: *r.ServedBy, Status: r.Status, Code: r.Code, DurationMS: milliseconds(elapsed)})

	if r.Status == api.StatusInProgress {
		// A task counts in health when it ends.
		r.Reply, err = s.openTask(ctx, c, t, r.Reply)
		return r, err
	}
	if !c.effects.sentSince(before) {
		elapsed = 0
	}
	s.count(c.caller, t, r.outcome, elapsed, c.errorsForOwner(t, r))
	return r, nil
}

func (s *Service) send(ctx context.Context, c *call, t *target) (r result, err error) {
	timeout, shortened := c.timeoutFor(t)
	if timeout <= 0 {
		return result{Reply: refusef(api.CodeSkillTimeout, "the call's deadline passed before %s could be tried", t.ID)}, nil
	}
	via, destination, err := s.transportTo(t, t.release.Endpoint)
	if err != nil {
		return r, err
	}
	leave, refused := s.endpoints.enter(t)
	if refused != nil {
		return *refused, nil
	}
	defer func() { leave(r) }()

	t.event.FreeDecoded()
	limits.ReservationOf(ctx).DoneDecoding()
	reply, err := via.Invoke(ctx, destination, transport.Call{
		Request: api.InvokeRequest{RequestID: c.RequestID, Params: t.event.Params, Context: t.event.Context},
		Header:  s.header(c, t, timeout), Timeout: timeout, Caller: c.caller.ID,
	})
	if failure, failed := errors.AsType[*outbound.Failure](err); !failed || failure.Sent {
		c.effects.recordSend(t.acts())
	}
	if err == nil && t.Kind.Traits().Imported {
		return s.interpretImported(t, reply), nil
	}
	r, err = interpret(t, reply, err)
	if shortened && r.Status == api.StatusTimeout {
		// A caller's short deadline must not hurt a skill's health, or open its breaker.
		r.outcome, r.broken = "", false
	}
	return r, err
}

func (s *Service) header(c *call, t *target, timeout time.Duration) http.Header {
	header := http.Header{api.HeaderDepth: {strconv.Itoa(c.depth)}}
	injectTrace(c.span, header)
	if t.Kind.Traits().Remote {
		header[api.HeaderCallback] = []string{s.Auth.CallbackURL(c.nextTask)}
	}
	if len(t.release.Dependencies) > 0 {
		// An approved call has had its caller looked up again, and so lost any confinement.
		caller := c.caller.ConfineTo(t.event.Caller.Namespaces)
		header.Set(api.HeaderDelegate, s.Auth.Delegate(caller, auth.Grant{
			Holder: t.String() + "@" + t.manifest.Version, Depth: c.depth, TraceID: c.TraceID,
			Expires: s.Now().Add(timeout + delegateGrace),
		}))
	}
	return header
}

// interpret turns a skill's reply, or the failure to get one, into the caller's envelope.
func interpret(t *target, reply transport.Reply, err error) (result, error) {
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		if failure.HTTPStatus == http.StatusTooManyRequests {
			// Neither a busy runner nor a rate limit shows that the skill is broken.
			return result{Reply: refusef(api.CodeSkillBusy, "%s: %s", t.ID, failure.Message)}, nil
		}
		code := api.CodeSkillUnreachable
		switch failure.Reason {
		case api.ReasonTimeout:
			code = api.CodeSkillTimeout
		case api.ReasonNotProtocol:
			code = api.CodeBadReply
		}
		refusal := refusef(code, "%s: %s", t.ID, failure.Message)
		return result{Reply: refusal, outcome: health.Failure, broken: !mayBeAboutTheCall(failure.HTTPStatus)}, nil
	} else if err != nil {
		return result{}, err
	}

	reply.Code = limits.Cut(reply.Code, limits.MaxCode)
	r := result{outcome: health.Classify(reply.Status, reply.Code, t.manifest.Errors), stderr: reply.Stderr}
	r.Status = reply.Status
	serverError := reply.HTTPStatus >= http.StatusInternalServerError
	switch {
	case r.outcome == health.Success && reply.HTTPStatus >= http.StatusMultipleChoices:
		refusal := refusef(api.CodeBadReply, "%s answered %q with HTTP %d", t.ID, reply.Status, reply.HTTPStatus)
		return result{Reply: refusal, outcome: health.Failure, broken: serverError}, nil
	case reply.Status == api.StatusOK:
		if faults := t.manifest.CheckResult(reply.Result); len(faults) > 0 {
			r.Reply = refusef(api.CodeBadOutput, "the result of %s does not fit its output_schema: tell %s", t.ID, catalog.OwnerOf(t.Settings()))
			r.outcome = health.Failure
			r.Errors = faults
		} else {
			r.HTTPStatus, r.Result = http.StatusOK, reply.Result
		}
	case reply.Status == api.StatusInProgress:
		r.HTTPStatus, r.ProgressURL, r.Message = http.StatusAccepted, reply.ProgressURL, reply.Message
		if reply.Progress != nil {
			r.Progress = new(min(max(*reply.Progress, 0), 1))
		}
	default:
		r.Code, r.Message = cmp.Or(reply.Code, string(api.CodeSkillTimeout)), reply.Message
		if serverError && r.Code != string(api.CodeInvalidParam) {
			r.outcome = health.Failure
		}
		r.HTTPStatus = errorStatus(r)
		// The standard failure codes point at the endpoint. A code that the manifest does not declare fails only this call.
		r.broken = r.outcome == health.Failure && (serverError || health.Classify(r.Status, r.Code, nil) == health.Failure)
	}
	return r, nil
}

// mayBeAboutTheCall reports whether a call's own params could have earned an HTTP status. If such a status opened the
// breaker, one caller could shut out the rest.
func mayBeAboutTheCall(status int) bool {
	return status/100 == 4 && status != http.StatusUnauthorized && status != http.StatusMethodNotAllowed
}

func errorStatus(r result) int {
	switch {
	case r.Status == api.StatusTimeout || r.Code == string(api.CodeSkillTimeout):
		return http.StatusGatewayTimeout
	case r.outcome == health.Failure:
		return http.StatusBadGateway
	case r.Code == string(api.CodeInvalidParam):
		return http.StatusBadRequest
	}
	return http.StatusUnprocessableEntity
}
