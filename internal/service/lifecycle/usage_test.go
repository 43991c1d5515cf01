package lifecycle_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestRepeatedRequestIDCountsOnceForEachCaller(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	call := api.ReportedCall{RequestID: "r1", Skill: "ACME/get-rate", Version: "1.0.0", Status: api.StatusOK, DurationMS: new(40.0)}
	twice := api.UsageReport{Calls: []api.ReportedCall{call, call}}
	agent := h.With(api.ScopeInvoke)
	assert.Equal(t, api.UsageReceipt{Accepted: 1, Duplicates: 1}, hubtest.Decode[api.UsageReceipt](agent.Post("/v1/usage", twice)))
	assert.Equal(t, api.UsageReceipt{Duplicates: 2}, hubtest.Decode[api.UsageReceipt](agent.Post("/v1/usage", twice)))
	h.Post("/v1/usage", twice).Want(http.StatusAccepted)

	health := h.Skill(rate).Health
	assert.EqualValues(t, 2, health.Calls)
	assert.Equal(t, new(1.0), health.SuccessRate)
	assert.InEpsilon(t, 40, *health.P50MS, 0.3)
	assert.WithinDuration(t, h.Clock.Now(), *health.LastUsedAt, 0)

	h.Clock.Advance(31 * hubtest.Day)
	hubtest.Eventually(t, "the calls leave the window", func() bool { return h.Skill(rate).Health.Calls == 0 })
	assert.NotNil(t, h.Skill(rate).Health.LastUsedAt)
}

func TestReportIsTakenWholeOrNotAtAll(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	good := api.ReportedCall{Skill: rate, Status: api.StatusOK}
	h.Post("/v1/usage", api.UsageReport{Calls: []api.ReportedCall{
		good, {Skill: "acme/missing", Status: api.StatusOK}, {Skill: rate, Version: "9.0.0", Status: "fine", DurationMS: new(-1.0)},
	}}).Refused(api.CodeInvalidRequest, "/calls/1/skill", "/calls/2/version", "/calls/2/status", "/calls/2/duration_ms")
	h.With(api.ScopePublish, "other").Post("/v1/usage", api.UsageReport{Calls: []api.ReportedCall{good}}).Refused(api.CodeForbidden)
	assert.Zero(t, h.Skill(rate).Health.Calls)
	h.With(api.ScopePublish, "acme").ReportCalls(rate, 1, "")
}

func TestDeclaredErrorsAreRefusalsAndOthersFailures(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest(rate).With("errors", []api.DeclaredError{{Code: "RATE_NOT_FOUND"}}))
	h.PublishVersions("other/get_rate", "1.0.0")
	for _, code := range []string{"RATE_NOT_FOUND", "INVALID_PARAM", "SURPRISE"} {
		h.ReportCalls(rate, 1, code)
	}
	assert.EqualValues(t, 2, h.Skill(rate).Health.Refusals)
	untouched := h.Skill("other/get_rate").Health
	assert.Zero(t, untouched.Calls)
	assert.Less(t, h.Skill(rate).Health.Score, untouched.Score)
}

func TestFailureRule(t *testing.T) {
	h := start(t)
	owner, outsider, second := h.With(api.ScopePublish, "acme"), h.With(api.ScopeInvoke), h.With(api.ScopeInvoke)
	for _, name := range []string{"twenty", "nineteen", "half", "refuses", "one_outsider", "two_outsiders"} {
		h.PublishVersions("acme/"+name, "1.0.0")
	}
	for _, calls := range []int{7, 7, 6} {
		assert.Empty(t, h.Sweep(nil), "fewer than three days")
		h.Clock.Advance(5 * hubtest.Day)
		owner.ReportCalls("acme/twenty", calls, "INTERNAL")
		owner.ReportCalls("acme/nineteen", 13-calls, "INTERNAL")
		owner.ReportCalls("acme/half", 7, "INTERNAL")
		owner.ReportCalls("acme/half", 13-calls, "")
		owner.ReportCalls("acme/refuses", 20, "RATE_NOT_FOUND")
		outsider.ReportCalls("acme/one_outsider", 100, "INTERNAL")
		outsider.ReportCalls("acme/two_outsiders", 7, "INTERNAL")
		second.ReportCalls("acme/two_outsiders", 7, "INTERNAL")
	}
	assert.ElementsMatch(t, []string{"acme/twenty: active to zombie", "acme/two_outsiders: active to zombie"}, h.Sweep(nil))

	owner.ReportCalls("acme/twenty", 9, "INTERNAL")
	owner.ReportCalls("acme/twenty", 10, "")
	assert.Equal(t, api.StateZombie, h.Skill("acme/twenty").State)
	owner.ReportCalls("acme/twenty", 1, "")
	assert.Equal(t, api.StateActive, h.Skill("acme/twenty").State)

	h.PublishVersions("acme/two_outsiders", "1.0.1")
	assert.Equal(t, api.StateActive, h.Skill("acme/two_outsiders").State)
	assert.Empty(t, h.Sweep(nil), "spent evidence does not count again")
}
