package oidc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/oidc"
)

func TestClientsAreSentToTheProviderThatSignsPeopleIn(t *testing.T) {
	t.Parallel()
	const ci, id = "https://ci.example", "https://id.example"
	const jobs, people = "{issuer: '" + ci + "', audiences: hub, scopes: [jobs]}", "{issuer: '" + id + "', client_id: console"
	for providers, want := range map[string][2][]string{
		people + "}":          {nil, nil},
		people + "}, " + jobs: {{ci}, {"openid", "jobs"}},
		jobs + ", " + people + ", audiences: hub}":             {{id, ci}, {"openid", "profile", "email"}},
		people + ", audiences: hub, mcp_scopes: use}, " + jobs: {{id, ci}, {"use"}},
	} {
		config, err := oidc.ParseConfig([]byte("providers: [" + providers + "]"))
		require.NoError(t, err)
		issuers, scopes := oidc.New(config, "").AuthorizationServers()
		assert.Equal(t, want, [2][]string{issuers, scopes}, providers)
	}
}

func TestAScopeThatCannotGoInAChallengeIsRefused(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{`"openid email"`, `'a"b'`, `"a\nb"`, `""`} {
		_, err := oidc.ParseConfig([]byte("providers: [{issuer: 'https://id.example', audiences: hub, mcp_scopes: [" + scope + "]}]"))
		assert.ErrorContains(t, err, "is not a scope", scope)
	}
}
