package toolset_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/oidctest"
)

// The table of every route against every caller keeps a confined token out of a whole namespace. Here the
// outside skills are public, and stand beside the members.
func TestAConfinedCallerFindsAndCallsOnlyItsSet(t *testing.T) {
	issuer := oidctest.Start(t)
	h := calltest.Start(t, func(c *hub.Config) {
		c.SSO = issuer.Directory(`grants: [{name: agents, when: {sub: "*"}, scopes: [invoke], toolset: support/agent}]`)
	})
	h.Publish(calltest.Reviewer(calltest.Acting("shop/member")).With("description", "Reviews an order."))
	outside := calltest.Serve(t, h, calltest.Reviewer(calltest.Acting("shop/outside")).With("description", "Reviews a refund.").Needs("shop/member"))
	h.PublishFiles("shop", map[string]string{"SKILL.md": hubtest.SkillMD("outside-guide", "Reviews by hand.", "Read.")}, "version=1.0.0")
	h.Put("/v1/capabilities/review", api.Binding{Skill: "shop/outside"}).Want(http.StatusOK)
	save(h, "shop/member")

	for _, agent := range []*hubtest.Caller{confined(h, "*"), h.As(issuer.Token("robot", nil))} {
		assert.Equal(t, []string{"shop/member"}, agent.Find("reviews"))
		for _, path := range []string{
			"/v1/skills", "/v1/skills/discover", "/v1/skills/shop/member/dependents", "/v1/capabilities", "/?q=reviews",
			"/s/shop/.well-known/agent-skills/index.json", "/clawhub/api/v1/search?q=reviews", "/clawhub/api/v1/skills",
		} {
			assert.NotContains(t, string(agent.Get(path).Want(http.StatusOK).Body), "outside", path)
		}
		for _, path := range []string{
			"/v1/skills/shop/outside", "/v1/tools/shop__outside", "/v1/skills/shop/outside-guide/versions/1.0.0/archive", "/skills/shop/outside",
		} {
			agent.Get(path).Want(http.StatusNotFound)
		}
		calltest.Refused(t, calltest.Post(agent, "shop/outside", calltest.Hello), api.CodeNotFound)
		calltest.Refused(t, agent.Post("/v1/tools/shop__outside/invoke", calltest.Hello), api.CodeNotFound)
		for _, query := range []string{"", "?namespace=shop"} {
			assert.Equal(t, "shop/member", calltest.Served(t, agent.Post("/v1/capabilities/review/invoke"+query, calltest.Hello)).ServedBy.Skill)
		}
		agent.Put("/v1/schedules/sneak", `{"cron": "@daily", "skill": "shop/outside", "params": {"text": "hi"}}`).Want(http.StatusNotFound)
	}
	assert.Empty(t, calltest.Invoked(outside))
}

func TestAToolNameStandsForItsSkillInEveryField(t *testing.T) {
	h := calltest.Start(t)
	h.Publish(calltest.Reviewer(calltest.Acting("shop/member")))
	h.PublishVersions("shop/old", "1.0.0")

	daily := h.Put("/v1/schedules/daily", `{"cron": "@daily", "skill": "shop__member@^1", "params": {"text": "hi"}}`)
	assert.Equal(t, "shop/member@^1", hubtest.Decode[api.Schedule](daily).Skill)
	assert.Equal(t, "shop/member", hubtest.Decode[api.Binding](h.Put("/v1/capabilities/review", api.Binding{Skill: "shop__member"})).Skill)
	deprecated := h.Put("/v1/skills/shop/old/state", api.StateChange{State: api.StateDeprecated, Successor: "shop__member"})
	assert.Equal(t, "shop/member", hubtest.Decode[api.Skill](deprecated).Successor)
	assert.Equal(t, 1, hubtest.Decode[api.UsageReceipt](h.Post("/v1/usage", `{"calls": [{"skill": "shop__member", "status": "ok"}]}`)).Accepted)
	assert.Equal(t, "shop/member", hubtest.Decode[api.Discovery](h.Get("/v1/skills/discover?q=member&why=shop__member")).Why.Skill)
}

func TestAChangedSetStopsWhatWasArrangedBefore(t *testing.T) {
	h := calltest.Start(t)
	pay := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("shop/pay")))
	report := calltest.Serve(t, h, calltest.Acting("shop/report"))
	save(h, "shop")
	agent := confined(h)
	parked := calltest.TaskOf(t, calltest.Post(agent, "shop/pay", calltest.Hello))
	agent.Put("/v1/schedules/daily", `{"cron": "@yearly", "skill": "shop/report", "params": {"text": "hi"}}`).Want(http.StatusOK)

	h.Delete(setPath).Want(http.StatusNoContent)
	assert.Empty(t, agent.Find(""))
	h.Post("/v1/approvals/"+parked, api.Decision{Decision: api.DecisionApprove}).Want(http.StatusOK)
	assert.EqualValues(t, api.CodeNotFound, calltest.Outcome(t, agent, parked).Code)
	require.Less(t, agent.Post("/v1/schedules/daily/runs", nil).Status, http.StatusMultipleChoices)
	hubtest.Eventually(t, "the run is refused", func() bool {
		return hubtest.Items[api.Run](agent, "/v1/schedules/daily/runs")[0].Code == string(api.CodeNotFound)
	})
	assert.Empty(t, append(calltest.Invoked(pay), calltest.Invoked(report)...))
}

func TestAParkedCallIsRefusedIfItsGrantHasBeenConfined(t *testing.T) {
	issuer := oidctest.Start(t)
	granting := func(limit string) hubtest.Option {
		return func(c *hub.Config) {
			c.SSO = issuer.Directory(`grants: [{name: agents, when: {sub: "*"}, scopes: [invoke]` + limit + `}]`)
		}
	}
	before := calltest.Start(t, granting(""))
	pay := calltest.Serve(t, before, calltest.Dangerous(calltest.Acting("bank/pay")))
	before.PublishVersions("shop/get_order", "1.0.0")
	save(before, "shop")
	token := issuer.Token("robot", nil)
	parked := calltest.TaskOf(t, calltest.Post(before.As(token), "bank/pay", calltest.Hello))

	after := before.Join(granting(", toolset: support/agent"))
	before.Stop()
	calltest.Decide(after.Caller, parked, api.DecisionApprove).Want(http.StatusOK)
	assert.EqualValues(t, api.CodeNotFound, calltest.Outcome(t, after.As(token), parked).Code)
	assert.Empty(t, calltest.Invoked(pay))
}

func TestAMembersDependenciesAndFallbackStillWork(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("vendor/risky")))
	calltest.Serve(t, h, calltest.Idempotent("vendor/spare"))
	whole := calltest.Serve(t, h, calltest.Idempotent("shop/whole").Needs("vendor/risky"))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("shop/front"), "vendor/spare")).Play(calltest.Crash)
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("shop/daring"), "vendor/risky")).Play(calltest.Crash)
	save(h, "shop")
	agent := confined(h)

	assert.Equal(t, "vendor/spare", calltest.Served(t, calltest.Post(agent, "shop/front", calltest.Hello)).ServedBy.Skill)
	calltest.Served(t, calltest.Post(agent, "shop/whole", calltest.Hello))
	delegate := h.As(whole.LastCall().Request.Header.Get(api.HeaderDelegate))
	calltest.Refused(t, calltest.Post(delegate, "vendor/spare", calltest.Hello), api.CodeForbidden)
	for _, reply := range []*hubtest.Reply{calltest.Post(delegate, "vendor/risky", calltest.Hello), calltest.Post(agent, "shop/daring", calltest.Hello)} {
		task := calltest.TaskOf(t, reply)
		h.Post("/v1/approvals/"+task, api.Decision{Decision: api.DecisionApprove}).Want(http.StatusOK)
		assert.Equal(t, api.StatusOK, calltest.Outcome(t, agent, task).Status)
	}
}

func TestAMembersRangeBoundsItsVersions(t *testing.T) {
	h := calltest.Start(t)
	h.PublishVersions("shop/get_order", "1.0.0", "1.1.0", "1.2.0")
	h.Publish(hubtest.Manifest("shop/get_order@1.3.0"), "canary=99")
	save(h, "shop/get_order@<1.2")
	agent := confined(h)

	for query, version := range map[string]string{"": "1.1.0", "?version=^1": "1.1.0", "?version=1.0.0": "1.0.0"} {
		assert.Equal(t, version, calltest.Served(t, agent.Post("/v1/skills/shop/get_order/invoke"+query, calltest.Hello)).ServedBy.Version)
	}
	calltest.Refused(t, agent.Post("/v1/skills/shop/get_order/invoke?version=1.2.0", calltest.Hello), api.CodeNoMatchingVersion)
	assert.Equal(t, "1.1.0", hubtest.Decode[api.Discovery](agent.Get("/v1/skills/discover?q=order")).Results[0].Version)
}

func TestATokenIsConfinedOnlyToASetThatItCannotChange(t *testing.T) {
	h := calltest.Start(t)
	h.PublishVersions("shop/get_order", "1.0.0")
	save(h, "shop")
	h.Post("/v1/tokens", `{"name": "a", "scopes": ["invoke"], "toolset": "support/typo"}`).Refused(api.CodeInvalidRequest, "/toolset")
	h.Post("/v1/tokens", `{"name": "a", "scopes": ["invoke"], "toolset": "agent"}`).Refused(api.CodeInvalidRequest, "/toolset")
	for _, scope := range []api.Scope{api.ScopePublish, api.ScopeApprove, api.ScopeAdmin} {
		request := api.TokenRequest{Name: "a", Scopes: []api.Scope{scope}, Namespaces: []string{"*"}, Toolset: "support/agent"}
		h.Post("/v1/tokens", request).Refused(api.CodeInvalidRequest, "/scopes")
	}
}
