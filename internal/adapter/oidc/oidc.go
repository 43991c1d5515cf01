// Package oidc authenticates callers with OpenID Connect providers.
//
// A caller's id is "oidc:GRANT:SUBJECT". Nothing about it is stored: work that is done
// for it later, such as a scheduled run, gets the rights that the grant has then.
//
// A provider is first contacted when it is needed, so one that is down does not stop
// a replica from starting, and the hub's own tokens keep working.
package oidc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/jsonyaml"
)

const (
	// IDPrefix begins the id of every caller that a provider authenticated.
	IDPrefix = "oidc:"

	providerTimeout = 5 * time.Second
	retryAfter      = 2 * time.Second
	tokenCacheSize  = 4096
	tokenCacheTTL   = time.Minute
	maxSubject      = 255
)

// Directory holds the providers. A nil Directory has none.
type Directory struct {
	issuers      []*issuer
	clientSecret string
	http         *http.Client
	now          func() time.Time
	verified     *lru.Cache[presentedToken, verifiedToken]
}

// presentedToken includes the resource, since a token that is good at one may not be at another.
type presentedToken struct{ token, resource [sha256.Size]byte }

type verifiedToken struct {
	caller  access.Caller
	expires time.Time
}

// New returns a directory. clientSecret is empty for a public client.
func New(config Config, clientSecret string) *Directory {
	d := &Directory{clientSecret: clientSecret, now: time.Now, http: &http.Client{Timeout: providerTimeout}}
	d.verified, _ = lru.New[presentedToken, verifiedToken](tokenCacheSize) // fails only for a size below 1
	for _, provider := range config.Providers {
		d.issuers = append(d.issuers, &issuer{Provider: provider})
	}
	return d
}

// Issued reports whether a secret looks like a JWT, and the hub has providers. It verifies nothing.
func (d *Directory) Issued(secret string) bool { return d != nil && claimedIssuer(secret) != "" }

func claimedIssuer(token string) string {
	if strings.Count(token, ".") != 2 {
		return ""
	}
	claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1]) // the signature's check refuses the rest
	return jsonyaml.ValueOf(claims).Get("iss").Str()
}

// Authenticate returns the caller behind a bearer token that is Issued. Its audience must be one of its provider's, or
// resource: the URL to which it was sent, or "" if tokens are not issued for that URL.
func (d *Directory) Authenticate(token, resource string) (access.Caller, error) {
	presented := presentedToken{sha256.Sum256([]byte(token)), sha256.Sum256([]byte(resource))}
	if known, found := d.verified.Get(presented); found && d.now().Before(known.expires) {
		return known.caller, nil
	}
	named := claimedIssuer(token)
	at := slices.IndexFunc(d.issuers, func(i *issuer) bool { return i.Issuer == named && len(i.Audiences) > 0 })
	if at < 0 {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized,
			"this hub takes no bearer tokens from %.200q: its operator can list that issuer, spelt exactly so, with its audiences", named)
	}
	from := d.issuers[at]
	audiences := from.Audiences
	if resource != "" {
		audiences = append(slices.Clip(audiences), resource)
	}
	checked, err := d.verify(context.Background(), from, token, audiences)
	if err != nil {
		return access.Caller{}, err
	}
	caller, err := from.callerFor(checked)
	if err == nil {
		now := d.now()
		d.verified.Add(presented, verifiedToken{caller, now.Add(min(checked.Expiry.Sub(now), tokenCacheTTL))})
	}
	return caller, err
}

func (i *issuer) callerFor(token *oidc.IDToken) (access.Caller, error) {
	var raw json.RawMessage
	if err := token.Claims(&raw); err != nil {
		return access.Caller{}, err
	}
	claims, subject := claimSet{jsonyaml.ValueOf(raw)}, token.Subject
	if len(i.SubjectClaim) > 0 {
		if subject = claims.subject(i.SubjectClaim); subject == "" {
			return access.Caller{}, api.Problemf(api.CodeForbidden,
				"the token has no usable claim among %q, this hub's subject_claim: have the provider send one, "+
					"or the operator add one that it has, as in [uid, sub] for Okta", []string(i.SubjectClaim))
		}
	}
	grant, hint := i.grantFor(claims)
	// The sub is checked too, so that a list from before subject_claim was set still blocks new tokens.
	if grant == nil || !isSafeText(subject) || i.blocks(subject) || i.blocks(token.Subject) {
		return access.Caller{}, api.Problemf(api.CodeForbidden, "%s knows %.100q, but no grant of this hub matches those claims: %s",
			i.Issuer, subject, cmp.Or(hint, "ask its operator for one"))
	}
	caller := grant.caller(subject)
	caller.Hint = hint
	name := claims.Get("preferred_username").Str()
	if claims.trusts("email") {
		name = cmp.Or(claims.Get("email").Str(), name)
	}
	if isSafeText(name) {
		caller.Name = name
	}
	return caller, nil
}

// grantFor returns the first grant that matches, or nil. hint says why an earlier one could not be checked.
func (i *issuer) grantFor(claims claimSet) (_ *Grant, hint string) {
	for _, grant := range i.Grants {
		matches, why := grant.match(claims)
		if matches {
			return &grant, hint
		}
		hint = cmp.Or(hint, why)
	}
	return nil, hint
}

func (i *issuer) blocks(subject string) bool {
	return slices.ContainsFunc(i.Blocked, func(blocked string) bool { return sameSubject(blocked, subject) })
}

// isSafeText reports whether a provider's text can go into an id, a log and a database.
func isSafeText(text string) bool {
	unsafe := func(c rune) bool { return unicode.IsControl(c) || c == unicode.ReplacementChar }
	return text != "" && len(text) <= maxSubject && !strings.ContainsFunc(text, unsafe)
}

func (g Grant) caller(subject string) access.Caller {
	caller := access.Caller{ID: IDPrefix + g.Name + ":" + subject, Name: subject, Scopes: g.Scopes, Namespaces: access.Patterns(g.Namespaces)}
	return caller.WithinNamed(g.Toolset)
}

// find returns nil for an id whose grant is gone.
func (d *Directory) find(id string) (from *issuer, grant Grant, subject string) {
	grant.Name, subject, _ = strings.Cut(strings.TrimPrefix(id, IDPrefix), ":")
	if d != nil {
		for _, from := range d.issuers {
			if at := slices.IndexFunc(from.Grants, func(other Grant) bool { return other.Name == grant.Name }); at >= 0 {
				return from, from.Grants[at], subject
			}
		}
	}
	return nil, grant, subject
}

// Same reports whether two ids may belong to one subject, whose tokens can match different grants.
func (d *Directory) Same(id, other string) bool {
	if !strings.HasPrefix(id, IDPrefix) || !strings.HasPrefix(other, IDPrefix) {
		return id == other
	}
	from, _, subject := d.find(id)
	otherFrom, _, otherSubject := d.find(other)
	return sameSubject(subject, otherSubject) && (from == otherFrom || from == nil || otherFrom == nil)
}

// Blocks reports whether an id's subject is on its provider's blocked list.
func (d *Directory) Blocks(id string) bool {
	from, _, subject := d.find(id)
	return from != nil && from.blocks(subject)
}

// Recall returns a caller with its grant's rights as they are now.
func (d *Directory) Recall(id string) (access.Caller, error) {
	from, grant, subject := d.find(id)
	if from != nil && !from.blocks(subject) {
		return grant.caller(subject), nil
	}
	return access.Caller{}, api.Problemf(api.CodeUnauthorized,
		"the grant %q is gone, or %.100q is blocked: ask the hub's operator", grant.Name, subject)
}
