package logging

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"skillshub/api"
)

// statusClientGone is nginx's status for a client that hung up.
const statusClientGone = 499

// Disclose returns the problem to send to a caller for an error. The cause of an
// internal failure is logged instead of sent.
func Disclose(ctx context.Context, logger *slog.Logger, err error) *api.Problem {
	problem, known := errors.AsType[*api.Problem](err)
	switch {
	case known && problem.Status < http.StatusInternalServerError:
	case ctx.Err() != nil:
		problem = api.Problemf(api.CodeUnavailable, "the request was cancelled")
		problem.Status = statusClientGone
	case known:
		logger.WarnContext(ctx, "request not served", "error", err)
	default:
		logger.ErrorContext(ctx, "request failed", "error", err)
		problem = api.Problemf(api.CodeInternal, "the hub failed: its log has the cause, under the request id")
	}
	return problem
}
