// Package sso turns what an OpenID Connect provider says into a caller.
//
// A caller's id is "oidc:GRANT:SUBJECT". Nothing about it is stored: work that is
// done for it later, such as a schedule's, takes the grant's rights as they then are.
//
// A provider is first reached when it is needed, so one that is down keeps no
// replica from starting, and the hub's own tokens go on working.
package sso

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/internal/access"
)

const (
	// IDPrefix begins the id of every caller that a provider vouched for.
	IDPrefix = "oidc:"

	providerTimeout  = 5 * time.Second
	retryAfter       = 2 * time.Second
	rememberedTokens = 4096
	maxSubject       = 255
)

// Directory holds the providers. The nil Directory knows nobody.
type Directory struct {
	issuers      []*issuer
	clientSecret string
	http         *http.Client
	verified     *lru.Cache[[sha256.Size]byte, pass]
}

// pass is a token whose signature has been checked.
type pass struct {
	caller  access.Caller
	expires time.Time
}

type issuer struct {
	Provider
	mu         sync.Mutex
	discovered *oidc.Provider
	failure    error
	failedAt   time.Time
}

// New returns a directory. clientSecret is empty for a public client.
func New(config Config, clientSecret string) *Directory {
	d := &Directory{clientSecret: clientSecret, http: &http.Client{Timeout: providerTimeout}}
	d.verified, _ = lru.New[[sha256.Size]byte, pass](rememberedTokens) // fails only for a size below 1
	for _, provider := range config.Providers {
		d.issuers = append(d.issuers, &issuer{Provider: provider})
	}
	return d
}

// Issued reports whether a secret is a JWT that names one of the issuers. It proves nothing.
func (d *Directory) Issued(secret string) bool { return d.issuerOf(secret) != nil }

func (d *Directory) issuerOf(token string) *issuer {
	if d == nil || strings.Count(token, ".") != 2 {
		return nil
	}
	claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1]) // the signature's check refuses the rest
	named := gjson.GetBytes(claims, "iss").Str
	if at := slices.IndexFunc(d.issuers, func(i *issuer) bool { return i.Issuer == named }); at >= 0 {
		return d.issuers[at]
	}
	return nil
}

// Authenticate returns the caller behind a bearer token that is Issued.
func (d *Directory) Authenticate(token string) (access.Caller, error) {
	hash := sha256.Sum256([]byte(token))
	if known, found := d.verified.Get(hash); found && time.Now().Before(known.expires) {
		return known.caller, nil
	}
	from := d.issuerOf(token)
	checked, err := d.verify(context.Background(), from, token, from.Audiences)
	if err != nil {
		return access.Caller{}, err
	}
	caller, err := from.admit(checked)
	if err == nil {
		d.verified.Add(hash, pass{caller, checked.Expiry})
	}
	return caller, err
}

func (d *Directory) verify(ctx context.Context, from *issuer, token string, audiences []string) (*oidc.IDToken, error) {
	provider, err := d.discover(from)
	if err != nil {
		return nil, err
	}
	checked, err := provider.Verifier(&oidc.Config{SkipClientIDCheck: true}).Verify(ctx, token)
	if err != nil {
		return nil, api.Problemf(api.CodeUnauthorized, "the token is not valid (%.200v): get a new one from %s", err, from.Issuer)
	}
	if !slices.ContainsFunc(checked.Audience, func(audience string) bool { return slices.Contains(audiences, audience) }) {
		return nil, api.Problemf(api.CodeUnauthorized, "the token is meant for %.200q: ask for one whose audience is among %q", checked.Audience, audiences)
	}
	return checked, nil
}

func (d *Directory) discover(from *issuer) (*oidc.Provider, error) {
	from.mu.Lock()
	defer from.mu.Unlock()
	if from.discovered == nil && time.Since(from.failedAt) > retryAfter {
		from.discovered, from.failure = oidc.NewProvider(oidc.ClientContext(context.Background(), d.http), from.Issuer)
		from.failedAt = time.Now()
	}
	if from.discovered == nil {
		return nil, fmt.Errorf("%w (%s)", api.Problemf(api.CodeUnavailable, "the provider %s is not answering: try again shortly", from.Issuer), from.failure.Error())
	}
	return from.discovered, nil
}

func (i *issuer) admit(token *oidc.IDToken) (access.Caller, error) {
	var raw json.RawMessage
	if err := token.Claims(&raw); err != nil {
		return access.Caller{}, err
	}
	claims, subject := gjson.ParseBytes(raw), token.Subject
	at := slices.IndexFunc(i.Grants, func(grant Grant) bool { return grant.matches(claims) })
	if at < 0 || !plain(subject) || slices.Contains(i.Blocked, subject) {
		return access.Caller{}, api.Problemf(api.CodeForbidden, "%s knows %.100q, but no grant of this hub matches those claims: ask its operator for one", i.Issuer, subject)
	}
	caller := i.Grants[at].caller(subject)
	if name := cmp.Or(claims.Get("email").Str, claims.Get("preferred_username").Str); plain(name) {
		caller.Name = name
	}
	return caller, nil
}

// plain reports whether a provider's text can go into an id, a log and a database.
func plain(text string) bool {
	return text != "" && len(text) <= maxSubject && !strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) || c == unicode.ReplacementChar })
}

func (g Grant) caller(subject string) access.Caller {
	return access.Caller{ID: IDPrefix + g.Name + ":" + subject, Name: subject, Scopes: g.Scopes, Namespaces: access.Patterns(g.Namespaces)}
}

// Recall returns a caller with its grant's rights as they are now.
func (d *Directory) Recall(id string) (access.Caller, error) {
	name, subject, _ := strings.Cut(strings.TrimPrefix(id, IDPrefix), ":")
	if d != nil {
		for _, from := range d.issuers {
			at := slices.IndexFunc(from.Grants, func(grant Grant) bool { return grant.Name == name })
			if at >= 0 && !slices.Contains(from.Blocked, subject) {
				return from.Grants[at].caller(subject), nil
			}
		}
	}
	return access.Caller{}, api.Problemf(api.CodeUnauthorized, "the grant %q is gone, or %.100q is blocked: ask the hub's operator", name, subject)
}
