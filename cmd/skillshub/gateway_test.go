package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestGatewayCommands(t *testing.T) {
	t.Parallel()
	dir := dataDir(t)
	shell := environment{"SKILLSHUB_URL=" + startHub(t, nil, "--demo", "--data-dir", dir).url, "SKILLSHUB_DATA_DIR=" + dir}
	t.Run("task", func(t *testing.T) { testTask(t, shell) })
	t.Run("chain", func(t *testing.T) { testChain(t, shell) })
	t.Run("composite", func(t *testing.T) { testComposite(t, shell) })
}

func testTask(t *testing.T, shell environment) {
	t.Helper()
	id, _ := shell.run(t, 0, "invoke", "math/count_primes", "-p", `{"up_to": 10000000}`, "--no-wait")
	stdout, _ := shell.run(t, 0, "task", strings.TrimSpace(id))
	assert.JSONEq(t, `{"primes": 664579}`, stdout)
	assert.Equal(t, string(api.CodeInvalidParam), runJSON[api.GatewayReply](t, shell, 1, "invoke", "math/count_primes").Code)
}

func testChain(t *testing.T, shell environment) {
	t.Helper()
	call := func(tiersDown string) []string {
		return []string{"invoke", "text/summarize_article", "-p", `{"text": "Bees make honey.", "tiers_down": ` + tiersDown + "}"}
	}
	assert.Equal(t, 1, runJSON[api.GatewayReply](t, shell, 0, call("0")...).ServedBy.Tier)
	assert.Equal(t, &api.ServedBy{Skill: "text/quote_opening", Version: "1.0.0", Tier: 2}, runJSON[api.GatewayReply](t, shell, 0, call("1")...).ServedBy)
	prompt, _ := shell.run(t, 1, call("2")...)
	assert.Contains(t, prompt, "in its own language: Bees make honey.")
}

func testComposite(t *testing.T, shell environment) {
	t.Helper()
	const trace = "trip-7"
	shell.run(t, 0, "invoke", "finance.travel/total_expenses", "--trace-id", trace, "-p", `{"currency": "USD", "expenses": [{"amount": 90, "currency": "EUR"}]}`)
	var calls []api.Call
	hubtest.Eventually(t, "both calls are logged", func() bool {
		calls = runJSON[[]api.Call](t, shell, 0, "calls", "--trace-id", trace)
		return len(calls) == 2
	})
	assert.ElementsMatch(t, []string{"finance.travel/total_expenses", "finance.currency/get_exchange_rate"}, []string{calls[0].Skill, calls[1].Skill})
}
