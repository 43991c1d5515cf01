package mcp

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/domain/access"
)

func TestACauseIsLoggedAndNotSent(t *testing.T) {
	t.Parallel()
	const cause = "password authentication failed"
	var log bytes.Buffer
	s := &server{Options: Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}}
	ctx := context.WithValue(t.Context(), callerKey{}, access.Caller{})

	for _, method := range []mcp.MethodHandler{
		func(context.Context, string, mcp.Request) (mcp.Result, error) { return nil, errors.New(cause) },
		func(context.Context, string, mcp.Request) (mcp.Result, error) { panic(cause) },
	} {
		log.Reset()
		_, err := s.handleErrors(method)(ctx, "skills/list", nil)
		var sent *jsonrpc.Error
		require.ErrorAs(t, err, &sent)
		assert.EqualValues(t, jsonrpc.CodeInternalError, sent.Code)
		assert.NotContains(t, sent.Message+string(sent.Data), cause)
		assert.Contains(t, log.String(), cause)
	}

	log.Reset()
	failing := func(context.Context, *call) (any, error) { return nil, errors.New(cause) }
	result, err := s.handler(failing)(ctx, &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{}, Extra: &mcp.RequestExtra{}})
	require.NoError(t, err)
	assert.True(t, result.IsError)
	assert.JSONEq(t, `{"status": "error", "code": "INTERNAL", "message": "the hub failed: its log has the cause, under the request id"}`, result.Content[0].(*mcp.TextContent).Text)
	assert.Contains(t, log.String(), cause)
}
