package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
)

func TestARequestCanAskForThePromptTier(t *testing.T) {
	h := calltest.Start(t)
	const asking = `{"params": {"text": "hello"}, "fallback": "prompt"}`
	plain := calltest.Serve(t, h, calltest.Acting("acme/plain").With("description", "Books a room.").With("usage", "Ask for the day first."))
	calltest.Served(t, calltest.Post(h.Caller, "acme/plain", asking))
	plain.Play(calltest.FailWith(http.StatusOK, "NO_ROOM"))
	calltest.Expect(t, calltest.Post(h.Caller, "acme/plain", asking), http.StatusUnprocessableEntity, "NO_ROOM")

	plain.Play(calltest.Crash)
	calltest.Expect(t, calltest.Post(h.Caller, "acme/plain", calltest.Hello), http.StatusBadGateway, api.CodeInternal)
	reply := calltest.Refused(t, calltest.Post(h.Caller, "acme/plain", asking), api.CodeFallbackPrompt)
	for _, part := range []string{"Books a room.", "Ask for the day first.", `"hello"`, "may have acted"} {
		assert.Contains(t, reply.Prompt, part)
	}
	assert.Equal(t, 2, reply.ServedBy.Tier)
	assert.Len(t, reply.Attempts, 2)
	overMCP := calltest.UseTool(h, "invoke_skill", `{"skill": "acme/plain", "params": {"text": "hello"}, "fallback": "prompt"}`)
	assert.Contains(t, string(overMCP), "Ask for the day first.")

	calltest.Serve(t, h, calltest.Idempotent("acme/stepped").With("fallback", []api.FallbackStep{{Skill: "acme/plain"}})).Play(calltest.Crash)
	assert.Equal(t, 3, calltest.Refused(t, calltest.Post(h.Caller, "acme/stepped", asking), api.CodeFallbackPrompt).ServedBy.Tier)
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/own"))).Play(calltest.Crash)
	reply = calltest.Refused(t, calltest.Post(h.Caller, "acme/own", asking), api.CodeFallbackPrompt)
	assert.Contains(t, reply.Prompt, "Review hello.")
	assert.Equal(t, 2, reply.ServedBy.Tier)

	mistyped := calltest.Post(h.Caller, "acme/plain", `{"params": {"text": "hello"}, "fallback": "llm"}`)
	assert.Contains(t, calltest.Expect(t, mistyped, http.StatusBadRequest, api.CodeInvalidRequest).Message, `give "prompt"`)
}
