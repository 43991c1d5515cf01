package gateway_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// fallingTo gives a skill these skills as its steps, and then a prompt.
func fallingTo(draft hubtest.Draft, skills ...string) hubtest.Draft {
	var steps []api.FallbackStep
	for _, id := range skills {
		steps = append(steps, api.FallbackStep{Skill: id})
	}
	return draft.With("fallback", append(steps, api.FallbackStep{Prompt: "Review {{params.text}}."}))
}

func tried(reply api.GatewayReply) (tiers []string) {
	for _, attempt := range reply.Attempts {
		tiers = append(tiers, strings.TrimSpace(fmt.Sprint(attempt.Tier, " ", attempt.Skill, " ", attempt.Code)))
	}
	return tiers
}

func TestThreeTiersAsServersStop(t *testing.T) {
	h := start(t)
	simple := serve(t, h, acting("acme/simple").With("usage", "Be brief."))
	deep := serve(t, h, fallingTo(acting("acme/deep").With("usage", "Be thorough."), "acme/simple@^1"))
	assert.Equal(t, 1, served(t, post(h.Caller, "acme/deep", hello)).ServedBy.Tier)

	deep.Close()
	reply := served(t, post(h.Caller, "acme/deep", hello))
	assert.Equal(t, &api.ServedBy{Skill: "acme/simple", Version: "1.0.0", Tier: 2}, reply.ServedBy)
	assert.Equal(t, []string{"1 acme/deep SKILL_UNREACHABLE", "2 acme/simple"}, tried(reply))

	simple.Close()
	reply = refused(t, post(h.Caller, "acme/deep", hello), api.CodeFallbackPrompt)
	assert.Equal(t, []string{"1 acme/deep SKILL_UNREACHABLE", "2 acme/simple SKILL_UNREACHABLE", "3 acme/deep FALLBACK_PROMPT"}, tried(reply))
	for _, part := range []string{"Review hello.", "Serves as deep.", "Be thorough.", "Be brief.", "Schema of the result"} {
		assert.Contains(t, reply.Prompt, part)
	}
	assert.NotContains(t, reply.Prompt, "may have acted")
}

func TestNoOtherSkillFollowsARefusalOrACallThatMayHaveActed(t *testing.T) {
	h := start(t)
	spare := serve(t, h, idempotent("acme/spare"))
	serve(t, h, fallingTo(acting("acme/pay"), "acme/spare")).Play(crash)
	assert.Contains(t, refused(t, post(h.Caller, "acme/pay", hello), api.CodeFallbackPrompt).Prompt, "may have acted")
	serve(t, h, fallingTo(idempotent("acme/front"), "acme/pay", "acme/spare")).Play(crash)
	assert.Contains(t, refused(t, post(h.Caller, "acme/front", hello), api.CodeFallbackPrompt).Prompt, "may have acted")

	quote := serve(t, h, fallingTo(idempotent("acme/quote"), "acme/spare")).Play(failWith(http.StatusOK, "NO_RATE"))
	expect(t, post(h.Caller, "acme/quote", hello), http.StatusUnprocessableEntity, "NO_RATE")
	assert.Empty(t, invoked(spare))
	quote.Play(crash)
	assert.Equal(t, "acme/spare", served(t, post(h.Caller, "acme/quote", hello)).ServedBy.Skill)
}

func TestRepeatCannotActOnASecondTier(t *testing.T) {
	h := start(t)
	serve(t, h, acting("acme/second")).Close()
	third := serve(t, h, acting("acme/third"))
	serve(t, h, fallingTo(idempotent("acme/first"), "acme/second", "acme/third")).Close()
	served(t, post(h.Caller, "acme/first", numbered("r1")))

	second := serve(t, h, acting("acme/second@1.0.1"))
	assert.True(t, served(t, post(h.Caller, "acme/first", numbered("r1"))).Replayed)
	assert.True(t, served(t, post(h.Caller, "acme/third", numbered("r1"))).Replayed)
	assert.Empty(t, invoked(second))
	assert.Len(t, invoked(third), 1)
}

func TestSkillFallsBackOnItsOwnOlderVersion(t *testing.T) {
	h := start(t)
	serve(t, h, acting("acme/pay@1.0.0"))
	serve(t, h, fallingTo(acting("acme/pay@1.1.0"), "acme/pay@~1.0")).Close()
	assert.Equal(t, &api.ServedBy{Skill: "acme/pay", Version: "1.0.0", Tier: 2}, served(t, post(h.Caller, "acme/pay", hello)).ServedBy)
}

func TestHiddenAndUnfitTiersArePassedOver(t *testing.T) {
	h := start(t)
	hidden := serve(t, h, idempotent("secret/spare").With("usage", "Secret guide."))
	serve(t, h, idempotent("acme/unfit").With("input_schema", hubtest.Object("url")))
	serve(t, h, fallingTo(idempotent("acme/deep"), "acme/unfit", "secret/spare")).Close()
	makePrivate(h, "secret")

	reply := post(h.With(api.ScopeInvoke), "acme/deep", hello)
	assert.Equal(t, []string{"1 acme/deep SKILL_UNREACHABLE", "4 acme/deep FALLBACK_PROMPT"}, tried(refused(t, reply, api.CodeFallbackPrompt)))
	assert.NotContains(t, strings.ToLower(string(reply.Body)), "secret")
	assert.Empty(t, invoked(hidden))

	assert.Equal(t, 3, served(t, post(h.With(api.ScopeInvoke, "secret"), "acme/deep", hello)).ServedBy.Tier)
	log := h.With(api.ScopeAdmin, "acme").Get("/v1/calls").Want(http.StatusOK)
	assert.Len(t, hubtest.Decode[api.Page[api.Call]](log).Items, 2)
	assert.NotContains(t, string(log.Body), "secret")
}

func TestTiersShareOneDeadline(t *testing.T) {
	h := start(t)
	last := serve(t, h, idempotent("acme/last"))
	serve(t, h, idempotent("acme/slow")).Play(hubtest.Hang)
	serve(t, h, fallingTo(idempotent("acme/first"), "acme/slow", "acme/last")).Close()
	reply := refused(t, post(h.Caller, "acme/first", `{"params": {"text": "hello"}, "timeout_ms": 500}`), api.CodeFallbackPrompt)
	assert.Equal(t, []string{"1 acme/first SKILL_UNREACHABLE", "2 acme/slow SKILL_TIMEOUT", "4 acme/first FALLBACK_PROMPT"}, tried(reply))
	assert.Empty(t, invoked(last))
}

func TestPromptIsFilledOnce(t *testing.T) {
	h := start(t)
	template := "{{params.text}}|{{ params.more.list.1 }}|{{params.more}}|{{params.more.none}}|{{other}}"
	schema := hubtest.Object("text")
	schema["properties"].(map[string]any)["more"] = map[string]any{"type": "object"}
	serve(t, h, idempotent("acme/deep").With("input_schema", schema).With("fallback", []api.FallbackStep{{Prompt: template}})).Close()
	reply := refused(t, post(h.Caller, "acme/deep", `{"params": {"text": "<{{params.more}}>", "more": {"list":[1,2]}}}`), api.CodeFallbackPrompt)
	filled, _, _ := strings.Cut(reply.Prompt, "\n")
	assert.Equal(t, `<{{params.more}}>|2|{"list":[1,2]}||{{other}}`, filled)
}
