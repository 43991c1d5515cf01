package gateway_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

var deny = api.Action{Type: api.ActionDeny}

func blocking(url string) api.Action {
	return api.Action{Type: api.ActionWebhook, URL: url, Blocking: true, TimeoutMS: 20_000}
}

func TestHooksComeAndGoOnEveryReplica(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/read"))
	other := h.Join()
	calltest.PutHook(h.Caller, "closed", calltest.Before(`params.text == "hello"`, api.Action{Type: api.ActionDeny, Message: "100% closed"}))
	assert.Equal(t, "100% closed", calltest.Refused(t, calltest.Post(h.Caller, "acme/read", calltest.Hello), api.CodeDenied).Message)
	assert.Empty(t, calltest.Invoked(endpoint))
	hubtest.Eventually(t, "the other replica denies", func() bool {
		return calltest.Post(other.Caller, "acme/read", calltest.Hello).Status == http.StatusForbidden
	})
	calltest.Served(t, calltest.Post(other.Caller, "acme/read", `{"params": {"text": "bye"}}`))

	other.Delete("/v1/hooks/closed").Want(http.StatusNoContent)
	calltest.Served(t, calltest.Post(other.Caller, "acme/read", calltest.Hello))
	hubtest.Eventually(t, "the first replica serves", func() bool { return calltest.Post(h.Caller, "acme/read", calltest.Hello).Status == http.StatusOK })
}

func TestStepsRunInOrderAndByPriority(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/read"))
	for name, priority := range map[string]int{"a": 5, "b": -1, "c": 5} {
		calltest.PutHook(h.Caller, name, api.Hook{Event: api.EventBeforeCall, Priority: priority, Action: calltest.Compute("params.text", `params.?text.orValue("") + "`+name+`"`)})
	}
	// The required param is missing until the set hooks have run.
	assert.JSONEq(t, `{"text": "bac"}`, string(calltest.Served(t, calltest.Post(h.Caller, "acme/read", `{}`)).Result))

	calltest.PutHook(h.Caller, "late", api.Hook{Event: api.EventTaskStart, Priority: -5, Action: api.Action{Type: api.ActionDeny, Message: "late"}})
	calltest.PutHook(h.Caller, "soon", api.Hook{Event: api.EventBeforeCall, Priority: -9, When: `params.text == "bac"`, Action: api.Action{Type: api.ActionDeny, Message: "soon"}})
	assert.Equal(t, "soon", calltest.Refused(t, calltest.Post(h.Caller, "acme/read", `{}`), api.CodeDenied).Message)
	calltest.PutHook(h.Caller, "c", api.Hook{Event: api.EventBeforeCall, Priority: 9, Action: calltest.Compute("params.text", "7")})
	calltest.Refused(t, calltest.Post(h.Caller, "acme/read", calltest.Hello), api.CodeInvalidParam)
}

func TestHooksAndSkillsReadOneValue(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/read"))
	calltest.PutHook(h.Caller, "cap", `{"event": "before_skill_call", "action": {"type": "set", "params": {"limit": 10}, "context": {"tenant": 9007199254740993}}}`)
	calltest.PutHook(h.Caller, "large", calltest.Before(`has(context.amount) && context.amount > 100`, deny))
	calltest.Served(t, calltest.Post(h.Caller, "acme/read", `{"params": {"text": "x", "\u006cimit": 999}, "context": {"amount": 100}}`))
	assert.JSONEq(t, `{"text": "x", "limit": 10}`, string(calltest.Invoked(endpoint)[0].Params))
	assert.Contains(t, string(calltest.Invoked(endpoint)[0].Body), `"tenant":9007199254740993`)
	calltest.Post(h.Caller, "acme/read", `{"params": {"text": "x", "limit": 1, "limit": 999}}`).Want(http.StatusBadRequest)
	calltest.Refused(t, calltest.Post(h.Caller, "acme/read", `{"params": {"text": "x"}, "context": {"amount": 100.5}}`), api.CodeDenied)
}

func TestOnlyABrokenGuardStopsACall(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/read"))
	const broken = "params.missing > 1"
	redact := api.Action{Type: api.ActionRedact, Fields: []string{"text"}}
	for _, guard := range []api.Hook{
		calltest.Before(broken, deny), calltest.Before(broken, api.Action{Type: api.ActionApprove}), calltest.Before(broken, calltest.Quota(1)), calltest.Before(broken, redact),
		calltest.After(broken, redact), calltest.After("result.missing > 1", deny), calltest.Before("", blocking(hubtest.NewEndpoint(t).Play(calltest.Crash).URL)),
	} {
		calltest.PutHook(h.Caller, "guard", guard)
		assert.Empty(t, calltest.Refused(t, calltest.Post(h.Caller, "acme/read", calltest.Hello), api.CodeHookFailed).Result)
		guard.IgnoreErrors = true
		calltest.PutHook(h.Caller, "guard", guard)
		calltest.Served(t, calltest.Post(h.Caller, "acme/read", calltest.Hello))
	}
	for _, action := range []api.Action{calltest.Compute("params.text", "1"), {Type: api.ActionCache, TTL: api.Duration(time.Hour)}, {Type: api.ActionWebhook, URL: h.Endpoint.URL}} {
		calltest.PutHook(h.Caller, "guard", calltest.Before(broken, action))
		calltest.Served(t, calltest.Post(h.Caller, "acme/read", calltest.Hello))
	}
}

func TestConditionOnTheResultLeavesAFailureAlone(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/spare"))
	front := calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/front"), "acme/spare")).Play(calltest.Crash)
	calltest.PutHook(h.Caller, "rude", calltest.After(`result.text == "rude"`, deny))
	calltest.PutHook(h.Caller, "hide", calltest.After(`result.text != ""`, api.Action{Type: api.ActionRedact, Patterns: []string{"wrong"}}))
	assert.Equal(t, 2, calltest.Served(t, calltest.Post(h.Caller, "acme/front", calltest.Hello)).ServedBy.Tier)
	assert.Empty(t, calltest.Refused(t, calltest.Post(h.Caller, "acme/front", `{"params": {"text": "rude"}}`), api.CodeDenied).Result)
	front.Play(calltest.FailWith(http.StatusOK, "NO_RATE"))
	assert.Equal(t, "it went [redacted]", calltest.Expect(t, calltest.Post(h.Caller, "acme/front", calltest.Hello), http.StatusUnprocessableEntity, "NO_RATE").Message)
}

func TestGuardsHoldAtEveryTier(t *testing.T) {
	h := calltest.Start(t)
	spare := calltest.Serve(t, h, calltest.Idempotent("vendor/spare"))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/front"), "vendor/spare")).Play(calltest.Crash)
	checker := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, `{"verdict": "deny"}`))
	vendor := h.With(api.ScopeAdmin, "vendor")
	for _, action := range []api.Action{deny, blocking(checker.URL)} {
		calltest.PutHook(vendor, "guard", api.Hook{Event: api.EventTaskStart, Action: action})
		assert.Contains(t, tried(calltest.Refused(t, calltest.Post(h.Caller, "acme/front", calltest.Hello), api.CodeFallbackPrompt)), "2 vendor/spare DENIED")
	}
	calltest.PutHook(vendor, "guard", api.Hook{Event: api.EventTaskStart, Action: calltest.Quota(1)})
	calltest.PutHook(h.Caller, "calls", api.Hook{Event: api.EventTaskStart, Action: calltest.Quota(2)})
	calltest.Served(t, calltest.Post(h.Caller, "acme/front", calltest.Hello))
	assert.Contains(t, tried(calltest.Refused(t, calltest.Post(h.Caller, "acme/front", calltest.Hello), api.CodeFallbackPrompt)), "2 vendor/spare QUOTA_EXCEEDED")
	calltest.Refused(t, calltest.Post(h.Caller, "acme/front", calltest.Hello), api.CodeQuotaExceeded)
	assert.Len(t, calltest.Invoked(spare), 1)
}

func TestQuotaHoldsAcrossReplicas(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/pay"))
	calltest.PutHook(h.Caller, "ten", calltest.Before("", calltest.Quota(10)))
	agent := h.With(api.ScopeInvoke)
	replicas := []*hubtest.Caller{agent, h.Join().As(agent.Token)}
	for range 3 {
		calltest.Served(t, calltest.Post(agent, "acme/pay", calltest.Numbered("first")))
	}
	var calls sync.WaitGroup
	var turnedAway atomic.Int32
	for i := range 30 {
		calls.Go(func() {
			if calltest.Post(replicas[i%2], "acme/pay", calltest.Numbered(fmt.Sprint(i))).Status == http.StatusTooManyRequests {
				turnedAway.Add(1)
			}
		})
	}
	calls.Wait()
	assert.EqualValues(t, 21, turnedAway.Load())
	assert.Len(t, calltest.Invoked(endpoint), 10)

	h.Clock.Advance(20 * time.Minute)
	reply := calltest.Post(agent, "acme/pay", calltest.Numbered("late"))
	calltest.Refused(t, reply, api.CodeQuotaExceeded)
	assert.Equal(t, "2400", reply.Header.Get("Retry-After"))
	assert.True(t, calltest.Served(t, calltest.Post(agent, "acme/pay", calltest.Numbered("first"))).Replayed)
	calltest.Served(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello))
	h.Clock.Advance(40 * time.Minute)
	assert.False(t, calltest.Served(t, calltest.Post(agent, "acme/pay", calltest.Numbered("late"))).Replayed)
}

func TestCacheIsForOneCallerOfAnIdempotentSkill(t *testing.T) {
	h := calltest.Start(t)
	read, pay := calltest.Serve(t, h, calltest.Idempotent("acme/read")), calltest.Serve(t, h, calltest.Acting("acme/pay"))
	calltest.PutHook(h.Caller, "cache", calltest.Before("", api.Action{Type: api.ActionCache, TTL: api.Duration(time.Minute), StaleIfError: api.Duration(time.Hour)}))
	cached := func(c *hubtest.Caller, id, body string) bool {
		return calltest.Served(t, calltest.Post(c, id, body)).Cached
	}
	assert.False(t, cached(h.Caller, "acme/read", calltest.Hello))
	assert.True(t, cached(h.Caller, "acme/read", calltest.Hello))
	assert.False(t, cached(h.With(api.ScopeInvoke), "acme/read", calltest.Hello))
	assert.False(t, cached(h.Caller, "acme/read", `{"params": {"text": "bye"}}`))
	assert.False(t, cached(h.Caller, "acme/read", `{"params": {"text": "hello"}, "context": {"user_id": "u2"}}`))
	for range 2 {
		assert.False(t, cached(h.Caller, "acme/pay", calltest.Hello))
	}
	assert.Equal(t, []int{4, 2}, []int{len(calltest.Invoked(read)), len(calltest.Invoked(pay))})

	h.Clock.Advance(time.Minute)
	read.Play(calltest.FailWith(http.StatusOK, "NO_RATE"))
	calltest.Expect(t, calltest.Post(h.Caller, "acme/read", calltest.Hello), http.StatusUnprocessableEntity, "NO_RATE")
	read.Play(calltest.Crash)
	calltest.PutHook(h.Caller, "hide", calltest.After("", api.Action{Type: api.ActionRedact, Fields: []string{"text"}}))
	stale := calltest.Served(t, calltest.Post(h.Caller, "acme/read", calltest.Hello))
	assert.True(t, stale.Stale)
	assert.JSONEq(t, `{"text": "[redacted]"}`, string(stale.Result))
	h.Clock.Advance(time.Hour)
	calltest.Post(h.Caller, "acme/read", calltest.Hello).Want(http.StatusBadGateway)
}

func TestBlockingVerdicts(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/read"))
	checker := hubtest.NewEndpoint(t)
	calltest.PutHook(h.Caller, "checker", calltest.After("", blocking(checker.URL)))
	for answer, want := range map[string]string{
		``: "hello", `ok`: "hello", `{}`: "hello", `{"verdict": "allow", "result": null}`: "hello",
		`{"verdict": "allow", "result": {"text": "tidied"}}`: "tidied",
		`{"verdict": "deny", "message": "not today"}`:        "not today",
		"\uFEFF" + `{"verdict": "deny"}`:                     "DENIED",
		`{"verdict": "maybe"}`:                               "HOOK_FAILED",
		`{"verdict": "de`:                                    "HOOK_FAILED",
	} {
		checker.Play(hubtest.Answer(http.StatusOK, answer))
		assert.Contains(t, string(calltest.Post(h.Caller, "acme/read", calltest.Hello).Body), want, answer)
	}
	checker.Play(hubtest.Hang)
	calltest.PutHook(h.Caller, "checker", calltest.Before("", api.Action{Type: api.ActionWebhook, URL: checker.URL, Blocking: true, TimeoutMS: 50}))
	calltest.Refused(t, calltest.Post(h.Caller, "acme/read", calltest.Hello), api.CodeHookFailed)
}

func TestResultGuardIsAskedOnceAboutAFallbacksAnswer(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/spare"))
	front := calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/front"), "acme/spare"))
	front.Play(calltest.Crash)
	guard := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, `{"verdict": "allow"}`))
	calltest.PutHook(h.Caller, "check", calltest.After("error == null", blocking(guard.URL)))
	assert.Equal(t, 2, calltest.Served(t, calltest.Post(h.Caller, "acme/front", calltest.Hello)).ServedBy.Tier)
	assert.Len(t, guard.Calls(), 1)
}

func TestAHubsFirstHookReachesATaskThatIsAlreadyRunning(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/long")).Play(calltest.Working("/jobs/1", 0))
	task := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/long", calltest.Hello))
	calltest.PutHook(h.Caller, "late", calltest.After(`skill.name == "long" && params.text == "hello"`, deny))
	endpoint.Play(calltest.Done)
	assert.EqualValues(t, api.CodeDenied, calltest.Outcome(t, h.Caller, task).Code)
}
