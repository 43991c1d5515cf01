package registry_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func servedVersion(c *hubtest.Caller, user int) string {
	return hubtest.Decode[api.GatewayReply](c.InvokeAs(rate, strconv.Itoa(user)).Want(http.StatusOK)).ServedBy.Version
}

func rollOut(h *hubtest.Hub, version string, percent int) *hubtest.Reply {
	return h.Put(ratePath+"/rollout", api.RolloutChange{Version: version, Percent: percent})
}

func holdOn(h *hubtest.Hub, version string) string {
	return hubtest.Decode[api.Version](h.Get(ratePath + "/versions/" + version).Want(http.StatusOK)).Hold
}

// publishCanary puts 1.1.0, on an endpoint of its own, beside the current 1.0.0.
func publishCanary(t *testing.T, h *hubtest.Hub, percent string) *hubtest.Endpoint {
	t.Helper()
	endpoint := hubtest.NewEndpoint(t)
	h.Publish(hubtest.Manifest(rate).With("idempotent", true))
	published := h.Publish(hubtest.Manifest(rate+"@1.1.0").With("idempotent", true).With("endpoint", endpoint.URL), "canary="+percent)
	require.False(t, published.Current)
	require.Contains(t, codes(published.Warnings), "canary")
	return endpoint
}

func TestCanaryGetsItsShareAndKeepsItsUsersOnEveryReplica(t *testing.T) {
	first := start(t)
	publishCanary(t, first, "10")
	second := first.Join()
	var early []int
	for user := range 400 {
		version := servedVersion(first.Caller, user)
		require.Equal(t, version, servedVersion(second.Caller, user))
		if version == "1.1.0" {
			early = append(early, user)
		}
	}
	assert.InDelta(t, 40, len(early), 15)

	rollOut(first, "1.1.0", 50).Want(http.StatusOK)
	for _, user := range early {
		assert.Equal(t, "1.1.0", servedVersion(first.Caller, user))
	}
	promoted := hubtest.Decode[api.Skill](rollOut(first, "1.1.0", 100).Want(http.StatusOK))
	assert.Equal(t, "1.1.0", promoted.Version)
	assert.Nil(t, promoted.Rollout)
	assert.Equal(t, "1.1.0", resolve(first.Caller, rate, "^1").Version)
}

func TestBrokenCanaryIsRolledBackOnEveryReplica(t *testing.T) {
	first := start(t)
	publishCanary(t, first, "30").Play(hubtest.Answer(http.StatusInternalServerError, "oops"))
	replicas, user := []*hubtest.Hub{first, first.Join()}, 0
	hubtest.Eventually(t, "the canary is rolled back", func() bool {
		user++
		replicas[user%2].InvokeAs(rate, strconv.Itoa(user))
		return first.Skill(rate).Rollout == nil && replicas[1].Skill(rate).Rollout == nil
	})
	for user := range 20 {
		assert.Equal(t, "1.0.0", servedVersion(replicas[user%2].Caller, user))
	}
	entries := hubtest.Items[api.AuditEntry](first.Caller, "/v1/audit?action=rollback")
	require.Len(t, entries, 1)
	assert.Equal(t, "gateway", entries[0].Actor)
	assert.GreaterOrEqual(t, entries[0].Detail["failures"], 5.0)
}

func TestCanaryIsKeptWithoutEvidenceAgainstIt(t *testing.T) {
	broken := hubtest.Answer(http.StatusInternalServerError, "oops")
	t.Run("one unlucky call", func(t *testing.T) {
		h := start(t)
		publishCanary(t, h, "10").Play(broken)
		h.Post(ratePath+"/invoke?version=1.1.0", `{"params": {"text": "hi"}}`).Want(http.StatusBadGateway)
		hubtest.Eventually(t, "the call is weighed", func() bool { return h.Skill(rate).Health.Calls == 1 })
		require.NotNil(t, h.Skill(rate).Rollout)
		assert.EqualValues(t, 1, h.Skill(rate).Rollout.Failures)
	})
	t.Run("both sides fail alike", func(t *testing.T) {
		h := start(t)
		publishCanary(t, h, "50").Play(broken)
		h.Endpoint.Play(broken)
		for user := range 60 {
			h.InvokeAs(rate, strconv.Itoa(user))
		}
		hubtest.Eventually(t, "both sides' failures are weighed", func() bool {
			rollout := h.Skill(rate).Rollout
			require.NotNil(t, rollout)
			return rollout.Failures >= 5 && rollout.CurrentFailures >= 5
		})
	})
}

func TestRangesAndTheYankFallbackSkipHeldVersions(t *testing.T) {
	h := start(t)
	publishCanary(t, h, "10")
	assert.Equal(t, "1.0.0", resolve(h.Caller, rate, "^1").Version)
	assert.Equal(t, "1.1.0", resolve(h.Caller, rate, "1.1.0").Version)

	h.PublishVersions(rate, "1.0.1")
	h.Put(ratePath+"/versions/1.0.1/yank", nil).Want(http.StatusOK)
	assert.Equal(t, "1.0.0", h.Skill(rate).Version)
	assert.Equal(t, "canary", holdOn(h, "1.1.0"), "a backport and its yank leave the rollout alone")

	h.Delete(ratePath + "/rollout").Want(http.StatusOK)
	assert.Equal(t, "1.0.0", resolve(h.Caller, rate, "^1").Version)
}

func TestEndedRolloutNeverResumesUnasked(t *testing.T) {
	yank := func(h *hubtest.Hub, version string) {
		h.Put(ratePath+"/versions/"+version+"/yank", nil).Want(http.StatusOK)
	}
	unyank := func(h *hubtest.Hub, version string) {
		h.Delete(ratePath + "/versions/" + version + "/yank").Want(http.StatusOK)
	}
	for name, end := range map[string]func(*hubtest.Hub){
		"aborted":             func(h *hubtest.Hub) { h.Delete(ratePath + "/rollout").Want(http.StatusOK) },
		"yanked":              func(h *hubtest.Hub) { yank(h, "1.1.0"); unyank(h, "1.1.0") },
		"left with no peer":   func(h *hubtest.Hub) { yank(h, "1.0.0"); unyank(h, "1.0.0") },
		"overtaken":           func(h *hubtest.Hub) { h.PublishVersions(rate, "1.2.0"); yank(h, "1.2.0") },
		"replaced by another": func(h *hubtest.Hub) { h.Publish(hubtest.Manifest(rate+"@1.2.0"), "canary=5"); yank(h, "1.2.0") },
	} {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			endpoint := publishCanary(t, h, "10")
			end(h)
			h.Submit(hubtest.Manifest(rate+"@1.1.0").With("idempotent", true).With("endpoint", endpoint.URL), "canary=10").Want(http.StatusOK)
			assert.Nil(t, h.Skill(rate).Rollout)
			assert.Equal(t, "1.0.0", h.Skill(rate).Version)
			assert.Equal(t, "rolled_back", holdOn(h, "1.1.0"))
			entries := hubtest.Items[api.AuditEntry](h.Caller, "/v1/audit?action=rollback")
			require.NotEmpty(t, entries)
			assert.Equal(t, "1.1.0", entries[len(entries)-1].Version)
			h.Delete(ratePath + "/rollout").Refused(api.CodeNotFound)
			assert.NotNil(t, hubtest.Decode[api.Skill](rollOut(h, "1.1.0", 5).Want(http.StatusOK)).Rollout)
		})
	}
}

func TestRolledBackVersionMustStillFitToReturn(t *testing.T) {
	h := start(t)
	canary := hubtest.Manifest(rate + "@1.1.0")
	h.PublishVersions(rate, "1.0.0")
	h.Publish(canary, "canary=10")
	h.Delete(ratePath + "/rollout").Want(http.StatusOK)
	h.Publish(hubtest.Manifest(rate+"@1.0.1").With("output_schema", hubtest.Object("text", "source")))

	rollOut(h, "1.1.0", 10).Refused(api.CodeBreakingChange)
	rollOut(h, "1.1.0", 100).Refused(api.CodeBreakingChange)
	h.Submit(canary, "promote=true").Refused(api.CodeBreakingChange)
	assert.Equal(t, "1.0.1", h.Skill(rate).Version)
}

func TestRolloutRefusals(t *testing.T) {
	h := start(t)
	h.Submit(hubtest.Manifest(rate), "canary=10").Refused(api.CodeConflict)
	h.Submit(hubtest.Manifest(rate), "canary=101").Refused(api.CodeMalformed, "/canary")
	h.PublishVersions(rate, "1.0.0", "1.1.0")
	rollOut(h, "soon", 0).Refused(api.CodeInvalidRequest, "/version", "/percent")
	rollOut(h, "3.0.0", 10).Want(http.StatusNotFound)
	rollOut(h, "1.0.0", 10).Refused(api.CodeConflict)
	rollOut(h, "1.0.0", 100).Refused(api.CodeConflict)
	h.With(api.ScopeInvoke).Put(ratePath+"/rollout", api.RolloutChange{Version: "1.1.0", Percent: 10}).Want(http.StatusForbidden)
	assert.Equal(t, "1.1.0", h.Skill(rate).Version)
}
