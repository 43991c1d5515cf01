//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
)

func TestE2EAnMCPClientSignsInAndCallsAPrivateTool(t *testing.T) {
	t.Parallel()
	hub, _ := startWithProvider(t, "--demo")
	shell := NewShell(t, hub)
	// A namespace stays public while a public one depends on it.
	for _, namespace := range []string{"finance.travel", "finance.currency"} {
		_, err := hub.Admin().SetNamespace(t.Context(), namespace, api.NamespaceChange{Visibility: new(api.Private)})
		require.NoError(t, err)
	}
	require.Contains(t, page(t, hub.URL+"/v1/skills/finance.currency/get_exchange_rate"), api.CodeNotFound)
	_, err := hub.Admin().PutToolset(t.Context(), "finance.currency", "agent",
		api.ToolsetSettings{Skills: []string{"finance.currency/get_exchange_rate"}})
	require.NoError(t, err)

	script, err := filepath.Abs("testdata/mcp_signin.mjs")
	require.NoError(t, err)
	const params = `{"from": "USD", "to": "EUR", "amount": 100}`
	run := func(url, negotiation, account, tool, arguments string) Result {
		return shell.Try("node", script, clientsFolder(), url, "agent", negotiation, account, tool, arguments)
	}
	set, tool := hub.URL+"/mcp/finance.currency/agent", "finance-currency__get_exchange_rate"

	for _, negotiation := range []string{"legacy", "auto"} {
		result := run(set, negotiation, "ann", tool, params)
		require.Zero(t, result.Code, result.Stderr)
		outcome := gjson.Parse(result.Stdout)
		assert.Equal(t, `["`+tool+`"]`, outcome.Get("tools").Raw)
		assert.EqualValues(t, 90, outcome.Get("result.structuredContent.converted").Int(), result.Stdout)
		assert.Equal(t, set, outcome.Get("asked.resource").Str)
	}
	hub.Await(`caller=oidc:agents:ann`)

	// At /mcp the client connects with no token, and signs in at its first call.
	result := run(hub.URL+"/mcp", "auto", "ann", "invoke_skill", `{"skill": "`+tool+`", "params": `+params+`}`)
	assert.EqualValues(t, 90, gjson.Get(result.Stdout, "result.structuredContent.result.converted").Int(), result)

	result = run(set, "auto", "visitor", tool, params)
	assert.NotZero(t, result.Code, result.Stdout)
	hub.Await(`path=/mcp/finance.currency/agent status=403`)
}
