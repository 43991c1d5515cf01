package lifecycle_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

const rateRevived = rate + ": zombie to active"

func startWithFailingZombie(t *testing.T) *hubtest.Hub {
	t.Helper()
	h := start(t, calltest.With(gateway.Settings{BreakerPause: time.Nanosecond}))
	h.PublishVersions(rate, "1.0.0")
	for range 3 {
		h.Clock.Advance(hubtest.Day)
		h.ReportCalls(rate, 7, "INTERNAL")
	}
	require.Equal(t, []string{rateMarked}, h.Sweep(nil))
	return h
}

func TestNineteenGoodCallsRevive(t *testing.T) {
	h := startWithFailingZombie(t)
	for range 19 {
		h.Clock.Advance(hubtest.Day)
		h.ReportCalls(rate, 1, "")
	}
	assert.Equal(t, api.StateActive, h.Skill(rate).State)
}

func TestZombieWhoseLastCallWorkedIsRevivedWhenItsGraceEnds(t *testing.T) {
	h := startWithFailingZombie(t)
	h.ReportCalls(rate, 100, "INTERNAL")
	h.ReportCalls(rate, 1, "")
	requireDueAfter(t, h, 30*hubtest.Day, rateRevived)
}

func TestRecentCallsDecideARevival(t *testing.T) {
	h := startWithFailingZombie(t)
	h.ReportCalls(rate, 100, "INTERNAL")
	h.Clock.Advance(time.Minute)
	agent := h.With(api.ScopeInvoke)
	for range 10 {
		calltest.Served(t, calltest.Post(agent, rate, calltest.Hello))
	}
	calltest.HealthOf(h, rate)
	assert.Equal(t, api.StateZombie, h.Skill(rate).State)
	calltest.Served(t, calltest.Post(agent, rate, calltest.Hello))
	calltest.HealthOf(h, rate)
	assert.Equal(t, api.StateActive, h.Skill(rate).State)
}

func TestOneOutsiderCannotKeepASkillMarked(t *testing.T) {
	h := startWithFailingZombie(t)
	outsider := h.With(api.ScopeInvoke)
	for range 20 {
		h.Clock.Advance(time.Minute)
		outsider.ReportCalls(rate, 50, "INTERNAL")
		h.ReportCalls(rate, 1, "")
	}
	assert.Equal(t, api.StateActive, h.Skill(rate).State)
}

func TestOneOutsiderCannotMakeUpTheEvidence(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	outsider := h.With(api.ScopeInvoke)
	for range 3 {
		h.Clock.Advance(hubtest.Day)
		outsider.ReportCalls(rate, 50, "INTERNAL")
	}
	h.ReportCalls(rate, 1, "INTERNAL")
	assert.Empty(t, h.Sweep(nil))
}

func TestCacheHitIsUseButNoProofThatTheEndpointIsUp(t *testing.T) {
	h := start(t)
	endpoint := calltest.Serve(t, h, calltest.Idempotent(rate))
	calltest.PutHook(h.Caller, "cache", calltest.Before("", api.Action{Type: api.ActionCache, TTL: api.Duration(100 * hubtest.Day)}))
	calltest.Served(t, calltest.Post(h.Caller, rate, calltest.Hello))
	calltest.HealthOf(h, rate)
	endpoint.Close()
	h.Clock.Advance(59 * hubtest.Day)
	require.NoError(t, h.Replica.API.Lifecycle.Probe(t.Context(), time.Hour))

	require.True(t, calltest.Served(t, calltest.Post(h.Caller, rate, calltest.Hello)).Cached)
	assert.True(t, calltest.HealthOf(h, rate).Down)
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
}

func TestCallsThatTheSkillDidNotAnswerAreNotUse(t *testing.T) {
	h := start(t)
	calltest.Serve(t, h, calltest.Idempotent(rate)).Play(calltest.Crash)
	h.Clock.Advance(59 * hubtest.Day)
	calltest.Refused(t, calltest.Post(h.Caller, rate, `{}`), api.CodeInvalidParam)
	assert.Nil(t, calltest.HealthOf(h, rate).LastUsedAt)
	calltest.Post(h.Caller, rate, calltest.Hello)
	calltest.HealthOf(h, rate)
	requireDueAfter(t, h, hubtest.Day, rateMarked)
}
