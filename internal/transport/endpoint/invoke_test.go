package endpoint

import (
	"compress/gzip"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
)

func TestInvokeSpeaksTheProtocol(t *testing.T) {
	t.Parallel()
	client, call := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.JSONEq(t, `{"request_id":"r1","params":{},"context":{"mode":"smoke"}}`, string(body))
		assert.Equal(t, "application/json", r.Header.Get("Content-Type"))
		assert.Equal(t, "1.4.0", r.Header.Get(api.HeaderVersion))
		assert.Equal(t, "1", r.Header.Get("Extra"))
		_, _ = io.WriteString(w, `{"status":"ok","result":{"id":9007199254740993}}`)
	})
	call.Version, call.Header = "1.4.0", http.Header{"Extra": {"1"}}
	call.Request = api.InvokeRequest{RequestID: "r1", Context: map[string]any{"mode": api.ModeSmoke}}

	reply, err := client.Invoke(t.Context(), call)
	require.NoError(t, err)
	assert.Contains(t, string(reply.Result), "9007199254740993")
	assert.Len(t, call.Header, 1, "the caller's header is left alone")
}

func TestInvokeAcceptsOnlyAValidEnvelope(t *testing.T) {
	t.Parallel()
	const refusal = `{"status":"error","code":"INVALID_PARAM","message":"SECRET"}`
	result := func(value string) string { return `{"status":"ok","result":` + value + `}` }
	nested := func(depth int) string { return result(strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1)) }

	for name, test := range map[string]struct {
		status       int
		body, reason string
	}{
		"null result":        {200, result("null"), ""},
		"byte order mark":    {200, "\ufeff" + okReply, ""},
		"error with 200":     {200, refusal, ""},
		"error with 404":     {404, refusal, ""},
		"error with 500":     {500, refusal, ""},
		"timeout":            {504, `{"status":"timeout"}`, ""},
		"task":               {202, `{"status":"in_progress","task_id":"1","progress_url":"/1"}`, ""},
		"64 deep":            {200, nested(64), ""},
		"65 deep":            {200, nested(65), api.ReasonNotProtocol},
		"envelope with 401":  {401, refusal, api.ReasonUnauthorized},
		"page with 403":      {403, "SECRET", api.ReasonUnauthorized},
		"page with 404":      {404, "SECRET", api.ReasonNotFound},
		"page with 405":      {405, "SECRET", api.ReasonNotFound},
		"page":               {200, "<p>SECRET", api.ReasonNotProtocol},
		"nothing":            {200, "", api.ReasonNotProtocol},
		"array":              {200, `["SECRET"]`, api.ReasonNotProtocol},
		"health check":       {200, `{"status":"ok"}`, api.ReasonNotProtocol},
		"unknown status":     {200, `{"status":"SECRET"}`, api.ReasonNotProtocol},
		"error without code": {200, `{"status":"error","message":"SECRET"}`, api.ReasonNotProtocol},
		"numeric code":       {200, `{"status":"error","code":400}`, api.ReasonNotProtocol},
		"task without URL":   {202, `{"status":"in_progress","task_id":"1"}`, ""},
		"NUL":                {200, result(`"SECRET\u0000"`), api.ReasonNotProtocol},
		"bad UTF-8":          {200, result("\"SECRET\xff\""), api.ReasonNotProtocol},
		"trailing text":      {200, okReply + "SECRET", api.ReasonNotProtocol},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, call := serve(t, answer(test.status, test.body))
			reply, err := client.Invoke(t.Context(), call)
			if test.reason != "" {
				assert.Equal(t, test.status, requireFailure(t, err, test.reason, true).HTTPStatus)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, test.status, reply.HTTPStatus)
			assert.Contains(t, test.body, `"status":"`+string(reply.Status)+`"`)
		})
	}
}

func TestReplyLimitCountsDecompressedBytes(t *testing.T) {
	t.Parallel()
	for _, compressed := range []bool{false, true} {
		invoke := func(size int) error {
			client, call := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				var body io.Writer = w
				if compressed {
					w.Header().Set("Content-Encoding", "gzip")
					zipped := gzip.NewWriter(w)
					defer zipped.Close()
					body = zipped
				}
				_, _ = io.WriteString(body, okReply+strings.Repeat(" ", size-len(okReply)))
			})
			_, err := client.Invoke(t.Context(), call)
			return err
		}
		require.NoError(t, invoke(outbound.MaxReplyBytes))
		assert.Contains(t, requireFailure(t, invoke(outbound.MaxReplyBytes+1), api.ReasonNotProtocol, true).Message, "4 MiB")
	}
}
