package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/format/jsonyaml"
)

// protocolError leaves the SDK's own errors as they are.
func (s *server) protocolError(ctx context.Context, err error) error {
	if _, isRPC := errors.AsType[*jsonrpc.Error](err); isRPC {
		return err
	}
	return rpcError(logging.Disclose(ctx, s.Logger, err), jsonrpc.CodeInvalidParams)
}

// rpcError wraps a problem as a JSON-RPC error. code applies only to a client error (4xx).
func rpcError(problem *api.Problem, code int64) *jsonrpc.Error {
	if problem.Status >= http.StatusInternalServerError {
		code = jsonrpc.CodeInternalError
	}
	data, _ := json.Marshal(problem) // a problem always encodes
	return &jsonrpc.Error{Code: code, Message: problem.Error(), Data: data}
}

// writeError answers a request whose message was never parsed, so the reply has no id.
func writeError(w http.ResponseWriter, problem *api.Problem) { writeErrorTo(w, "", problem) }

func writeErrorTo(w http.ResponseWriter, id jsonyaml.Value, problem *api.Problem) {
	if problem.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(problem.Status)
	_, _ = io.WriteString(w, string(errorResponse(id, problem))) //nolint:gosec // it is JSON, and is sent as such
}

// errorResponse refuses a message before the SDK has seen it.
func errorResponse(id jsonyaml.Value, problem *api.Problem) jsonyaml.Value {
	if problem.Code == api.CodeMalformed {
		return encodeError(id, rpcError(problem, jsonrpc.CodeParseError))
	}
	return encodeError(id, rpcError(problem, jsonrpc.CodeInvalidRequest))
}

func encodeError(id jsonyaml.Value, refusal *jsonrpc.Error) jsonyaml.Value {
	body, _ := encode(map[string]any{"jsonrpc": "2.0", "id": json.RawMessage(cmp.Or(id, "null")), "error": refusal}) // it always encodes
	return jsonyaml.Value(body)
}
