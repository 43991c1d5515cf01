package skillserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"

	"skillshub/api"
	"skillshub/api/client"
)

const (
	codeNotRun           api.Code = "NOT_RUN"
	codeDependencyFailed api.Code = "DEPENDENCY_FAILED"
)

// Refuse returns an expected error, whose code and message the caller sees. The code should be
// INVALID_PARAM or one of the manifest's errors: any other is sent as a failure, which counts against the
// skill's health.
func Refuse(code api.Code, format string, args ...any) error {
	return &refusalError{code, fmt.Sprintf(format, args...)}
}

// ErrDeferred is returned by a function that has handed its work on, with [Call.CallbackURL]. The call becomes a task,
// which ends when any process passes its outcome to [client.Client.Callback]. It is not for a skill with [AsTask].
var ErrDeferred = errors.New("only a call through the hub, to a skill without AsTask, can be deferred")

type refusalError struct {
	code    api.Code
	message string
}

func (e *refusalError) Error() string { return string(e.code) + ": " + e.message }

// outcome is an envelope with its HTTP status.
type outcome struct {
	api.Envelope
	httpStatus int
}

func refusedWith(code api.Code, message string) outcome {
	return outcome{api.Envelope{Status: api.StatusError, Code: string(code), Message: message}, http.StatusUnprocessableEntity}
}

// failure is for the hub's own codes, each of which has its status.
func failure(code api.Code, message string) outcome {
	answer := refusedWith(code, message)
	answer.httpStatus = code.Status()
	return answer
}

func (s *Skill) perform(ctx context.Context, run work) (answer outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = s.explain(ctx, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	result, err := run(ctx)
	if err != nil {
		return s.explain(ctx, err)
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return s.explain(ctx, fmt.Errorf("encode the result: %w", err))
	}
	return outcome{api.Envelope{Status: api.StatusOK, Result: encoded}, http.StatusOK}
}

func (s *Skill) explain(ctx context.Context, err error) outcome {
	if errors.Is(err, ErrDeferred) && CallOf(ctx).CallbackURL != "" && s.tasks == nil {
		return outcome{api.Envelope{Status: api.StatusInProgress}, http.StatusAccepted}
	}
	if refusal, ok := errors.AsType[*refusalError](err); ok {
		if refusal.code == api.CodeInvalidParam {
			return failure(refusal.code, refusal.message)
		}
		answer := refusedWith(refusal.code, refusal.message)
		if !s.declares(answer.Code) {
			answer.httpStatus = http.StatusInternalServerError
		}
		return answer
	}
	dependency, failed := errors.AsType[*client.InvokeError](err)
	if failed && s.declares(dependency.Reply.Code) {
		return refusedWith(api.Code(dependency.Reply.Code), dependency.Reply.Message)
	}
	s.logger.ErrorContext(ctx, "the call failed", "request_id", CallOf(ctx).RequestID, "error", err)
	switch {
	case failed:
		answer := refusedWith(codeDependencyFailed, "a skill that this one needs answered "+dependency.Reply.Code)
		answer.httpStatus = http.StatusBadGateway
		return answer
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		answer := failure(api.CodeSkillTimeout, "the skill ran out of time")
		answer.Status = api.StatusTimeout
		return answer
	}
	return failure(api.CodeInternal, "the skill failed: its log has the cause")
}

func (s *Skill) declares(code string) bool {
	return slices.ContainsFunc(s.spec.Errors, func(declared api.DeclaredError) bool { return declared.Code == code })
}
