package oidc

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"

	"skillshub/api"
)

// issuer is a provider, with its cached discovery document.
type issuer struct {
	Provider
	mu      sync.Mutex
	found   *discovery
	failure error
	triedAt time.Time
}

type discovery struct {
	endpoint oauth2.Endpoint
	keys     *keyring
}

func (d *Directory) verify(ctx context.Context, from *issuer, token string, audiences []string) (*oidc.IDToken, error) {
	invalid := func(why any) error {
		return api.Problemf(api.CodeUnauthorized, "the token is not valid (%.200v): get a new one from %s", why, from.Issuer)
	}
	parsed, err := jose.ParseSignedCompact(token, algorithms)
	if err != nil {
		return nil, invalid(err)
	}
	found, err := d.discover(from)
	if err != nil {
		return nil, err
	}
	if signed, err := found.keys.check(parsed); err != nil {
		return nil, from.unavailable(err)
	} else if !signed {
		return nil, invalid("none of the provider's keys signed it")
	}
	// The signature is checked, so go-oidc checks only the issuer and the times.
	rest := &oidc.Config{
		InsecureSkipSignatureCheck: true, SkipClientIDCheck: true, Now: d.now,
		SupportedSigningAlgs: []string{parsed.Signatures[0].Header.Algorithm},
	}
	checked, err := oidc.NewVerifier(from.Issuer, nil, rest).Verify(ctx, token)
	if err != nil {
		return nil, invalid(err)
	}
	if !slices.ContainsFunc(checked.Audience, func(audience string) bool { return slices.Contains(audiences, audience) }) {
		return nil, api.Problemf(api.CodeUnauthorized,
			"the token is meant for %.200q: ask for one whose audience is among %q", checked.Audience, audiences)
	}
	return checked, nil
}

func (d *Directory) discover(from *issuer) (*discovery, error) {
	from.mu.Lock()
	defer from.mu.Unlock()
	if from.found == nil && d.now().Sub(from.triedAt) >= retryAfter {
		from.found, from.failure = d.readDiscovery(from.Issuer)
		from.triedAt = d.now()
	}
	if from.found == nil {
		return nil, from.unavailable(from.failure)
	}
	return from.found, nil
}

func (d *Directory) readDiscovery(issuer string) (*discovery, error) {
	provider, err := oidc.NewProvider(oidc.ClientContext(context.Background(), d.http), issuer)
	if err != nil {
		return nil, err
	}
	var document struct {
		Keys string `json:"jwks_uri"`
	}
	if provider.Claims(&document) != nil || !isSecureURL(document.Keys) {
		return nil, fmt.Errorf("its jwks_uri is %.200q, which is not an https URL", document.Keys)
	}
	return &discovery{provider.Endpoint(), &keyring{url: document.Keys, http: d.http, now: d.now}}, nil
}

// unavailable keeps the cause for the log only, since it may name internal addresses.
func (i *issuer) unavailable(cause error) error {
	problem := api.Problemf(api.CodeUnavailable, "the provider %s is not answering: try again shortly", i.Issuer)
	return fmt.Errorf("%w (%.300s)", problem, cause.Error())
}
