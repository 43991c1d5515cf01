package registry_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

const (
	makePrivate = `{"visibility": "private"}`
	makePublic  = `{"visibility": "public"}`
)

func TestPrivateNamespaceShowsNowhere(t *testing.T) {
	h := start(t)
	const description = "Works out each employee's pay, tax and pension for the month."
	h.PublishVersions(rate, "1.0.0")
	h.Put("/v1/namespaces/secret", makePrivate).Want(http.StatusOK)
	h.Publish(hubtest.Manifest("secret.hr/run_payroll").With("description", description).Needs(rate + "@^1"))
	h.Put(ratePath+"/state", api.StateChange{State: api.StateDeprecated, Successor: "secret.hr/run_payroll"}).Want(http.StatusOK)
	assert.Equal(t, []string{"secret.hr/run_payroll"}, h.With(api.ScopeRead, "secret.*").Find("payroll"))

	stranger := h.With(api.ScopeAdmin, "acme")
	for _, caller := range []*hubtest.Caller{h.Anonymous(), stranger} {
		for _, path := range []string{
			"/v1/skills", "/v1/namespaces", "/v1/skills/discover", "/v1/skills/discover?q=payroll",
			ratePath, ratePath + "/dependents", "/metrics",
		} {
			// Metrics name the route that gives a signing secret.
			assert.NotContains(t, strings.ReplaceAll(string(caller.Get(path).Want(http.StatusOK).Body), "signing-secret", ""), "secret", path)
		}
		for _, rest := range []string{"", "/versions", "/versions/1.0.0", "/versions/1.0.0/manifest", "/resolve", "/dependents"} {
			hidden := caller.Get("/v1/skills/secret.hr/run_payroll" + rest).Refused(api.CodeNotFound)
			missing := caller.Get("/v1/skills/absent.hr/run_payroll" + rest).Refused(api.CodeNotFound)
			assert.Equal(t, missing.Detail, strings.ReplaceAll(hidden.Detail, "secret", "absent"))
		}
		caller.Get("/v1/namespaces/secret").Refused(api.CodeNotFound)
	}
	assert.Contains(t, h.Scrape(), `skillshub_skills{state="active"} 0`)
	h.Submit(hubtest.Manifest("acme/pay_staff").Needs("secret.hr/run_payroll@^1")).Refused(api.CodeDependencyUnresolved)
	assert.NotContains(t, string(stranger.Get("/v1/audit").Want(http.StatusOK).Body), "secret")

	stranger.Delete("/v1/skills/secret.hr/run_payroll").Refused(api.CodeNotFound)
	twin := hubtest.Manifest("acme/run_payroll").With("description", description)
	assert.Equal(t, []string{"not_found"}, codes(stranger.Submit(twin.Needs("secret.hr/run_payroll@^1")).Refused(api.CodeDependencyUnresolved).Errors))
	assert.NotContains(t, codes(stranger.Publish(twin).Warnings), "near_twin")
	assert.Contains(t, codes(h.Publish(twin.With("version", "1.0.1")).Warnings), "near_twin")
}

func TestNamespaceSettingsAreForAdmins(t *testing.T) {
	h := start(t)
	h.Put("/v1/namespaces/acme", `{"visibility": "hidden", "base_url": "x", "notify_url": "x", "trusts": ["A B"]}`).
		Refused(api.CodeInvalidRequest, "/visibility", "/base_url", "/notify_url", "/trusts/0")
	h.Put("/v1/namespaces/acme", api.NamespaceChange{NotifyURL: new(h.Endpoint.URL + "/hook-key")}).Want(http.StatusOK)
	h.Put("/v1/namespaces/acme", `{"trusts": ["friend"]}`).Want(http.StatusOK)
	assert.Contains(t, string(h.Get("/v1/namespaces/acme").Body), "hook-key")
	assert.NotContains(t, string(h.Get("/v1/audit").Body), "hook-key")
	assert.NotRegexp(t, "hook-key|friend", string(h.With(api.ScopePublish, "acme").Get("/v1/namespaces/acme").Want(http.StatusOK).Body))
}

func TestPublicSkillNeverComesToDependOnAPrivateOne(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	user := hubtest.Manifest("shop/sum_costs").Needs(rate + "@^1")
	h.Publish(user)
	h.Publish(user.With("name", "plan_trip"))
	h.Put("/v1/namespaces/acme", makePrivate).Refused(api.CodeConflict, "/visibility", "/visibility")

	h.Delete("/v1/skills/shop/sum_costs").Want(http.StatusOK)
	h.Put("/v1/skills/shop/plan_trip/versions/1.0.0/yank", nil).Want(http.StatusOK)
	h.Put("/v1/namespaces/acme", makePrivate).Want(http.StatusOK)

	h.Submit(user.With("name", "pay_bill")).Refused(api.CodeDependencyUnresolved, "/skill/dependencies/0")
	owner := h.With(api.ScopePublish, "shop")
	assert.NotContains(t, owner.Put("/v1/skills/shop/sum_costs/state", `{"state": "active"}`).Refused(api.CodeDependencyUnresolved).Detail, "acme")
	assert.NotContains(t, owner.Delete("/v1/skills/shop/plan_trip/versions/1.0.0/yank").Refused(api.CodeDependencyUnresolved).Detail, "acme")
}

func TestGoingPublicNamesNoHiddenDependency(t *testing.T) {
	h := start(t)
	h.Put("/v1/namespaces/acme", makePrivate).Want(http.StatusOK)
	h.Put("/v1/namespaces/shop", makePrivate).Want(http.StatusOK)
	h.PublishVersions(rate, "1.0.0")
	h.Publish(hubtest.Manifest("shop/sum_costs").Needs(rate + "@^1"))
	assert.Contains(t, h.Put("/v1/namespaces/shop", makePublic).Refused(api.CodeConflict).Detail, rate)
	assert.NotContains(t, h.With(api.ScopeAdmin, "shop").Put("/v1/namespaces/shop", makePublic).Refused(api.CodeConflict).Detail, "acme")
}
