//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2/clientcredentials"

	"skillshub/internal/testkit/hubproc"
)

const oidcConfig = `
providers:
  - issuer: %s
    audiences: urn:skillshub
    client_id: console
    grants:
      - {name: ci, when: {client_id: ci}, scopes: [publish], namespaces: finance}
      - {name: operators, when: {groups: operator}, scopes: [admin], namespaces: "*"}
      - {name: agents, when: {sub: ann}, scopes: [invoke], namespaces: "finance.*", toolset: finance.currency/agent}
`

// startWithProvider runs npm's oidc-provider, and a hub that trusts it.
func startWithProvider(t *testing.T, flags ...string) (hub *hubproc.Hub, issuer string) {
	t.Helper()
	provider := exec.CommandContext(t.Context(), "node", "testdata/provider.mjs", clientsFolder())
	provider.Stderr = t.Output()
	stdin, err := provider.StdinPipe()
	require.NoError(t, err)
	stdout, err := provider.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, provider.Start())
	t.Cleanup(func() { _ = provider.Wait() }) // the test's end has killed it
	lines := bufio.NewScanner(stdout)
	require.True(t, lines.Scan(), "the provider did not start: make e2e installs it")
	issuer = lines.Text()

	file := filepath.Join(t.TempDir(), "oidc.yaml")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, oidcConfig, issuer), 0o600))
	hub = hubproc.Start(t, hubproc.Options{
		Flags: append(flags, "--oidc-config", file), Env: []string{"SKILLSHUB_OIDC_CLIENT_SECRET=console-secret"},
	})
	_, err = fmt.Fprintln(stdin, hub.URL)
	require.NoError(t, err)
	require.True(t, lines.Scan())
	return hub, issuer
}

// signInAs fills in the provider's two forms, and returns the page at which the browser ends.
func signInAs(t *testing.T, hub *hubproc.Hub, account string) (status int, page string) {
	t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	method, at := http.MethodGet, hub.URL+"/signin/sso?next=/signin"
	for _, form := range []url.Values{nil, {"prompt": {"login"}, "login": {account}, "password": {"any"}}, {"prompt": {"consent"}}} {
		request, err := http.NewRequestWithContext(t.Context(), method, at, strings.NewReader(form.Encode()))
		require.NoError(t, err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := (&http.Client{Jar: jar}).Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		method, at, status, page = http.MethodPost, response.Request.URL.String(), response.StatusCode, string(body)
	}
	require.True(t, strings.HasPrefix(at, hub.URL+"/"), "the browser ended at %s: %s", at, page)
	return status, page
}

func TestE2EARealProviderSignsInPeopleAndJobs(t *testing.T) {
	t.Parallel()
	hub, issuer := startWithProvider(t, "--require-auth")

	status, page := signInAs(t, hub, "operator")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, page, "operator@example.com")
	status, page = signInAs(t, hub, "visitor")
	assert.Equal(t, http.StatusForbidden, status)
	assert.Contains(t, page, "no grant of this hub matches")

	tokenFor := func(audience string) string {
		job := clientcredentials.Config{ClientID: "ci", ClientSecret: "ci-secret", TokenURL: issuer + "/token", EndpointParams: url.Values{"resource": {audience}}}
		token, err := job.Token(t.Context())
		require.NoError(t, err)
		return token.AccessToken
	}
	shell := NewShell(t, hub)
	shell.Env = append(shell.Env, "SKILLSHUB_TOKEN="+tokenFor("urn:skillshub"))
	shell.Run("skillshub", "init", "notes", "--kind", "instructions")
	shell.Run("skillshub", "publish", "notes", "--namespace", "finance")
	assert.Contains(t, shell.Try("skillshub", "publish", "notes", "--namespace", "payroll").Stderr, "FORBIDDEN")
	assert.Contains(t, shell.Try("skillshub", "discover", "notes", "--token", tokenFor("urn:billing")).Stderr, "urn:billing")
	hub.Await(`caller=oidc:ci:ci`)
}
