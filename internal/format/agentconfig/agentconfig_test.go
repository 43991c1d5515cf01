package agentconfig_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/format/agentconfig"
)

const address = "https://hub.example/mcp/acme.help/support"

func TestEachAgentGetsItsOwnFormat(t *testing.T) {
	t.Parallel()
	const url, variable = `"url": "` + address + `"`, "SKILLSHUB_TOKEN_ACME_HELP_SUPPORT"
	const table = "[mcp_servers.support]\nurl = \"" + address + `"`
	for agent, want := range map[string]struct{ variable, token, open, signIn string }{
		"claude-code": {
			variable,
			`{"mcpServers": {"support": {"type": "http", ` + url + `, "headers": {"Authorization": "Bearer ${` + variable + `}"}}}}`,
			`{"mcpServers": {"support": {"type": "http", ` + url + `}}}`,
			`{"mcpServers": {"support": {"type": "http", ` + url + `, "oauth": {"clientId": "a\"b"}}}}`,
		},
		"cursor": {
			variable,
			`{"mcpServers": {"support": {` + url + `, "headers": {"Authorization": "Bearer ${env:` + variable + `}"}}}}`,
			`{"mcpServers": {"support": {` + url + `}}}`,
			`{"mcpServers": {"support": {` + url + `, "auth": {"CLIENT_ID": "a\"b"}}}}`,
		},
		"vscode": {
			"",
			`{"inputs": [{"type": "promptString", "id": "skillshub_token_acme_help_support", "password": true,
				"description": "Skills Hub token for acme.help/support"}],
			"servers": {"support": {"type": "http", ` + url + `, "headers": {"Authorization": "Bearer ${input:skillshub_token_acme_help_support}"}}}}`,
			`{"servers": {"support": {"type": "http", ` + url + `}}}`,
			`{"servers": {"support": {"type": "http", ` + url + `, "oauth": {"clientId": "a\"b"}}}}`,
		},
		"codex": {variable, table + "\nbearer_token_env_var = \"" + variable + `"`, table, table + "\n" + `oauth.client_id = "a\"b"`},
	} {
		check := func(server agentconfig.Server, text, variable string) {
			server.Toolset, server.URL = "acme.help/support", address
			config, err := agentconfig.For(agent, server)
			require.NoError(t, err)
			assert.Contains(t, agentconfig.All(server), config)
			assert.Equal(t, variable, config.TokenVariable, agent)
			if agent == "codex" {
				assert.Equal(t, text, config.Text)
			} else {
				assert.JSONEq(t, text, config.Text, agent)
			}
		}
		check(agentconfig.Server{}, want.token, want.variable)
		check(agentconfig.Server{NoToken: true}, want.open, "")
		check(agentconfig.Server{ClientID: `a"b`}, want.signIn, "")
	}
}

func TestAnUnknownAgentIsRefused(t *testing.T) {
	t.Parallel()
	_, err := agentconfig.For("emacs", agentconfig.Server{})
	assert.EqualError(t, err, `"emacs" is not a known agent: use one of claude-code, cursor, vscode, codex`)
}
