// Package oidctest is a small OpenID Connect provider on loopback, which signs
// whatever a test asks for.
package oidctest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/oidc"
)

// Audience and ClientID are what the hub is called at every Issuer.
const (
	Audience = "skillshub"
	ClientID = "console"
)

// Claims are a token's. A nil value removes one of the usual claims.
type Claims map[string]any

// Issuer is one provider.
type Issuer struct {
	URL string
	// Down makes every answer a 502.
	Down atomic.Bool
	// Requests counts those that have arrived.
	Requests atomic.Int32

	t   testing.TB
	key atomic.Pointer[jose.JSONWebKey]
}

// Start serves until t ends.
func Start(t testing.TB) *Issuer {
	t.Helper()
	i := &Issuer{t: t}
	i.Rotate()
	server := httptest.NewServer(http.HandlerFunc(i.serve))
	t.Cleanup(server.Close)
	i.URL = server.URL
	return i
}

func (i *Issuer) serve(w http.ResponseWriter, r *http.Request) {
	i.Requests.Add(1)
	w.Header().Set("Content-Type", "application/json")
	var reply any
	switch {
	case i.Down.Load():
		w.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == "/keys":
		reply = Claims{"keys": []any{Claims{"kty": "of the future"}, i.key.Load().Public()}}
	case r.URL.Path == "/token":
		reply = Claims{"access_token": "unused", "token_type": "Bearer", "id_token": r.PostFormValue("code")}
	default:
		reply = Claims{"issuer": i.URL, "jwks_uri": i.URL + "/keys", "authorization_endpoint": i.URL + "/authorize", "token_endpoint": i.URL + "/token"}
	}
	_ = json.NewEncoder(w).Encode(reply) // the hub reports what it could not read
}

// Rotate replaces the signing key, and withdraws the old one.
func (i *Issuer) Rotate() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(i.t, err)
	i.key.Store(&jose.JSONWebKey{Key: key, KeyID: rand.Text()})
}

// Token signs claims for a subject, for Audience and for an hour unless they say otherwise.
func (i *Issuer) Token(subject string, claims Claims) string {
	all := Claims{"iss": i.URL, "sub": subject, "aud": Audience, "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(all, claims)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	payload, err := json.Marshal(all)
	require.NoError(i.t, err)
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: i.key.Load()}, nil)
	require.NoError(i.t, err)
	signed, err := signer.Sign(payload)
	require.NoError(i.t, err)
	token, err := signed.CompactSerialize()
	require.NoError(i.t, err)
	return token
}

// Consent returns the query that a browser brings back from the URL that it was sent to.
// Its code is the ID token itself.
func (i *Issuer) Consent(sentTo, subject string, claims Claims) url.Values {
	asked, err := url.Parse(sentTo)
	require.NoError(i.t, err)
	all := Claims{"aud": ClientID, "nonce": asked.Query().Get("nonce")}
	maps.Copy(all, claims)
	return url.Values{"state": {asked.Query().Get("state")}, "code": {i.Token(subject, all)}}
}

// Directory trusts this issuer. fields are more of the provider's, in YAML's flow style.
func (i *Issuer) Directory(fields string) *oidc.Directory {
	config, err := oidc.ParseConfig([]byte("providers: [{issuer: '" + i.URL + "', audiences: " + Audience + ", client_id: " + ClientID + ", " + fields + "}]"))
	require.NoError(i.t, err)
	return oidc.New(config, "")
}
