package hookrule_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/domain/hookrule"
)

func spec(t require.TestingT, event, when, action string) api.Hook {
	hook := api.Hook{Name: "test", Event: event, When: when, Namespaces: api.List{"*"}}
	require.NoError(t, json.Unmarshal([]byte(action), &hook.Action))
	return hook
}

func compile(t require.TestingT, event, when, action string) *hookrule.Hook {
	hook, faults := hookrule.Compile(spec(t, event, when, action))
	require.Empty(t, faults)
	return hook
}

func refund(params string) *hookrule.Event {
	return &hookrule.Event{Event: api.Event{
		Skill:  &api.EventSkill{ID: "shop/refund", Namespace: "shop", Name: "refund", Tags: []string{"money"}},
		Caller: api.EventCaller{ID: "tok_1", Name: "bot", Scopes: []api.Scope{api.ScopeInvoke}},
		Params: json.RawMessage(params), Context: map[string]any{"user_id": "ada"},
	}}
}

const deny = `{"type": "deny"}`

func TestConditions(t *testing.T) {
	t.Parallel()
	const params = `{"amount": 150, "rate": 0.5, "id": 9007199254740993, "items": [{"n": 1}], "none": null, "empty": []}`
	for when, want := range map[string]bool{
		`skill.namespace == "shop" && "money" in skill.tags`: true,
		`"invoke" in caller.scopes && caller.name == "bot"`:  true,
		`params.amount > 100.5 && params.rate < 1`:           true,
		`params.id == 9007199254740992`:                      false,
		`params.items.exists(item, item.n == 1)`:             true,
		`params.none == null && size(params.empty) == 0`:     true,
		`has(params.missing) && params.missing > 1`:          false,
		`context.user_id.startsWith("a")`:                    true,
		`result != null || error != null`:                    false,
	} {
		fires, err := compile(t, api.EventBeforeCall, when, deny).Fires(refund(params))
		assert.NoError(t, err, when)
		assert.Equal(t, want, fires, when)
	}
	for _, when := range []string{`params.missing > 1`, `params.amount`} {
		_, err := compile(t, api.EventBeforeCall, when, deny).Fires(refund(params))
		assert.Error(t, err, when)
	}
}

func TestACostlyConditionIsCutShort(t *testing.T) {
	t.Parallel()
	hook := compile(t, api.EventBeforeCall, `params.n.all(a, params.n.all(b, params.n.all(c, a + b + c >= 0)))`, deny)
	_, err := hook.Fires(refund(`{"n": [0` + strings.Repeat(",1", 2000) + `]}`))
	assert.ErrorContains(t, err, "cost limit")
}

func TestFaultsNameTheirPlaceAndFix(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ event, when, action, pointer, says string }{
		{"before_skil_call", "", deny, "/event", `write "before_skill_call"`},
		{api.EventBeforeCall, `skill.nmae == "x"`, deny, "/when", "skill.name"},
		{api.EventBeforeCall, `skill.name`, deny, "/when", "true or false"},
		{api.EventBeforeCall, `params.a >`, deny, "/when", "column"},
		{api.EventBeforeCall, `skill.name.matches("(")`, deny, "/when", "matches"},
		{api.EventBeforeCall, "", `{"type": "deny", "url": "http://example.com"}`, "/action/url", "does not use url"},
		{api.EventAfterCall, "", `{"type": "approve"}`, "/action/type", "cannot act at"},
		{api.EventPublished, "", `{"type": "webhook", "url": "http://example.com", "blocking": true}`, "/action/blocking", "already happened"},
		{api.EventBeforeCall, "", `{"type": "quota", "limit": 5}`, "/action/window", "1h"},
		{api.EventBeforeCall, "", `{"type": "set", "compute": {"context.run_id": "'x'"}}`, "/action/context", "owns"},
		{api.EventAfterCall, "", `{"type": "redact", "patterns": ["a*"]}`, "/action/patterns", "empty text"},
		{api.EventAfterCall, "", `{"type": "webhook", "url": "example.com"}`, "/action/url", "https://"},
		{api.EventAfterCall, "", `{"type": "script", "entry": "audit.py"}`, "/action/entry", "plugin"},
	} {
		_, faults := hookrule.Compile(spec(t, c.event, c.when, c.action))
		require.Len(t, faults, 1, c)
		assert.Equal(t, c.pointer, faults[0].Pointer, c)
		assert.Contains(t, faults[0].Message, c.says, c)
	}
}

func TestAStoredGuardThatNoLongerCompilesStaysShut(t *testing.T) {
	t.Parallel()
	hook := hookrule.Restore("hook_1", spec(t, api.EventBeforeCall, "gone(1)", deny))
	_, err := hook.Fires(refund("{}"))
	assert.Error(t, err)
	assert.True(t, hook.FailsClosed())
}

func TestSetLeavesTheCallersValuesAlone(t *testing.T) {
	t.Parallel()
	e := refund(`{"z":9007199254740993,"amount":500}`)
	context := e.Context
	require.NoError(t, compile(t, api.EventBeforeCall, "", `{"type": "set", "params": {"a.b": true, "7": 1}, "context": {"region": "eu"},
		"compute": {"params.amount": "params.amount > 100 ? 100 : params.amount", "params.copy": "[params.z]", "context.by": "caller.name"}}`).Change(e))
	assert.Equal(t, `{"z":9007199254740993,"amount":100,"7":1,"a.b":true,"copy":[9007199254740993]}`, string(e.Params))
	assert.Equal(t, map[string]any{"user_id": "ada", "region": "eu", "by": "bot"}, e.Context)
	assert.Len(t, context, 1)
}

func TestRedaction(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ action, result, want string }{
		{`"fields": ["ssn"]`, `{"b":[{"SSN":{"x":1}}],"a":1e3}`, `{"b":[{"SSN":"[redacted]"}],"a":1e3}`},
		{`"fields": ["$.cards[*].number"]`, `{"cards":[{"number":1}],"number":2}`, `{"cards":[{"number":"[redacted]"}],"number":2}`},
		{`"fields": ["result.user.email"]`, `{"user.email":"a","email":"b"}`, `{"user.email":"[redacted]","email":"b"}`},
		{`"patterns": ["\\d{4}"], "replacement": "$0"`, `{"pin 1234":["\u0031234",5678,12]}`, `{"pin $0":["$0","$0",12]}`},
	} {
		e := refund("{}")
		e.SetResult(json.RawMessage(c.result))
		require.NoError(t, compile(t, api.EventAfterCall, "", `{"type": "redact", `+c.action+`}`).Change(e))
		assert.Equal(t, c.want, string(e.Result))
	}
}

func TestNoSecretOutlivesItsRedaction(t *testing.T) {
	t.Parallel()
	hook := compile(t, api.EventAfterCall, "", `{"type": "redact", "fields": ["key"], "patterns": ["secret"]}`)
	var value *rapid.Generator[any]
	value = rapid.Deferred(func() *rapid.Generator[any] {
		return rapid.OneOf(
			rapid.SampledFrom([]any{nil, 1.5, "a secret", "汇率", map[string]any{"key": []any{"hidden"}}}),
			rapid.Just[any]("plain"),
			rapid.SliceOfN(value, 0, 3).AsAny(),
			rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "secret"}), value, 0, 2).AsAny())
	})
	rapid.Check(t, func(t *rapid.T) {
		result, err := json.Marshal(value.Draw(t, "result"))
		require.NoError(t, err)
		e := refund("{}")
		e.SetResult(result)
		require.NoError(t, hook.Change(e))
		require.True(t, json.Valid(e.Result))
		require.NotRegexp(t, "secret|hidden", string(e.Result))
		require.Equal(t, strings.Count(string(result), "plain"), strings.Count(string(e.Result), "plain"))
	})
}

func TestWhichSkillsMayNeedApproval(t *testing.T) {
	t.Parallel()
	for when, want := range map[string]bool{
		``: true, `skill.name == "refund" && params.amount > 100`: true, `caller.name == "bot"`: true,
		`skill.name == "other" && params.amount > 100`: false, `params.amount > 100 && "safe" in skill.tags`: false,
	} {
		set := hookrule.NewSet([]*hookrule.Hook{compile(t, api.EventBeforeCall, when, `{"type": "approve"}`)})
		assert.Equal(t, want, set.MayPark("digest", "", func() *api.EventSkill { return refund("").Skill }), when)
	}
}

func TestARequestIsRedactedInOrderOfPriority(t *testing.T) {
	t.Parallel()
	cards := compile(t, api.EventTaskStart, "", `{"type": "redact", "patterns": ["\\d{12} \\d{4}"]}`)
	pins := compile(t, api.EventTaskStart, "", `{"type": "redact", "patterns": ["\\b\\d{4}\\b"]}`)
	pins.Priority = cards.Priority + 1
	for _, stored := range [][]*hookrule.Hook{{cards, pins}, {pins, cards}} {
		assert.Equal(t, "bill [redacted]", hookrule.NewSet(stored).RedactRequest("bill 411111111111 1111", nil, []string{"shop"}))
	}
}
