package registry_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func resolve(c *hubtest.Caller, id, wanted string) api.Resolution {
	return hubtest.Decode[api.Resolution](c.Get("/v1/skills/" + id + "/resolve?range=" + url.QueryEscape(wanted)).Want(http.StatusOK))
}

func TestYankFallsBackAndExactPinsKeepWorking(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0", "1.1.0")
	h.Put(ratePath+"/versions/1.1.0/yank", nil).Want(http.StatusOK)
	assert.Equal(t, "1.0.0", h.Skill(rate).Version)
	assert.Equal(t, "1.0.0", resolve(h.Caller, rate, "^1").Version)
	assert.Equal(t, "1.1.0", resolve(h.Caller, rate, "1.1.0").Version)
	h.Get(ratePath + "/versions/1.1.0/manifest").Want(http.StatusOK)
	h.Get(ratePath + "/resolve?range=~1.1").Refused(api.CodeNoMatchingVersion)
	h.Get(ratePath+"/resolve?range=soon").Refused(api.CodeMalformed, "/range")

	h.PublishVersions(rate, "1.0.1")
	assert.Equal(t, "1.0.1", h.Skill(rate).Version)
	h.Delete(ratePath + "/versions/1.1.0/yank").Want(http.StatusOK)
	assert.Equal(t, "1.1.0", h.Skill(rate).Version)
	assert.Equal(t, []string{"unyank", "publish", "yank", "publish", "publish"}, h.AuditActions("skill="+rate))
}

func TestSkillWithEveryVersionYankedLeavesDiscovery(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Put(ratePath+"/versions/1.0.0/yank", nil).Want(http.StatusOK)
	assert.Empty(t, h.Find("rate"))
	assert.Empty(t, h.Skill(rate).Version)
}

func TestBackportsAndPreReleasesDisplaceNothing(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.10.0", "1.9.5", "1.11.0-beta.1")
	assert.Equal(t, "1.10.0", h.Skill(rate).Version)
}

func TestBuildMetadataIsFoundBothWays(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.2.3+build.5")
	for _, version := range []string{"1.2.3+build.5", "1.2.3%2Bbuild.5", "1.2.3"} {
		assert.Equal(t, "1.2.3+build.5", hubtest.Decode[api.Version](h.Get(ratePath+"/versions/"+version).Want(http.StatusOK)).Version)
	}
}

func TestBreakingChangeNeedsANewMajorAndAPromotion(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest(rate+"@1.2.0").With("output_schema", hubtest.Object("kind")))
	renamed := hubtest.Manifest(rate+"@1.3.0").With("output_schema", hubtest.Object("type"))
	h.Submit(renamed).Refused(api.CodeBreakingChange, "/skill/output_schema/properties/kind")
	h.Submit(renamed.With("version", "1.1.0")).Refused(api.CodeBreakingChange)

	major := h.Publish(renamed.With("version", "2.0.0"))
	assert.False(t, major.Current)
	assert.Subset(t, codes(major.Warnings), []string{"awaits_promotion", "shared_endpoint", "dropped_without_notice"})
	assert.Equal(t, "1.2.0", h.Skill(rate).Version)

	h.Submit(renamed.With("version", "2.0.0"), "promote=true").Want(http.StatusOK)
	assert.Equal(t, "2.0.0", h.Skill(rate).Version)
}

func TestBreakingMinorOfZeroWaits(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "0.1.0", "0.2.0")
	stricter := hubtest.Manifest(rate).With("input_schema", hubtest.Object("text", "more"))
	h.Submit(stricter.With("version", "0.2.1")).Refused(api.CodeBreakingChange)
	h.Publish(stricter.With("version", "0.3.0"))
	assert.Equal(t, "0.2.0", h.Skill(rate).Version)
}

func TestUnyankIsHeldToItsNewNeighbours(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Put(ratePath+"/versions/1.0.0/yank", nil).Want(http.StatusOK)
	h.Publish(hubtest.Manifest(rate+"@1.1.0").With("output_schema", hubtest.Object("other")))
	h.Delete(ratePath + "/versions/1.0.0/yank").Refused(api.CodeBreakingChange)
}

func TestDependenciesResolveTransitively(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0", "1.4.0")
	h.Publish(hubtest.Manifest("acme/sum_costs").Needs(rate + "@^1"))
	h.Publish(hubtest.Manifest("acme/plan_trip").Needs("acme/sum_costs@^1"))
	for id, level := range map[string]int{rate: 1, "acme/sum_costs": 2, "acme/plan_trip": 3} {
		assert.Equal(t, level, h.Skill(id).Level, id)
	}
	pins := resolve(h.Caller, "acme/plan_trip", "^1").Dependencies
	require.Len(t, pins, 2)
	assert.Equal(t, []string{"get_rate", "1.4.0", "sum_costs"}, []string{pins[0].Name, pins[0].Version, pins[1].Name})
	assert.Equal(t, []api.Dependent{{Namespace: "acme", Name: "sum_costs", Version: "1.0.0", Range: "^1", State: api.StateActive}},
		hubtest.Items[api.Dependent](h.Caller, ratePath+"/dependents"))

	cycle := h.Submit(hubtest.Manifest(rate + "@1.5.0").Needs("acme/plan_trip@^1")).Refused(api.CodeDependencyUnresolved)
	assert.Equal(t, []string{"cycle"}, codes(cycle.Errors))
	h.Delete(ratePath).Want(http.StatusOK)
	h.Get("/v1/skills/acme/plan_trip/resolve").Refused(api.CodeDependencyUnresolved)
}

func TestMoveIsSmokeTestedAndAudited(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	const path = ratePath + "/versions/1.0.0/endpoint"
	host := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusNotFound, nil))
	h.Put(path, `{"url": "nowhere"}`).Refused(api.CodeInvalidRequest, "/url")
	h.Put(path, api.EndpointChange{URL: host.URL}).Refused(api.CodeSmokeFailed)
	assert.Equal(t, h.Endpoint.URL+ratePath+"/invoke", h.Skill(rate).Endpoint)

	host.Play(hubtest.Echo)
	h.Put(path, api.EndpointChange{URL: host.URL}).Want(http.StatusOK)
	assert.Equal(t, host.URL+ratePath+"/invoke", h.Skill(rate).Endpoint)
	assert.Equal(t, []string{"move", "publish"}, h.AuditActions("skill="+rate))
}

func TestBaseURLMovesOnlyTheSkillsThatFollowIt(t *testing.T) {
	h := start(t)
	h.Put("/v1/namespaces/acme", api.NamespaceChange{BaseURL: &h.Endpoint.URL}).Want(http.StatusOK)
	h.Publish(hubtest.Manifest(rate).JSON())
	h.Publish(hubtest.Manifest("acme/stay_put").With("endpoint", h.Endpoint.URL+"/own"))

	host := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusNotFound, nil))
	h.Put("/v1/namespaces/acme", api.NamespaceChange{BaseURL: &host.URL}).Refused(api.CodeSmokeFailed)
	h.Put("/v1/namespaces/acme", `{"base_url": ""}`).Refused(api.CodeConflict)
	assert.Equal(t, h.Endpoint.URL+ratePath+"/invoke", h.Skill(rate).Endpoint)

	host.Play(hubtest.Echo)
	h.Put("/v1/namespaces/acme", api.NamespaceChange{BaseURL: &host.URL}).Want(http.StatusOK)
	assert.Equal(t, host.URL+ratePath+"/invoke", h.Skill(rate).Endpoint)
	assert.Equal(t, h.Endpoint.URL+"/own", h.Skill("acme/stay_put").Endpoint)
}
