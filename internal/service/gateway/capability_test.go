package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

const (
	review       = "/v1/capabilities/review/invoke"
	reviewInAcme = review + "?namespace=acme"
)

func bind(h *hubtest.Hub, id string) {
	h.Put("/v1/capabilities/review", api.Binding{Skill: id}).Want(http.StatusOK)
}

func TestCapabilityTakesTheBindingThenTheHealthiestThatFits(t *testing.T) {
	h := calltest.Start(t)
	first := calltest.Serve(t, h, calltest.Reviewer(calltest.Idempotent("acme/first")))
	calltest.Serve(t, h, calltest.Reviewer(calltest.Idempotent("acme/second")))
	calltest.Serve(t, h, calltest.Reviewer(calltest.Idempotent("acme/by_url")).With("input_schema", hubtest.Object("url")))
	assert.Equal(t, "acme/first", calltest.Served(t, h.Post(reviewInAcme, calltest.Hello)).ServedBy.Skill)
	calltest.Refused(t, h.Post(reviewInAcme, `{"params": {"file": "x"}}`), api.CodeInvalidParam)

	first.Play(calltest.Crash)
	assert.Equal(t, []string{"1 acme/first INTERNAL", "1 acme/second"}, tried(calltest.Served(t, h.Post(reviewInAcme, calltest.Hello))))
	calltest.HealthOf(h, "acme/first")
	first.Play(hubtest.Echo)
	assert.Equal(t, "acme/second", calltest.Served(t, h.Post(reviewInAcme, calltest.Hello)).ServedBy.Skill)
	bind(h, "acme/first")
	assert.Equal(t, "acme/first", calltest.Served(t, h.Post(reviewInAcme, calltest.Hello)).ServedBy.Skill)
}

func TestClaimingACapabilityWinsAStrangerNothing(t *testing.T) {
	h := calltest.Start(t)
	stranger := calltest.Serve(t, h, calltest.Reviewer(calltest.Idempotent("stranger/review")))
	calltest.Serve(t, h, calltest.Reviewer(calltest.Idempotent("secret/review")))
	makePrivate(h, "secret")
	calltest.Serve(t, h, calltest.Idempotent("acme/deep").With("fallback", []api.FallbackStep{{Capability: "review"}})).Close()
	agent := h.With(api.ScopeInvoke)
	calltest.Refused(t, h.Post(review, calltest.Hello), api.CodeNoProvider)
	calltest.Refused(t, agent.Post(review, calltest.Hello), api.CodeNoProvider)
	calltest.Refused(t, agent.Post(review+"?namespace=acme,secret", calltest.Hello), api.CodeNoProvider)
	calltest.Refused(t, calltest.Post(h.Caller, "acme/deep", calltest.Hello), api.CodeSkillUnreachable)
	bind(h, "secret/review")
	calltest.Refused(t, agent.Post(review, calltest.Hello), api.CodeNoProvider)
	assert.Empty(t, calltest.Invoked(stranger))

	calltest.Served(t, agent.Post(review+"?namespace=stranger", calltest.Hello))
	calltest.Served(t, h.With(api.ScopeInvoke, "stranger").Post(review, calltest.Hello))
	h.Put("/v1/namespaces/acme", `{"trusts": ["stranger"]}`).Want(http.StatusOK)
	assert.Equal(t, "stranger/review", calltest.Served(t, calltest.Post(agent, "acme/deep", calltest.Hello)).ServedBy.Skill)
}

func TestCapabilityOutlivesRenameAndRetirement(t *testing.T) {
	h := calltest.Start(t)
	for _, draft := range []hubtest.Draft{calltest.Reviewer(calltest.Idempotent("acme/old")), calltest.Idempotent("acme/renamed"), calltest.Reviewer(calltest.Idempotent("acme/spare"))} {
		h.Publish(draft)
	}
	bind(h, "acme/old@^1")
	h.Put("/v1/skills/acme/old/state", `{"state": "retired", "reason": "renamed", "successor": "acme/renamed"}`).Want(http.StatusOK)
	assert.Equal(t, "acme/renamed", calltest.Served(t, h.Post(reviewInAcme, calltest.Hello)).ServedBy.Skill)
	h.Delete("/v1/skills/acme/renamed").Want(http.StatusOK)
	assert.Equal(t, "acme/spare", calltest.Served(t, h.Post(reviewInAcme, calltest.Hello)).ServedBy.Skill)
}

func TestRepeatRunsOnceWhicheverProviderItMeets(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Reviewer(calltest.Idempotent("acme/down"))).Close()
	pay, other := calltest.Serve(t, h, calltest.Reviewer(calltest.Acting("acme/pay"))), calltest.Serve(t, h, calltest.Acting("acme/other"))
	bind(h, "acme/down")
	assert.Equal(t, "acme/pay", calltest.Served(t, h.Post(reviewInAcme, calltest.Numbered("r1"))).ServedBy.Skill)
	for _, id := range []string{"acme/other", "acme/pay"} {
		bind(h, id)
		assert.True(t, calltest.Served(t, h.Post(reviewInAcme, calltest.Numbered("r1"))).Replayed, id)
	}
	calltest.Served(t, h.Post(reviewInAcme, calltest.Numbered("r2")))
	assert.True(t, calltest.Served(t, calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r2"))).Replayed)
	assert.Len(t, calltest.Invoked(pay), 2)
	assert.Empty(t, calltest.Invoked(other))
}
