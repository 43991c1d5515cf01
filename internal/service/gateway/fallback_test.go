package gateway_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func tried(reply api.GatewayReply) (tiers []string) {
	for _, attempt := range reply.Attempts {
		tiers = append(tiers, strings.TrimSpace(fmt.Sprint(attempt.Tier, " ", attempt.Skill, " ", attempt.Code)))
	}
	return tiers
}

func TestThreeTiersAsServersStop(t *testing.T) {
	h := calltest.Start(t)
	simple := calltest.Serve(t, h, calltest.Acting("acme/simple").With("usage", "Be brief."))
	deep := calltest.Serve(t, h, calltest.FallingTo(calltest.Acting("acme/deep").With("usage", "Be thorough."), "acme/simple@^1"))
	assert.Equal(t, 1, calltest.Served(t, calltest.Post(h.Caller, "acme/deep", calltest.Hello)).ServedBy.Tier)

	deep.Close()
	reply := calltest.Served(t, calltest.Post(h.Caller, "acme/deep", calltest.Hello))
	assert.Equal(t, &api.ServedBy{Skill: "acme/simple", Version: "1.0.0", Tier: 2}, reply.ServedBy)
	assert.Equal(t, []string{"1 acme/deep SKILL_UNREACHABLE", "2 acme/simple"}, tried(reply))

	simple.Close()
	reply = calltest.Refused(t, calltest.Post(h.Caller, "acme/deep", calltest.Hello), api.CodeFallbackPrompt)
	assert.Equal(t, []string{"1 acme/deep SKILL_UNREACHABLE", "2 acme/simple SKILL_UNREACHABLE", "3 acme/deep FALLBACK_PROMPT"}, tried(reply))
	for _, part := range []string{"Review hello.", "Serves as deep.", "Be thorough.", "Be brief.", "Schema of the result"} {
		assert.Contains(t, reply.Prompt, part)
	}
	assert.NotContains(t, reply.Prompt, "may have acted")
}

func TestNoOtherSkillFollowsARefusalOrACallThatMayHaveActed(t *testing.T) {
	h := calltest.Start(t)
	spare := calltest.Serve(t, h, calltest.Idempotent("acme/spare"))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Acting("acme/pay"), "acme/spare")).Play(calltest.Crash)
	assert.Contains(t, calltest.Refused(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello), api.CodeFallbackPrompt).Prompt, "may have acted")
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/front"), "acme/pay", "acme/spare")).Play(calltest.Crash)
	assert.Contains(t, calltest.Refused(t, calltest.Post(h.Caller, "acme/front", calltest.Hello), api.CodeFallbackPrompt).Prompt, "may have acted")

	quote := calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/quote"), "acme/spare")).Play(calltest.FailWith(http.StatusOK, "NO_RATE"))
	calltest.Expect(t, calltest.Post(h.Caller, "acme/quote", calltest.Hello), http.StatusUnprocessableEntity, "NO_RATE")
	assert.Empty(t, calltest.Invoked(spare))
	quote.Play(calltest.Crash)
	assert.Equal(t, "acme/spare", calltest.Served(t, calltest.Post(h.Caller, "acme/quote", calltest.Hello)).ServedBy.Skill)
}

func TestRepeatCannotActOnASecondTier(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Acting("acme/second")).Close()
	third := calltest.Serve(t, h, calltest.Acting("acme/third"))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/first"), "acme/second", "acme/third")).Close()
	calltest.Served(t, calltest.Post(h.Caller, "acme/first", calltest.Numbered("r1")))

	second := calltest.Serve(t, h, calltest.Acting("acme/second@1.0.1"))
	assert.True(t, calltest.Served(t, calltest.Post(h.Caller, "acme/first", calltest.Numbered("r1"))).Replayed)
	assert.True(t, calltest.Served(t, calltest.Post(h.Caller, "acme/third", calltest.Numbered("r1"))).Replayed)
	assert.Empty(t, calltest.Invoked(second))
	assert.Len(t, calltest.Invoked(third), 1)
}

func TestSkillFallsBackOnItsOwnOlderVersion(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Acting("acme/pay@1.0.0"))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Acting("acme/pay@1.1.0"), "acme/pay@~1.0")).Close()
	assert.Equal(t, &api.ServedBy{Skill: "acme/pay", Version: "1.0.0", Tier: 2}, calltest.Served(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello)).ServedBy)
}

func TestHiddenAndUnfitTiersArePassedOver(t *testing.T) {
	h := calltest.Start(t)
	hidden := calltest.Serve(t, h, calltest.Idempotent("secret/spare").With("usage", "Secret guide."))
	calltest.Serve(t, h, calltest.Idempotent("acme/unfit").With("input_schema", hubtest.Object("url")))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/deep"), "acme/unfit", "secret/spare")).Close()
	makePrivate(h, "secret")

	reply := calltest.Post(h.With(api.ScopeInvoke), "acme/deep", calltest.Hello)
	assert.Equal(t, []string{"1 acme/deep SKILL_UNREACHABLE", "4 acme/deep FALLBACK_PROMPT"}, tried(calltest.Refused(t, reply, api.CodeFallbackPrompt)))
	assert.NotContains(t, strings.ToLower(string(reply.Body)), "secret")
	assert.Empty(t, calltest.Invoked(hidden))

	assert.Equal(t, 3, calltest.Served(t, calltest.Post(h.With(api.ScopeInvoke, "secret"), "acme/deep", calltest.Hello)).ServedBy.Tier)
	log := h.With(api.ScopeAdmin, "acme").Get("/v1/calls").Want(http.StatusOK)
	assert.Len(t, hubtest.Decode[api.Page[api.Call]](log).Items, 2)
	assert.NotContains(t, string(log.Body), "secret")
}

func TestTiersShareOneDeadline(t *testing.T) {
	h := calltest.Start(t)
	last := calltest.Serve(t, h, calltest.Idempotent("acme/last"))
	calltest.Serve(t, h, calltest.Idempotent("acme/slow")).Play(hubtest.Hang)
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/first"), "acme/slow", "acme/last")).Close()
	reply := calltest.Refused(t, calltest.Post(h.Caller, "acme/first", `{"params": {"text": "hello"}, "timeout_ms": 500}`), api.CodeFallbackPrompt)
	assert.Equal(t, []string{"1 acme/first SKILL_UNREACHABLE", "2 acme/slow SKILL_TIMEOUT", "4 acme/first FALLBACK_PROMPT"}, tried(reply))
	assert.Empty(t, calltest.Invoked(last))
}

func TestPromptIsFilledOnce(t *testing.T) {
	h := calltest.Start(t)
	template := "{{params.text}}|{{ params.more.list.1 }}|{{params.more}}|{{params.more.none}}|{{other}}"
	schema := hubtest.Object("text")
	schema["properties"].(map[string]any)["more"] = map[string]any{"type": "object"}
	calltest.Serve(t, h, calltest.Idempotent("acme/deep").With("input_schema", schema).With("fallback", []api.FallbackStep{{Prompt: template}})).Close()
	reply := calltest.Refused(t, calltest.Post(h.Caller, "acme/deep", `{"params": {"text": "<{{params.more}}>", "more": {"list":[1,2]}}}`), api.CodeFallbackPrompt)
	filled, _, _ := strings.Cut(reply.Prompt, "\n")
	assert.Equal(t, `<{{params.more}}>|2|{"list":[1,2]}||{{other}}`, filled)
}
