package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

const (
	review       = "/v1/capabilities/review/invoke"
	reviewInAcme = review + "?namespace=acme"
)

func reviewer(draft hubtest.Draft) hubtest.Draft {
	return draft.With("capabilities", []string{"review"})
}

func bind(h *hubtest.Hub, id string) {
	h.Put("/v1/capabilities/review", api.Binding{Skill: id}).Want(http.StatusOK)
}

func TestCapabilityTakesTheBindingThenTheHealthiestThatFits(t *testing.T) {
	h := start(t)
	first := serve(t, h, reviewer(idempotent("acme/first")))
	serve(t, h, reviewer(idempotent("acme/second")))
	serve(t, h, reviewer(idempotent("acme/by_url")).With("input_schema", hubtest.Object("url")))
	assert.Equal(t, "acme/first", served(t, h.Post(reviewInAcme, hello)).ServedBy.Skill)
	refused(t, h.Post(reviewInAcme, `{"params": {"file": "x"}}`), api.CodeInvalidParam)

	first.Play(crash)
	assert.Equal(t, []string{"1 acme/first INTERNAL", "1 acme/second"}, tried(served(t, h.Post(reviewInAcme, hello))))
	healthOf(h, "acme/first")
	first.Play(hubtest.Echo)
	assert.Equal(t, "acme/second", served(t, h.Post(reviewInAcme, hello)).ServedBy.Skill)
	bind(h, "acme/first")
	assert.Equal(t, "acme/first", served(t, h.Post(reviewInAcme, hello)).ServedBy.Skill)
}

func TestClaimingACapabilityWinsAStrangerNothing(t *testing.T) {
	h := start(t)
	stranger := serve(t, h, reviewer(idempotent("stranger/review")))
	serve(t, h, reviewer(idempotent("secret/review")))
	makePrivate(h, "secret")
	serve(t, h, idempotent("acme/deep").With("fallback", []api.FallbackStep{{Capability: "review"}})).Close()
	agent := h.With(api.ScopeInvoke)
	refused(t, h.Post(review, hello), api.CodeNoProvider)
	refused(t, agent.Post(review, hello), api.CodeNoProvider)
	refused(t, agent.Post(review+"?namespace=acme,secret", hello), api.CodeNoProvider)
	refused(t, post(h.Caller, "acme/deep", hello), api.CodeSkillUnreachable)
	bind(h, "secret/review")
	refused(t, agent.Post(review, hello), api.CodeNoProvider)
	assert.Empty(t, invoked(stranger))

	served(t, agent.Post(review+"?namespace=stranger", hello))
	served(t, h.With(api.ScopeInvoke, "stranger").Post(review, hello))
	h.Put("/v1/namespaces/acme", `{"trusts": ["stranger"]}`).Want(http.StatusOK)
	assert.Equal(t, "stranger/review", served(t, post(agent, "acme/deep", hello)).ServedBy.Skill)
}

func TestCapabilityOutlivesRenameAndRetirement(t *testing.T) {
	h := start(t)
	for _, draft := range []hubtest.Draft{reviewer(idempotent("acme/old")), idempotent("acme/renamed"), reviewer(idempotent("acme/spare"))} {
		h.Publish(draft)
	}
	bind(h, "acme/old@^1")
	h.Put("/v1/skills/acme/old/state", `{"state": "retired", "reason": "renamed", "successor": "acme/renamed"}`).Want(http.StatusOK)
	assert.Equal(t, "acme/renamed", served(t, h.Post(reviewInAcme, hello)).ServedBy.Skill)
	h.Delete("/v1/skills/acme/renamed").Want(http.StatusOK)
	assert.Equal(t, "acme/spare", served(t, h.Post(reviewInAcme, hello)).ServedBy.Skill)
}

func TestRepeatRunsOnceWhicheverProviderItMeets(t *testing.T) {
	h := start(t)
	serve(t, h, reviewer(idempotent("acme/down"))).Close()
	pay, other := serve(t, h, reviewer(acting("acme/pay"))), serve(t, h, acting("acme/other"))
	bind(h, "acme/down")
	assert.Equal(t, "acme/pay", served(t, h.Post(reviewInAcme, numbered("r1"))).ServedBy.Skill)
	for _, id := range []string{"acme/other", "acme/pay"} {
		bind(h, id)
		assert.True(t, served(t, h.Post(reviewInAcme, numbered("r1"))).Replayed, id)
	}
	served(t, h.Post(reviewInAcme, numbered("r2")))
	assert.True(t, served(t, post(h.Caller, "acme/pay", numbered("r2"))).Replayed)
	assert.Len(t, invoked(pay), 2)
	assert.Empty(t, invoked(other))
}
