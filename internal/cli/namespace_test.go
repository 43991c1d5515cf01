package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
)

func TestNamespaceCommands(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	set := func(flags ...string) api.Namespace {
		return parse[api.Namespace](t, s.run(exitOK, append([]string{"namespace", "set", "acme", "--json"}, flags...)...))
	}
	want := api.Namespace{Name: "acme", Visibility: api.Private, RequireSignature: true, Trusts: []string{"a", "b.*"}}
	assert.Equal(t, want, set("--visibility", "private", "--require-signature", "--trusts", "a,b.*"))
	want.Description, want.Contact = "Exchange rates", "fx@example.com"
	assert.Equal(t, want, set("--description", want.Description, "--contact", want.Contact))
	assert.Equal(t, want, set(), "what is not given stays")
	assert.Regexp(t, `acme +private +required`, s.run(exitOK, "namespace", "list"))
	assert.Regexp(t, `Trusts +a, b\.\*`, s.run(exitOK, "namespace", "show", "acme"))
	want.RequireSignature, want.Trusts = false, []string{}
	assert.Equal(t, want, set("--no-require-signature", "--trusts", ""))
	s.run(exitUsage, "namespace", "set", "acme", "--visibility", "secret")
	s.run(exitUsage, "namespace", "show", "")

	s.run(exitOK, "namespace", "quota", "acme", "--set", "5GiB")
	assert.Equal(t, "acme holds 0 bytes of its 5.0 GiB.\n", s.run(exitOK, "namespace", "quota", "acme"))

	secret := s.run(exitOK, "namespace", "secret", "acme")
	assert.Contains(t, s.run(exitFailed, "namespace", "secret", "acme", "--rotate"), "--yes")
	assert.Equal(t, secret, s.run(exitOK, "namespace", "secret", "acme"))
	assert.NotEqual(t, secret, s.run(exitOK, "namespace", "secret", "acme", "--rotate", "--yes"))
}

func TestSizes(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]byteSize{"0": 0, "12": 12, "500MB": 500e6, "1.5 kib": 1536, "2G": 2e9, "1TiB": 1 << 40} {
		var size byteSize
		assert.NoError(t, size.UnmarshalText([]byte(text)))
		assert.Equal(t, want, size, text)
	}
	for _, text := range []string{"", "-1", "5 parsecs", "1iB", "99999999TiB"} {
		assert.Error(t, new(byteSize).UnmarshalText([]byte(text)), text)
	}
}
