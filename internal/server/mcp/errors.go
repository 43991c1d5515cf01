package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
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
func writeError(w http.ResponseWriter, problem *api.Problem) {
	code := int64(jsonrpc.CodeInvalidRequest)
	if problem.Code == api.CodeMalformed {
		code = jsonrpc.CodeParseError
	}
	body, _ := encode(map[string]any{"jsonrpc": "2.0", "id": nil, "error": rpcError(problem, code)})
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(problem.Status)
	_, _ = w.Write(body)
}
