package auth_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/oidctest"
)

const (
	grants = `grants: [
		{name: leads, when: {groups: leads}, scopes: [approve], namespaces: acme},
		{name: staff, when: {sub: "*"}, scopes: [invoke], namespaces: acme}]`
	hello = `{"params": {"text": "hello"}}`
)

func trusting(issuer *oidctest.Issuer, fields string) hubtest.Option {
	return func(c *hub.Config) { c.SSO = issuer.Directory(fields) }
}

// delegateOf returns the token that a skill got when it was called.
func delegateOf(t *testing.T, h *hubtest.Hub, c *hubtest.Caller, id string) string {
	t.Helper()
	c.Post("/v1/skills/"+id+"/invoke", hello).Want(http.StatusOK)
	token := h.Endpoint.LastCall().Request.Header.Get(api.HeaderDelegate)
	require.NotEmpty(t, token)
	return token
}

func TestHubTokensWorkWhileTheProviderIsDown(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	issuer.Down.Store(true)
	h := hubtest.Start(t, trusting(issuer, grants))
	h.Publish(hubtest.Manifest(rate))
	h.As(issuer.Token("ann", nil)).Get(ratePath).Refused(api.CodeUnavailable)
	h.Anonymous().Get("/signin/sso").Want(http.StatusServiceUnavailable)
	h.With(api.ScopeRead).Skill(rate)
	h.Anonymous().Skill(rate)
}

func TestASkillCallsItsDependenciesForASubjectUntilItIsBlocked(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	h := hubtest.Start(t, trusting(issuer, grants))
	h.Put("/v1/namespaces/acme", `{"visibility": "private"}`).Want(http.StatusOK)
	h.Publish(hubtest.Manifest(rate))
	h.Publish(hubtest.Manifest("acme/use_rate").Needs(rate + "@^1"))
	delegate := delegateOf(t, h, h.As(issuer.Token("ann", nil)), "acme/use_rate")

	h.Join(trusting(issuer, grants)).As(delegate).Post(ratePath+"/invoke", hello).Want(http.StatusOK)
	h.As(delegate).Post("/v1/skills/acme/use_rate/invoke", hello).Want(http.StatusForbidden)
	h.Join(trusting(issuer, "blocked: [ann], "+grants)).As(delegate).Post(ratePath+"/invoke", hello).Want(http.StatusUnauthorized)
}

func TestASubjectOwnsItsTaskAndCannotApproveItUnderAnotherGrant(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	h := hubtest.Start(t, trusting(issuer, grants))
	h.Publish(hubtest.Manifest(rate).With("category", "dangerous"))
	task := hubtest.Decode[api.GatewayReply](h.As(issuer.Token("ann", nil)).Post(ratePath+"/invoke", hello).Want(http.StatusAccepted)).TaskID

	lead, approve := oidctest.Claims{"groups": "leads"}, api.Decision{Decision: api.DecisionApprove}
	h.As(issuer.Token("ann", lead)).Post("/v1/approvals/"+task, approve).Refused(api.CodeForbidden)
	h.As(issuer.Token("bob", lead)).Post("/v1/approvals/"+task, approve).Want(http.StatusOK)
	h.As(issuer.Token("bob", nil)).Get("/v1/tasks/" + task).Refused(api.CodeNotFound)
	withNewToken := h.As(issuer.Token("ann", nil))
	hubtest.Eventually(t, "the approved call is made", func() bool {
		return hubtest.Decode[api.GatewayReply](withNewToken.Get("/v1/tasks/"+task)).Status == api.StatusOK
	})
	assert.Equal(t, "oidc:leads:bob", hubtest.Items[api.AuditEntry](h.Caller, "/v1/audit?action=approval_approved")[0].Actor)
}

func TestASubjectsScheduleOutlastsAMissingGrantButNotABlock(t *testing.T) {
	t.Parallel()
	const path = "/v1/schedules/daily"
	issuer := oidctest.Start(t)
	h := hubtest.Start(t, trusting(issuer, grants))
	h.Publish(hubtest.Manifest(rate))
	h.As(issuer.Token("ann", nil)).Put(path, `{"cron": "@daily", "skill": "`+rate+`", "params": {"text": "hello"}}`).Want(http.StatusOK)
	h.As(issuer.Token("bob", nil)).Get(path).Refused(api.CodeNotFound)
	h.Stop()
	// run leaves its replica as the only one that could have made the call.
	run := func(replica *hubtest.Hub, wanted string) {
		defer replica.Stop()
		replica.Post(path+"/runs", nil).Want(http.StatusAccepted)
		hubtest.Eventually(t, "the run has "+wanted, func() bool {
			return hubtest.Items[map[string]any](replica.Caller, path+"/runs")[0]["status"] == wanted
		})
	}
	run(h.Join(), api.RunFailed)
	run(h.Join(trusting(issuer, grants)), api.RunSucceeded)

	blocking := h.Join(trusting(issuer, "blocked: [ann], "+grants))
	stopped := hubtest.Decode[api.Schedule](blocking.Get(path).Want(http.StatusOK))
	assert.Equal(t, api.ScheduleStopped, stopped.State)
	assert.Contains(t, stopped.StateReason, `"ann" is blocked`)
	blocking.Post(path+"/runs", nil).Refused(api.CodeConflict)
}
