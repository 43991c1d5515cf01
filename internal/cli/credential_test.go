package cli

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/testkit/hubtest"
)

func TestACredentialArrivesHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	s := newShell(t, hubtest.WithKeys(t, "the operator's key"))
	s.Publish(hubtest.Manifest("acme/get_rate"))
	set := func(want int, content string, flags ...string) string {
		return s.run(want, append([]string{"credential", "set", "acme", s.Endpoint.URL, "--from", save(t, "secret", content)}, flags...)...)
	}
	sent := func() *http.Request {
		s.InvokeAs("acme/get_rate", "ann").Want(http.StatusOK)
		return s.Endpoint.LastCall().Request
	}
	for content, want := range map[string]string{
		"k1": "k1", "k2\n": "k2", "\ufeffk3\r\n\r\n": "k3", "\xff\xfek\x004\x00\r\x00\n\x00": "k4", "Bearer k5\n": "k5",
	} {
		assert.NotContains(t, set(exitOK, content, "--scheme", "Bearer"), want)
		assert.Equal(t, "Bearer "+want, sent().Header.Get("Authorization"))
	}
	set(exitOK, "k6\n", "--query", "api_key")
	for content, want := range map[string]string{"\r\n": "is empty", "sesame\nmore\n": "several lines", "sesame\xe9": "not UTF-8"} {
		printed := set(exitFailed, content)
		assert.Contains(t, printed, want)
		assert.NotContains(t, printed, "sesame")
	}
	assert.Equal(t, "k6", sent().URL.Query().Get("api_key"))
	s.run(exitUsage, "credential", "set", "acme", s.Endpoint.URL, "sesame")
	set(exitUsage, "k", "--client-id", "hub")
	set(exitUsage, "k", "--query", "key", "--header", "X-Key")

	set(exitOK, "k7\n", "--token-url", s.Endpoint.URL+"/token", "--client-id", "hub")
	assert.Contains(t, s.run(exitFailed, "credential", "delete", "acme", s.Endpoint.URL), "--yes")
	assert.Contains(t, s.run(exitOK, "credential", "list", "acme"), "OAuth")
	s.run(exitOK, "credential", "delete", "acme", s.Endpoint.URL, "--yes")
	assert.Equal(t, "[]\n", s.run(exitOK, "credential", "list", "acme", "--json"))
}
