package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

// response is a JSON-RPC response, with its id as it was written.
type response struct {
	ID, Result json.RawMessage
	Error      jsonrpc.Error
}

const (
	initialized = `{"jsonrpc": "2.0", "method": "notifications/initialized"}`
	callQuote   = `{"skill": "acme/quote", "params": {"text": "a"}}`
)

func request(id, method string) string {
	return `{"jsonrpc": "2.0", "id": ` + id + `, "method": "` + method + `"}`
}

func batch(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

func withMeta(tool, arguments, meta string) string {
	return toolCall(tool, arguments+`, "_meta": `+meta)
}

func TestAnIDComesBackAsItWasSentUnlessItIsInvalid(t *testing.T) {
	t.Parallel()
	caller := hubtest.Start(t).Anonymous()
	for _, id := range []string{`0`, `-7`, `""`, `"r1"`, `9007199254740993`, `12345678901234567891`, `1.5`, `1e400`} {
		reply := post(caller, request(id, "ping"))
		assert.Equal(t, `{"jsonrpc":"2.0","id":`+id+`,"result":{}}`, strings.TrimSpace(string(reply.Body)))
	}
	for _, message := range []string{
		request("null", "ping"), request("null", "notifications/initialized"), request("true", "ping"), request("{}", "ping"), `7`, `[]`,
	} {
		refusal := hubtest.Decode[response](post(caller, message).Want(http.StatusBadRequest))
		assert.Equal(t, "null", string(refusal.ID), message)
		assert.EqualValues(t, jsonrpc.CodeInvalidRequest, refusal.Error.Code, message)
	}
}

func TestABatchGetsOneResponseForEachRequest(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/quote"))

	responses := hubtest.Decode[[]response](post(h.Caller, batch(
		toolCall("invoke_skill", callQuote), initialized, request("9007199254740993", "ping"),
		request(`"x"`, "no/such"), request("null", "ping"), `7`, request("4", "initialize"),
	)).Want(http.StatusOK))
	var got []string
	for _, r := range responses {
		got = append(got, fmt.Sprintf("%s %d", r.ID, r.Error.Code))
	}
	require.Equal(t, []string{"1 0", "9007199254740993 0", `"x" -32601`, "null -32600", "null -32600", "4 -32600"}, got)
	assert.Contains(t, string(responses[0].Result), `"result":{"text":"a"}`)

	assert.Empty(t, post(h.Caller, batch(initialized, initialized)).Want(http.StatusAccepted).Body)
	assert.Contains(t, string(post(h.Caller, batch(strings.Repeat(ping+",", 100)+ping)).Want(http.StatusBadRequest).Body), "100")

	h.Header.Set("Mcp-Protocol-Version", "2025-03-26")
	assert.Len(t, hubtest.Decode[[]response](post(h.Caller, batch(ping)).Want(http.StatusOK)), 1)
	h.Header.Set("Mcp-Protocol-Version", "2025-06-18")
	assert.EqualValues(t, jsonrpc.CodeInvalidRequest, hubtest.Decode[response](post(h.Caller, batch(ping)).Want(http.StatusBadRequest)).Error.Code)
}

func TestEachMessageOfABatchCountsAgainstTheRateLimit(t *testing.T) {
	h := calltest.Start(t, func(config *hub.Config) { config.RateLimit = 1 })
	reply := post(h.Anonymous(), batch(strings.Repeat(ping+",", 99)+ping)).Want(http.StatusOK)
	responses := hubtest.Decode[[]response](reply)
	require.Len(t, responses, 100)
	assert.NotNil(t, responses[0].Result)
	assert.Contains(t, string(reply.Body), api.CodeRateLimited)
}

func TestTraceContextInMetaJoinsTheTrace(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/quote"))
	const inMeta, inHeader = "0af7651916cd43dd8448eb211c80319c", "4bf92f3577b34da6a3ce929d0e0e4736"
	h.Header.Set("Traceparent", "00-"+inHeader+"-00f067aa0ba902b7-01")
	h.Header.Set("Tracestate", "proxy=1")

	for meta, want := range map[string][2]string{
		`{"traceparent": "00-` + inMeta + `-00f067aa0ba902b7-01", "tracestate": "agent=1"}`: {inMeta, "agent=1"},
		`{"traceparent": "00-` + inMeta + `-00f067aa0ba902b7-01"}`:                          {inMeta, ""},
		`{"traceparent": "not one", "tracestate": "agent=1"}`:                               {inHeader, "proxy=1"},
		`{"traceparent": 7}`: {inHeader, "proxy=1"},
	} {
		reply := post(h.Caller, withMeta("invoke_skill", callQuote, meta)).Want(http.StatusOK)
		assert.Contains(t, string(reply.Body), `"trace_id":"`+want[0], meta)
		calls := calltest.Invoked(endpoint)
		sent := calls[len(calls)-1].Request.Header
		assert.Contains(t, sent.Get("Traceparent"), want[0], meta)
		assert.Equal(t, want[1], sent.Get("Tracestate"), meta)
	}
}

func TestOnlyAToolsArgumentsMayBeDense(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/quote"))
	dense := `{"rows": [` + strings.Repeat(`{"a":0},`, 50_000) + `1e400], "text": "a"}`

	refusal := hubtest.Decode[response](post(h.Anonymous(), withMeta("discover_skills", `{"q": "a"}`, dense)).Want(http.StatusRequestEntityTooLarge))
	assert.Contains(t, refusal.Error.Message, "_meta")

	// This revision makes the SDK read the arguments too, as float64.
	h.Header.Set("Mcp-Protocol-Version", "2026-07-28")
	h.Header.Set("Mcp-Method", "tools/call")
	h.Header.Set("Mcp-Name", "invoke_skill")
	const meta = `{"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}`
	reply := post(h.Caller, withMeta("invoke_skill", `{"skill": "acme/quote", "params": `+dense+`}`, meta)).Want(http.StatusOK)
	assert.Equal(t, 2, strings.Count(string(reply.Body), `,1e400]`))
}

func TestStuckCallsDoNotMakeSearchesFail(t *testing.T) {
	const stuck = 512
	h := calltest.Start(t, calltest.With(gateway.Settings{MaxConcurrent: 2 * stuck}))
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/quote").With("timeout_ms", 120_000))
	release := calltest.Stall(t, endpoint)
	var replies []<-chan *hubtest.Reply
	for range stuck {
		replies = append(replies, calltest.Background(func() *hubtest.Reply { return post(h.As(h.Token), toolCall("invoke_skill", callQuote)) }))
	}
	calltest.AwaitCalls(t, endpoint, stuck)

	found := post(h.Caller, toolCall("discover_skills", `{"q": "quote"}`))
	release()
	for _, reply := range replies {
		(<-reply).Want(http.StatusOK)
	}
	assert.Contains(t, string(found.Want(http.StatusOK).Body), `"name":"quote"`)
}
