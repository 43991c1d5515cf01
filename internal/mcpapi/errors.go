package mcpapi

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"skillshub/api"
)

// problemOf returns what a caller may be told of an error. Its cause is logged, not sent.
func (s *server) problemOf(ctx context.Context, err error) *api.Problem {
	problem, known := errors.AsType[*api.Problem](err)
	switch {
	case known && problem.Status < http.StatusInternalServerError:
	case ctx.Err() != nil:
		problem = api.Problemf(api.CodeUnavailable, "the request was cancelled")
	case known:
		s.Logger.WarnContext(ctx, "request not served", "error", err)
	default:
		s.Logger.ErrorContext(ctx, "request failed", "error", err)
		problem = api.Problemf(api.CodeInternal, "the hub failed: its log has the cause")
	}
	return problem
}

// protocolError leaves the SDK's own errors as they are.
func (s *server) protocolError(ctx context.Context, err error) error {
	if _, worded := errors.AsType[*jsonrpc.Error](err); worded {
		return err
	}
	return rpcError(s.problemOf(ctx, err), jsonrpc.CodeInvalidParams)
}

// rpcError carries a problem as its data. code is for one that is the caller's fault.
func rpcError(problem *api.Problem, code int64) *jsonrpc.Error {
	if problem.Status >= http.StatusInternalServerError {
		code = jsonrpc.CodeInternalError
	}
	data, _ := json.Marshal(problem) // a problem always encodes
	return &jsonrpc.Error{Code: code, Message: problem.Error(), Data: data}
}

// refuse answers a request whose message was never read, and so has no id.
func refuse(w http.ResponseWriter, problem *api.Problem) {
	code := int64(jsonrpc.CodeInvalidRequest)
	if problem.Code == api.CodeMalformed {
		code = jsonrpc.CodeParseError
	}
	body, _ := encode(map[string]any{"jsonrpc": "2.0", "id": nil, "error": rpcError(problem, code)})
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(problem.Status)
	_, _ = w.Write(body)
}
