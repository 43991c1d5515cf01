package oidc_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/oidc"
	"skillshub/internal/domain/access"
	"skillshub/internal/testkit/oidctest"
)

type claims = oidctest.Claims

const everyone = `grants: [{name: staff, when: {sub: "*"}, scopes: [invoke]}]`

func outcome(d *oidc.Directory, token string) api.Code {
	_, err := d.Authenticate(token, "")
	return api.CodeOf(err)
}

func TestOnlyTheProvidersLiveTokenForThisHubIsTaken(t *testing.T) {
	t.Parallel()
	issuer, other := oidctest.Start(t), oidctest.Start(t)
	d, good := issuer.Directory(everyone), issuer.Token("ann", nil)
	caller, err := d.Authenticate(good, "")
	require.NoError(t, err)
	assert.Equal(t, access.Caller{ID: "oidc:staff:ann", Name: "ann", Scopes: []api.Scope{api.ScopeInvoke}}, caller)

	parts, forBob := strings.Split(good, "."), strings.Split(issuer.Token("bob", nil), ".")
	header := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	for name, token := range map[string]string{
		"another audience":      issuer.Token("ann", claims{"aud": "billing"}),
		"no audience":           issuer.Token("ann", claims{"aud": nil}),
		"the console's token":   issuer.Token("ann", claims{"aud": oidctest.ClientID}),
		"another issuer":        other.Token("ann", nil),
		"a slash on the issuer": issuer.Token("ann", claims{"iss": issuer.URL + "/"}),
		"another key":           other.Token("ann", claims{"iss": issuer.URL}),
		"expired":               issuer.Token("ann", claims{"exp": time.Now().Add(-time.Second).Unix()}),
		"no expiry":             issuer.Token("ann", claims{"exp": nil}),
		"not yet valid":         issuer.Token("ann", claims{"nbf": time.Now().Add(10 * time.Minute).Unix()}),
		"alg none":              header(`{"alg":"none"}`) + "." + parts[1] + ".",
		"a shared secret":       header(`{"alg":"HS256"}`) + "." + parts[1] + "." + parts[2],
		"changed claims":        parts[0] + "." + forBob[1] + "." + parts[2],
	} {
		require.True(t, d.Issued(token), name)
		assert.Equal(t, api.CodeUnauthorized, outcome(d, token), name)
	}
	assert.Zero(t, other.Requests.Load(), "a token cannot choose whom the hub asks")
}

func TestARememberedTokenStillExpires(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	d := issuer.Directory(everyone)
	advance, token := d.StopClock(), issuer.Token("ann", claims{"exp": time.Now().Add(20 * time.Second).Unix()})
	require.Empty(t, outcome(d, token))
	advance(30 * time.Second)
	assert.Equal(t, api.CodeUnauthorized, outcome(d, token))
}

func TestTheFirstGrantThatMatchesIsTheOnlyOne(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	d := issuer.Directory(`blocked: [mallory], grants: [
		{name: ci, when: {repository_id: 123456789, ref: "refs/tags/v1.*"}, scopes: [publish], namespaces: finance},
		{name: admins, when: {groups: admins}, scopes: [admin], namespaces: "*"},
		{name: nested, when: {realm.roles: ops}, scopes: [read]},
		{name: dotted, when: {"https://example.com/staff": true}, scopes: [read]},
		{name: mail, when: {email: "*@example.com"}, scopes: [read]}]`)
	for _, row := range []struct {
		grant, subject string
		claims         claims
	}{
		{"ci", "job:1", claims{"repository_id": "123456789", "ref": "refs/tags/v1.2", "groups": "admins"}},
		{"ci", "job:2", claims{"repository_id": 123456789, "ref": "refs/tags/v1.2"}},
		{"", "job:3", claims{"repository_id": "123456789", "ref": "refs/tags/v102"}},
		{"", "job:4", claims{"ref": "refs/tags/v1.2"}},
		{"admins", "ann", claims{"groups": []string{"staff", "admins"}}},
		{"", "bob", claims{"groups": []string{"not-admins", "admins\n"}}},
		{"", "mallory", claims{"groups": "admins"}},
		{"", "", claims{"groups": "admins"}},
		{"", "a\x00b", claims{"groups": "admins"}},
		{"nested", "ann", claims{"realm": claims{"roles": []string{"ops"}}}},
		{"dotted", "ann", claims{"https://example.com/staff": true}},
		{"mail", "ann", claims{"email": "ann@example.com", "email_verified": true}},
		{"", "ann", claims{"email": "ann@example.com"}},
	} {
		caller, err := d.Authenticate(issuer.Token(row.subject, row.claims), "")
		if row.grant == "" {
			assert.Equal(t, api.CodeForbidden, api.CodeOf(err), row)
			continue
		}
		require.NoError(t, err, row)
		assert.Equal(t, "oidc:"+row.grant+":"+row.subject, caller.ID)
		recalled, err := d.Recall(caller.ID)
		require.NoError(t, err)
		recalled.Name = caller.Name
		assert.Equal(t, caller, recalled)
	}
	for _, id := range []string{"oidc:admins:mallory", "oidc:gone:ann"} {
		_, err := d.Recall(id)
		assert.Equal(t, api.CodeUnauthorized, api.CodeOf(err), id)
	}
}

func TestOnlyAVerifiedEmailNamesACaller(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	for verified, name := range map[bool]string{true: "ann@example.com", false: "ann"} {
		caller, err := issuer.Directory(everyone).Authenticate(issuer.Token("7", claims{"email": "ann@example.com", "email_verified": verified, "preferred_username": "ann"}), "")
		require.NoError(t, err)
		assert.Equal(t, name, caller.Name)
	}
}

func TestKeysFollowTheProvider(t *testing.T) {
	t.Parallel()
	issuer, forger := oidctest.Start(t), oidctest.Start(t)
	d := issuer.Directory(everyone)
	advance := d.StopClock()
	require.Empty(t, outcome(d, issuer.Token("ann", nil)))

	asked := issuer.Requests.Load()
	for range 20 {
		require.Equal(t, api.CodeUnauthorized, outcome(d, forger.Token("ann", claims{"iss": issuer.URL})))
	}
	assert.Equal(t, asked, issuer.Requests.Load(), "forged tokens do not become requests to the provider")

	issuer.Rotate()
	advance(2 * time.Second)
	token := issuer.Token("ann", nil)
	require.Empty(t, outcome(d, token), "a new key is fetched")
	issuer.Rotate()
	advance(5 * time.Minute)
	assert.Equal(t, api.CodeUnauthorized, outcome(d, token), "a withdrawn key is dropped")
}

func TestAnOutageIsNotABadToken(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	d := issuer.Directory(everyone)
	advance, token := d.StopClock(), issuer.Token("ann", nil)
	issuer.Down.Store(true)
	require.Equal(t, api.CodeUnavailable, outcome(d, token))
	issuer.Down.Store(false)
	advance(2 * time.Second)
	require.Empty(t, outcome(d, token))

	issuer.Down.Store(true)
	advance(10 * time.Minute)
	assert.Empty(t, outcome(d, token), "known keys outlast an outage")
	issuer.Rotate()
	assert.Equal(t, api.CodeUnavailable, outcome(d, issuer.Token("ann", nil)))
}

func TestOneSubjectIsTheSameUnderEveryGrantOfItsProvider(t *testing.T) {
	t.Parallel()
	d := oidc.New(oidc.Config{Providers: []oidc.Provider{{Grants: []oidc.Grant{{Name: "a"}, {Name: "b"}}}, {Grants: []oidc.Grant{{Name: "c"}}}}}, "")
	for other, same := range map[string]bool{"oidc:b:ann": true, "oidc:gone:ann": true, "oidc:a:bob": false, "oidc:c:ann": false, "ann": false} {
		assert.Equal(t, same, d.Same("oidc:a:ann", other), other)
	}
}

func TestConfigListsEveryFault(t *testing.T) {
	t.Parallel()
	_, err := oidc.ParseConfig([]byte(`providers:
  - {issuer: "http://id.example.com", client_id: a, grants: [{name: all, scopes: [root]}]}
  - {issuer: "https://id.example.com", client_id: b, grants: [{name: all, when: {groups: [a, b]}, scopes: [publish]}]}
  - {issuer: "https://id.example.com"}`))
	var problem *api.Problem
	require.ErrorAs(t, err, &problem)
	var places []string
	for _, fault := range problem.Errors {
		places = append(places, strings.TrimPrefix(fault.Pointer, "/providers/"))
	}
	assert.ElementsMatch(t, []string{
		"0/issuer", "0/grants/0/scopes/0", "0/grants/0/when", "1/client_id", "1/grants/0/name", "1/grants/0/when", "1/grants/0/namespaces", "2/issuer", "2",
	}, places)
}
