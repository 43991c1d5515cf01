package lifecycle_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

const (
	rateMarked  = rate + ": active to zombie"
	rateRetired = rate + ": zombie to retired"
)

// requireDueAfter shows that a change comes after this long, and not a second sooner.
func requireDueAfter(t *testing.T, h *hubtest.Hub, wait time.Duration, change string) {
	t.Helper()
	h.Clock.Advance(wait - time.Second)
	require.Empty(t, h.Sweep(nil))
	h.Clock.Advance(time.Second)
	require.Equal(t, []string{change}, h.Sweep(nil))
}

func TestIdleSkillIsAZombieOnDay60AndRetiredOnDay90(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
	zombie := h.Skill(rate)
	assert.Contains(t, zombie.StateReason, "idle")
	assert.WithinDuration(t, h.Clock.Now().Add(30*hubtest.Day), *zombie.RetireAt, 0)
	assert.Equal(t, []string{rate}, h.Find("rate"), "a search is not use")

	requireDueAfter(t, h, 30*hubtest.Day, rateRetired)
	assert.Empty(t, h.Find("rate"))
	entries := hubtest.Items[api.AuditEntry](h.Caller, "/v1/audit?action=state_change")
	require.Len(t, entries, 2)
	assert.Equal(t, "sweeper", entries[1].Actor)
	assert.Equal(t, zombie.StateReason, entries[1].Detail["reason"])
}

func TestIdlenessCountsFromTheLastUsePublishOrRestore(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Clock.Advance(59 * hubtest.Day)
	h.ReportCalls(rate, 1, "")
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
	h.PublishVersions(rate, "1.0.1")
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
	h.Put(ratePath+"/state", `{"state": "active"}`).Want(http.StatusOK)
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
}

func TestGraceIsNeverSkipped(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Clock.Advance(400 * hubtest.Day)
	assert.Equal(t, []string{rateMarked}, h.Sweep(nil))
	requireDueAfter(t, h, 30*hubtest.Day, rateRetired)
}

func TestOneSuccessRevivesAnIdleZombieToItsEarlierState(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Put(ratePath+"/state", `{"state": "deprecated", "reason": "old"}`).Want(http.StatusOK)
	requireDueAfter(t, h, 60*hubtest.Day, rate+": deprecated to zombie")
	h.ReportCalls(rate, 1, "INTERNAL")
	assert.Equal(t, api.StateZombie, h.Skill(rate).State)
	h.ReportCalls(rate, 1, "")
	revived := h.Skill(rate)
	assert.Equal(t, api.StateDeprecated, revived.State)
	assert.Equal(t, "old", revived.StateReason)

	h.Delete(ratePath).Want(http.StatusOK)
	h.ReportCalls(rate, 1, "")
	assert.Empty(t, h.Sweep(nil))
	h.Get(ratePath).Refused(api.CodeSkillRetired)
}

func TestOnlyATrustedLiveDependentHoldsOffRetirement(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Put("/v1/namespaces/acme", `{"trusts": ["friend"]}`).Want(http.StatusOK)
	for _, id := range []string{"friend/use_rate", "stranger/use_rate"} {
		h.Publish(hubtest.Manifest(id).Needs(rate + "@^1"))
		h.Put("/v1/skills/"+id+"/state", `{"pinned": true}`).Want(http.StatusOK)
	}
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
	h.Clock.Advance(100 * hubtest.Day)
	assert.Empty(t, h.Sweep(nil))
	h.Delete("/v1/skills/friend/use_rate").Want(http.StatusOK)
	assert.Equal(t, []string{rateRetired}, h.Sweep(nil))
}

func TestPinnedZombieIsNeverRetired(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
	h.Put(ratePath+"/state", `{"pinned": true}`).Want(http.StatusOK)
	assert.Nil(t, h.Skill(rate).RetireAt)
	h.Clock.Advance(100 * hubtest.Day)
	assert.Empty(t, h.Sweep(nil))
}

func TestDryRunSweepChangesNothing(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	due := h.Clock.Now().Add(60 * hubtest.Day)
	assert.Empty(t, h.Sweep(api.SweepRequest{DryRun: true, AsOf: new(due.Add(-time.Second))}))
	assert.Equal(t, []string{rateMarked}, h.Sweep(api.SweepRequest{DryRun: true, AsOf: &due}))
	h.Post("/v1/admin/sweep", api.SweepRequest{AsOf: &due}).Refused(api.CodeInvalidRequest, "/as_of")
	h.Clock.Advance(60 * hubtest.Day)
	h.Post("/v1/admin/sweep?dry_run=true", nil).Refused(api.CodeMalformed)
	assert.Equal(t, []string{rateMarked}, h.Sweep(`{"dry_run": true}`))
	assert.Equal(t, api.StateActive, h.Skill(rate).State)
}

func TestOwnerIsWarnedAWeekAheadAndToldOfEachChange(t *testing.T) {
	h := start(t)
	inbox := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusNoContent, nil))
	h.PublishVersions(rate, "1.0.0")
	published := h.Clock.Now()

	// With nowhere to send it yet, a warning that came early would be spent unseen.
	h.Clock.Advance(53*hubtest.Day - time.Second)
	h.Sweep(nil)
	h.Put("/v1/namespaces/acme", api.NamespaceChange{NotifyURL: &inbox.URL}).Want(http.StatusOK)
	for _, day := range []int{53, 53, 60, 83, 90} {
		h.Clock.Advance(published.AddDate(0, 0, day).Sub(h.Clock.Now()))
		h.Sweep(nil)
	}
	hubtest.Eventually(t, "the notices arrive", func() bool { return len(inbox.Calls()) >= 4 })
	var notices []string
	for _, call := range inbox.Calls() {
		var notice api.Notice
		require.NoError(t, json.Unmarshal(call.Body, &notice))
		notices = append(notices, fmt.Sprintf("%s: %s on day %d", notice.Event, notice.To, notice.At.Sub(published)/hubtest.Day))
	}
	assert.ElementsMatch(t, []string{
		"skill_state_warning: zombie on day 60", "skill_state_changed: zombie on day 60",
		"skill_state_warning: retired on day 90", "skill_state_changed: retired on day 90",
	}, notices)
}

func TestNoticeIsSentAgainUnderOneID(t *testing.T) {
	h := start(t)
	inbox := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusBadGateway, nil))
	h.Put("/v1/namespaces/acme", api.NamespaceChange{NotifyURL: &inbox.URL}).Want(http.StatusOK)
	h.PublishVersions(rate, "1.0.0")
	h.Delete(ratePath).Want(http.StatusOK)
	hubtest.Eventually(t, "the notice is sent again", func() bool { return len(inbox.Calls()) >= 2 })
	first, second := inbox.Calls()[0].Request.Header.Get("Webhook-Id"), inbox.Calls()[1].Request.Header.Get("Webhook-Id")
	assert.NotEmpty(t, first)
	assert.Equal(t, first, second)
}

func TestSweeperRunsByItself(t *testing.T) {
	h := start(t, func(c *hub.Config) { c.SweepInterval = 200 * time.Millisecond })
	h.PublishVersions(rate, "1.0.0")
	h.Clock.Advance(60 * hubtest.Day)
	hubtest.Eventually(t, "the skill is a zombie", func() bool { return h.Skill(rate).State == api.StateZombie })
}

func TestBindingKeepsAZombieFromRetirement(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Put("/v1/capabilities/quote-rate", api.Binding{Skill: rate}).Want(http.StatusOK)
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
	h.Clock.Advance(100 * hubtest.Day)
	require.Empty(t, h.Sweep(nil))
	h.Delete("/v1/capabilities/quote-rate").Want(http.StatusNoContent)
	assert.Equal(t, []string{rateRetired}, h.Sweep(nil))
}
