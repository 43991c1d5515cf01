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
	"skillshub/internal/testkit/hubtest"
)

var deny = api.Action{Type: api.ActionDeny}

func putHook(c *hubtest.Caller, name string, hook any) {
	c.Put("/v1/hooks/"+name, hook).Want(http.StatusOK)
}

func before(when string, action api.Action) api.Hook {
	return api.Hook{Event: api.EventBeforeCall, When: when, Action: action}
}

func after(when string, action api.Action) api.Hook {
	return api.Hook{Event: api.EventAfterCall, When: when, Action: action}
}

func quota(limit int) api.Action {
	return api.Action{Type: api.ActionQuota, Limit: limit, Window: api.Duration(time.Hour)}
}

func compute(target, expression string) api.Action {
	return api.Action{Type: api.ActionSet, Compute: map[string]string{target: expression}}
}

func blocking(url string) api.Action {
	return api.Action{Type: api.ActionWebhook, URL: url, Blocking: true, TimeoutMS: 20_000}
}

func TestHooksComeAndGoOnEveryReplica(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, idempotent("acme/read"))
	other := h.Join()
	putHook(h.Caller, "closed", before(`params.text == "hello"`, api.Action{Type: api.ActionDeny, Message: "100% closed"}))
	assert.Equal(t, "100% closed", refused(t, post(h.Caller, "acme/read", hello), api.CodeDenied).Message)
	assert.Empty(t, invoked(endpoint))
	hubtest.Eventually(t, "the other replica denies", func() bool { return post(other.Caller, "acme/read", hello).Status == http.StatusForbidden })
	served(t, post(other.Caller, "acme/read", `{"params": {"text": "bye"}}`))

	other.Delete("/v1/hooks/closed").Want(http.StatusNoContent)
	served(t, post(other.Caller, "acme/read", hello))
	hubtest.Eventually(t, "the first replica serves", func() bool { return post(h.Caller, "acme/read", hello).Status == http.StatusOK })
}

func TestStepsRunInOrderAndByPriority(t *testing.T) {
	h := start(t)
	serve(t, h, idempotent("acme/read"))
	for name, priority := range map[string]int{"a": 5, "b": -1, "c": 5} {
		putHook(h.Caller, name, api.Hook{Event: api.EventBeforeCall, Priority: priority, Action: compute("params.text", `params.?text.orValue("") + "`+name+`"`)})
	}
	// The required param is missing until the set hooks have run.
	assert.JSONEq(t, `{"text": "bac"}`, string(served(t, post(h.Caller, "acme/read", `{}`)).Result))

	putHook(h.Caller, "late", api.Hook{Event: api.EventTaskStart, Priority: -5, Action: api.Action{Type: api.ActionDeny, Message: "late"}})
	putHook(h.Caller, "soon", api.Hook{Event: api.EventBeforeCall, Priority: -9, When: `params.text == "bac"`, Action: api.Action{Type: api.ActionDeny, Message: "soon"}})
	assert.Equal(t, "soon", refused(t, post(h.Caller, "acme/read", `{}`), api.CodeDenied).Message)
	putHook(h.Caller, "c", api.Hook{Event: api.EventBeforeCall, Priority: 9, Action: compute("params.text", "7")})
	refused(t, post(h.Caller, "acme/read", hello), api.CodeInvalidParam)
}

func TestHooksAndSkillsReadOneValue(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, idempotent("acme/read"))
	putHook(h.Caller, "cap", `{"event": "before_skill_call", "action": {"type": "set", "params": {"limit": 10}, "context": {"tenant": 9007199254740993}}}`)
	putHook(h.Caller, "large", before(`has(context.amount) && context.amount > 100`, deny))
	served(t, post(h.Caller, "acme/read", `{"params": {"text": "x", "\u006cimit": 999}, "context": {"amount": 100}}`))
	assert.JSONEq(t, `{"text": "x", "limit": 10}`, string(invoked(endpoint)[0].Params))
	assert.Contains(t, string(invoked(endpoint)[0].Body), `"tenant":9007199254740993`)
	post(h.Caller, "acme/read", `{"params": {"text": "x", "limit": 1, "limit": 999}}`).Want(http.StatusBadRequest)
	refused(t, post(h.Caller, "acme/read", `{"params": {"text": "x"}, "context": {"amount": 100.5}}`), api.CodeDenied)
}

func TestOnlyABrokenGuardStopsACall(t *testing.T) {
	h := start(t)
	serve(t, h, idempotent("acme/read"))
	const broken = "params.missing > 1"
	redact := api.Action{Type: api.ActionRedact, Fields: []string{"text"}}
	for _, guard := range []api.Hook{
		before(broken, deny), before(broken, api.Action{Type: api.ActionApprove}), before(broken, quota(1)), before(broken, redact),
		after(broken, redact), after("result.missing > 1", deny), before("", blocking(hubtest.NewEndpoint(t).Play(crash).URL)),
	} {
		putHook(h.Caller, "guard", guard)
		assert.Empty(t, refused(t, post(h.Caller, "acme/read", hello), api.CodeHookFailed).Result)
		guard.IgnoreErrors = true
		putHook(h.Caller, "guard", guard)
		served(t, post(h.Caller, "acme/read", hello))
	}
	for _, action := range []api.Action{compute("params.text", "1"), {Type: api.ActionCache, TTL: api.Duration(time.Hour)}, {Type: api.ActionWebhook, URL: h.Endpoint.URL}} {
		putHook(h.Caller, "guard", before(broken, action))
		served(t, post(h.Caller, "acme/read", hello))
	}
}

func TestConditionOnTheResultLeavesAFailureAlone(t *testing.T) {
	h := start(t)
	serve(t, h, idempotent("acme/spare"))
	front := serve(t, h, fallingTo(idempotent("acme/front"), "acme/spare")).Play(crash)
	putHook(h.Caller, "rude", after(`result.text == "rude"`, deny))
	putHook(h.Caller, "hide", after(`result.text != ""`, api.Action{Type: api.ActionRedact, Patterns: []string{"wrong"}}))
	assert.Equal(t, 2, served(t, post(h.Caller, "acme/front", hello)).ServedBy.Tier)
	assert.Empty(t, refused(t, post(h.Caller, "acme/front", `{"params": {"text": "rude"}}`), api.CodeDenied).Result)
	front.Play(failWith(http.StatusOK, "NO_RATE"))
	assert.Equal(t, "it went [redacted]", expect(t, post(h.Caller, "acme/front", hello), http.StatusUnprocessableEntity, "NO_RATE").Message)
}

func TestGuardsHoldAtEveryTier(t *testing.T) {
	h := start(t)
	spare := serve(t, h, idempotent("vendor/spare"))
	serve(t, h, fallingTo(idempotent("acme/front"), "vendor/spare")).Play(crash)
	judge := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, `{"verdict": "deny"}`))
	vendor := h.With(api.ScopeAdmin, "vendor")
	for _, action := range []api.Action{deny, blocking(judge.URL)} {
		putHook(vendor, "guard", api.Hook{Event: api.EventTaskStart, Action: action})
		assert.Contains(t, tried(refused(t, post(h.Caller, "acme/front", hello), api.CodeFallbackPrompt)), "2 vendor/spare DENIED")
	}
	putHook(vendor, "guard", api.Hook{Event: api.EventTaskStart, Action: quota(1)})
	putHook(h.Caller, "calls", api.Hook{Event: api.EventTaskStart, Action: quota(2)})
	served(t, post(h.Caller, "acme/front", hello))
	assert.Contains(t, tried(refused(t, post(h.Caller, "acme/front", hello), api.CodeFallbackPrompt)), "2 vendor/spare QUOTA_EXCEEDED")
	refused(t, post(h.Caller, "acme/front", hello), api.CodeQuotaExceeded)
	assert.Len(t, invoked(spare), 1)
}

func TestQuotaHoldsAcrossReplicas(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, acting("acme/pay"))
	putHook(h.Caller, "ten", before("", quota(10)))
	agent := h.With(api.ScopeInvoke)
	replicas := []*hubtest.Caller{agent, h.Join().As(agent.Token)}
	for range 3 {
		served(t, post(agent, "acme/pay", numbered("first")))
	}
	var calls sync.WaitGroup
	var turnedAway atomic.Int32
	for i := range 30 {
		calls.Go(func() {
			if post(replicas[i%2], "acme/pay", numbered(fmt.Sprint(i))).Status == http.StatusTooManyRequests {
				turnedAway.Add(1)
			}
		})
	}
	calls.Wait()
	assert.EqualValues(t, 21, turnedAway.Load())
	assert.Len(t, invoked(endpoint), 10)

	h.Clock.Advance(20 * time.Minute)
	reply := post(agent, "acme/pay", numbered("late"))
	refused(t, reply, api.CodeQuotaExceeded)
	assert.Equal(t, "2400", reply.Header.Get("Retry-After"))
	assert.True(t, served(t, post(agent, "acme/pay", numbered("first"))).Replayed)
	served(t, post(h.Caller, "acme/pay", hello))
	h.Clock.Advance(40 * time.Minute)
	assert.False(t, served(t, post(agent, "acme/pay", numbered("late"))).Replayed)
}

func TestCacheIsForOneCallerOfAnIdempotentSkill(t *testing.T) {
	h := start(t)
	read, pay := serve(t, h, idempotent("acme/read")), serve(t, h, acting("acme/pay"))
	putHook(h.Caller, "cache", before("", api.Action{Type: api.ActionCache, TTL: api.Duration(time.Minute), StaleIfError: api.Duration(time.Hour)}))
	cached := func(c *hubtest.Caller, id, body string) bool { return served(t, post(c, id, body)).Cached }
	assert.False(t, cached(h.Caller, "acme/read", hello))
	assert.True(t, cached(h.Caller, "acme/read", hello))
	assert.False(t, cached(h.With(api.ScopeInvoke), "acme/read", hello))
	assert.False(t, cached(h.Caller, "acme/read", `{"params": {"text": "bye"}}`))
	assert.False(t, cached(h.Caller, "acme/read", `{"params": {"text": "hello"}, "context": {"user_id": "u2"}}`))
	for range 2 {
		assert.False(t, cached(h.Caller, "acme/pay", hello))
	}
	assert.Equal(t, []int{4, 2}, []int{len(invoked(read)), len(invoked(pay))})

	h.Clock.Advance(time.Minute)
	read.Play(failWith(http.StatusOK, "NO_RATE"))
	expect(t, post(h.Caller, "acme/read", hello), http.StatusUnprocessableEntity, "NO_RATE")
	read.Play(crash)
	putHook(h.Caller, "hide", after("", api.Action{Type: api.ActionRedact, Fields: []string{"text"}}))
	stale := served(t, post(h.Caller, "acme/read", hello))
	assert.True(t, stale.Stale)
	assert.JSONEq(t, `{"text": "[redacted]"}`, string(stale.Result))
	h.Clock.Advance(time.Hour)
	post(h.Caller, "acme/read", hello).Want(http.StatusBadGateway)
}

func TestBlockingVerdicts(t *testing.T) {
	h := start(t)
	serve(t, h, idempotent("acme/read"))
	judge := hubtest.NewEndpoint(t)
	putHook(h.Caller, "judge", after("", blocking(judge.URL)))
	for answer, want := range map[string]string{
		``: "hello", `ok`: "hello", `{}`: "hello", `{"verdict": "allow", "result": null}`: "hello",
		`{"verdict": "allow", "result": {"text": "tidied"}}`: "tidied",
		`{"verdict": "deny", "message": "not today"}`:        "not today",
		"\uFEFF" + `{"verdict": "deny"}`:                     "DENIED",
		`{"verdict": "maybe"}`:                               "HOOK_FAILED",
		`{"verdict": "de`:                                    "HOOK_FAILED",
	} {
		judge.Play(hubtest.Answer(http.StatusOK, answer))
		assert.Contains(t, string(post(h.Caller, "acme/read", hello).Body), want, answer)
	}
	judge.Play(hubtest.Hang)
	putHook(h.Caller, "judge", before("", api.Action{Type: api.ActionWebhook, URL: judge.URL, Blocking: true, TimeoutMS: 50}))
	refused(t, post(h.Caller, "acme/read", hello), api.CodeHookFailed)
}
