package gateway_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
)

// nearlyEqual are pairs of numbers that are one float64.
var nearlyEqual = [][2]string{
	{"1.000000000000000001", "1.000000000000000002"},
	{"1.0", "1.000000000000000001"},
	{"1e399", "1e400"},
	{"0", "1e-400"},
	{"12345678901234567890.0", "12345678901234567891.0"},
}

func withAmount(id, amount string) string {
	return `{"request_id": "` + id + `", "params": {"text": "pay", "lines": [{"amount": ` + amount + `}]}}`
}

func TestARequestIDIsReusedIfAnyDigitDiffers(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Acting("acme/pay"))
	for _, pair := range nearlyEqual {
		id := pair[0] + " " + pair[1]
		calltest.Served(t, calltest.Post(h.Caller, "acme/pay", withAmount(id, pair[0])))
		assert.Equal(t, http.StatusConflict, calltest.Post(h.Caller, "acme/pay", withAmount(id, pair[1])).Status, pair)
		assert.True(t, calltest.Served(t, calltest.Post(h.Caller, "acme/pay", withAmount(id, pair[0]))).Replayed, pair)
	}
	for i, spelling := range []string{"150", "150.0", "1.5e2", "15000E-2"} {
		assert.Equal(t, i > 0, calltest.Served(t, calltest.Post(h.Caller, "acme/pay", withAmount("equal", spelling))).Replayed, spelling)
	}
}

func TestNumbersThatDifferShareNoCacheEntry(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/quote"))
	calltest.PutHook(h.Caller, "cache", calltest.Before("", api.Action{Type: api.ActionCache, TTL: api.Duration(time.Hour)}))
	for _, pair := range nearlyEqual {
		for _, amount := range pair {
			assert.Contains(t, string(calltest.Served(t, calltest.Post(h.Caller, "acme/quote", withAmount("", amount))).Result), ":"+amount+"}")
		}
	}
	assert.True(t, calltest.Served(t, calltest.Post(h.Caller, "acme/quote", withAmount("", "10e399"))).Cached)
}

func TestComputeCopiesNumbersAsTheyWereSent(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/quote"))
	const numbers = `{"huge":1e400,"id":12345678901234567891,"price":1.10,"whole":2.0}`
	body := `{"params": {"text": "a", "n": ` + numbers + `}, "context": {"n": ` + numbers + `}}`
	for expression, want := range map[string]string{
		`params.n`:                                    numbers,
		`context.n`:                                   numbers,
		`params.n.id`:                                 `12345678901234567891`,
		`context.n.huge`:                              `1e400`,
		`string(params.n.id)`:                         `"12345678901234567891"`,
		`{"ids": [params.n].map(n, n.id)}`:            `{"ids":[12345678901234567891]}`,
		`params.n.price > 1 ? params.n.id : 0`:        `12345678901234567891`,
		`2.0 == params.n.whole ? params.n.id : 0`:     `12345678901234567891`,
		`[params.n.id, 2.0 * params.n.whole]`:         `[12345678901234567891,4]`,
		`[params.n.huge, 1 < params.n.price]`:         `[1e400,true]`,
		`2 in [params.n.whole]`:                       `true`,
		`"%.1f".format([params.n.price]) + " <euro>"`: `"1.1 <euro>"`,
	} {
		set := api.Action{Type: api.ActionSet, Compute: map[string]string{"params.copy": expression, "context.copy": expression}}
		calltest.PutHook(h.Caller, "copy", calltest.Before("", set))
		calltest.Served(t, calltest.Post(h.Caller, "acme/quote", body))

		calls := calltest.Invoked(endpoint)
		var sent struct{ Params, Context map[string]json.RawMessage }
		require.NoError(t, json.Unmarshal(calls[len(calls)-1].Body, &sent))
		assert.Equal(t, []string{want, want}, []string{string(sent.Params["copy"]), string(sent.Context["copy"])}, expression)
		assert.Equal(t, []string{numbers, numbers}, []string{string(sent.Params["n"]), string(sent.Context["n"])}, expression)
	}
}

func TestLongIDsHaveTheirOwnQuotas(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/quote"))
	quota := calltest.Quota(1)
	quota.Key = "context.user_id"
	calltest.PutHook(h.Caller, "quota", calltest.Before("", quota))
	from := func(user string) string { return `{"params": {"text": "a"}, "context": {"user_id": ` + user + `}}` }

	calltest.Served(t, calltest.Post(h.Caller, "acme/quote", from("12345678901234567891")))
	calltest.Served(t, calltest.Post(h.Caller, "acme/quote", from("12345678901234567892")))
	calltest.Refused(t, calltest.Post(h.Caller, "acme/quote", from("12345678901234567891")), api.CodeQuotaExceeded)
}

func TestAParkedCallKeepsItsDigitsForTheApproverAndTheSkill(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/pay")))
	const context = `{"huge":1e400,"id":12345678901234567891,"rate":0.5}`
	task := calltest.TaskOf(t, calltest.Post(h.With(api.ScopeInvoke, "*"), "acme/pay", `{"params": {"text": "a"}, "context": `+context+`}`))

	approval, err := h.Client.Approval(t.Context(), task)
	require.NoError(t, err)
	assert.Equal(t, json.Number("12345678901234567891"), approval.Context["id"])
	assert.Equal(t, json.Number("1e400"), approval.Context["huge"])
	assert.IsType(t, 0.5, approval.Context["rate"])

	calltest.Decide(h.Caller, task, "approve").Want(http.StatusOK)
	calltest.AwaitCalls(t, endpoint, 1)
	assert.Contains(t, string(calltest.Invoked(endpoint)[0].Body), context[:len(context)-1])
}
