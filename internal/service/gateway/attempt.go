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
	"skillshub/internal/service/auth"
	"skillshub/internal/transport"
)

// delegateGrace lets a skill start its dependencies' work just as its own reply leaves.
const delegateGrace = 30 * time.Second

// result is how one skill answered.
type result struct {
	Reply
	// outcome is empty if it says nothing about the skill.
	outcome health.Outcome
	// broken is true for trouble with the endpoint, rather than with this call.
	broken bool
	// unsent is true if the skill cannot have received the call.
	unsent bool
}

// attempt makes one call to one skill, and counts it.
func (s *Service) attempt(ctx context.Context, c *call, t *target, tier int) (result, error) {
	began := time.Now()
	r, err := s.send(ctx, c, t)
	if err != nil {
		return r, err
	}
	elapsed := time.Since(began)
	r.ServedBy = new(t.asTier(tier))
	c.attempts = append(c.attempts, api.Attempt{ServedBy: *r.ServedBy, Status: r.Status, Code: r.Code, DurationMS: milliseconds(elapsed)})

	if r.Status == api.StatusInProgress {
		// It counts in health when it ends.
		r.Reply, err = s.openTask(ctx, c, t, r.Reply)
		return r, err
	}
	if r.unsent {
		elapsed = 0
	}
	s.count(c.caller, t, r.outcome, elapsed)
	return r, nil
}

func (s *Service) send(ctx context.Context, c *call, t *target) (r result, err error) {
	timeout, shortened := c.patience(t)
	if timeout <= 0 {
		return result{Reply: refusef(api.CodeSkillTimeout, "the call's deadline passed before %s could be tried", t.ID), unsent: true}, nil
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

	reply, err := via.Invoke(ctx, destination, transport.Call{
		Request: api.InvokeRequest{RequestID: c.RequestID, Params: t.event.Params, Context: t.event.Context},
		Header:  s.header(c, t, timeout), Timeout: timeout,
	})
	r, err = judge(t, reply, err)
	c.sent, c.acted = c.sent || !r.unsent, c.acted || !r.unsent && t.acts()
	if shortened && r.Status == api.StatusTimeout {
		// A caller's impatience must not mark a skill, or open its breaker.
		r.outcome, r.broken = "", false
	}
	return r, err
}

func (s *Service) header(c *call, t *target, timeout time.Duration) http.Header {
	header := http.Header{api.HeaderDepth: {strconv.Itoa(c.depth)}}
	injectTrace(c.span, header)
	if len(t.release.Dependencies) > 0 {
		header.Set(api.HeaderDelegate, s.Auth.Delegate(auth.Grant{
			Caller: c.caller.ID, Holder: t.String() + "@" + t.manifest.Version, Depth: c.depth, TraceID: c.TraceID,
			Expires: s.Now().Add(timeout + delegateGrace),
		}))
	}
	return header
}

// judge turns whatever a skill did into the caller's envelope.
func judge(t *target, reply transport.Reply, err error) (result, error) {
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		if !failure.Sent && failure.HTTPStatus == http.StatusTooManyRequests {
			// A full runner says nothing of the script.
			return result{Reply: refusef(api.CodeSkillBusy, "%s: %s", t.ID, failure.Message), unsent: true}, nil
		}
		code := api.CodeSkillUnreachable
		switch failure.Reason {
		case api.ReasonTimeout:
			code = api.CodeSkillTimeout
		case api.ReasonNotProtocol:
			code = api.CodeBadReply
		}
		return result{refusef(code, "%s: %s", t.ID, failure.Message), health.Failure, true, !failure.Sent}, nil
	} else if err != nil {
		return result{}, err
	}

	r := result{outcome: health.Classify(reply.Status, reply.Code, t.manifest.Errors)}
	r.Status = reply.Status
	serverError := reply.HTTPStatus >= http.StatusInternalServerError
	switch {
	case r.outcome == health.Success && reply.HTTPStatus >= http.StatusMultipleChoices:
		return result{Reply: refusef(api.CodeBadReply, "%s answered %q with HTTP %d", t.ID, reply.Status, reply.HTTPStatus), outcome: health.Failure, broken: serverError}, nil
	case reply.Status == api.StatusOK:
		if misfits := t.manifest.CheckResult(reply.Result); len(misfits) > 0 {
			r = result{Reply: refusef(api.CodeBadOutput, "the result of %s does not fit its output_schema: tell its owner", t.ID), outcome: health.Failure}
			r.Errors = misfits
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
		// An undeclared code is this call's trouble; the standard ones are the endpoint's.
		r.broken = r.outcome == health.Failure && (serverError || health.Classify(r.Status, r.Code, nil) == health.Failure)
	}
	return r, nil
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
