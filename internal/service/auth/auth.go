// Package auth issues bearer tokens, and authenticates callers by those, by delegate tokens,
// by an OIDC provider's tokens and by the console's sessions.
//
// A secret is random and long, so one SHA-256 is enough to store it, and a
// look-up by hash leaks nothing through its timing.
package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/oidc"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/service/catalog"
)

// Attempt is a sign-in that is under way at a provider.
type Attempt = oidc.Attempt

// Service manages tokens.
type Service struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	// SSO is nil on a hub with no OpenID Connect provider.
	SSO *oidc.Directory
	Now func() time.Time
	// StaleAfter is how long a replica still accepts tokens after it loses its database, and so misses revocations.
	StaleAfter time.Duration
	// HubURL is the hub's own URL, with no "/" at its end. It never comes from a request's Host header, with which a
	// caller could have a callback sent to itself, past the hooks, or use a token that was issued for another server.
	HubURL string
}

// Authenticate returns the caller that a secret stands for.
func (s *Service) Authenticate(secret string) (access.Caller, error) {
	return s.authenticate(secret, "")
}

// AuthenticateAt also accepts a provider's token whose audience is the URL of this path of the hub.
func (s *Service) AuthenticateAt(secret, path string) (access.Caller, error) {
	return s.authenticate(secret, s.HubURL+path)
}

// AuthorizationServers returns the providers whose bearer tokens the hub accepts, and the scopes to ask the first for.
func (s *Service) AuthorizationServers() (issuers, scopes []string) {
	return s.SSO.AuthorizationServers()
}

func (s *Service) authenticate(secret, resource string) (access.Caller, error) {
	if err := s.checkFresh(); err != nil {
		return access.Caller{}, err
	}
	if token, found := strings.CutPrefix(secret, delegatePrefix); found {
		return s.authenticateDelegate(token)
	}
	token := s.Catalog.Token(sha256.Sum256([]byte(secret)))
	if token == nil && s.SSO.Issued(secret) {
		return s.withMembers(s.SSO.Authenticate(secret, resource))
	}
	return s.callerOf(token)
}

func (s *Service) checkFresh() error {
	if s.Catalog.Lag() <= s.StaleAfter {
		return nil
	}
	return api.Problemf(api.CodeUnavailable,
		"this replica has not reached its database for over %s, so it cannot check tokens: try again shortly", s.StaleAfter)
}

func (s *Service) callerOf(token *postgres.Token) (access.Caller, error) {
	if token == nil {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized,
			"the token is unknown or revoked: check it, or ask an admin for a new one")
	}
	if token.ExpiresAt != nil && !s.Now().Before(*token.ExpiresAt) {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized,
			"the token expired at %s: ask an admin for a new one", token.ExpiresAt.Format(time.RFC3339))
	}
	caller := access.Caller{ID: token.ID, Name: token.Name, Scopes: token.Scopes, Namespaces: token.Namespaces}
	return s.withMembers(caller.WithinNamed(token.Toolset), nil)
}

// withMembers looks up a confined caller's toolset. If the set is gone, the caller keeps an empty one.
func (s *Service) withMembers(caller access.Caller, err error) (access.Caller, error) {
	if len(caller.Toolsets) > 0 {
		if set := s.Catalog.Toolset(caller.Toolsets[0].ID); set != nil {
			caller.Toolsets = []*access.Toolset{set}
		}
	}
	return caller, err
}

// encodePayload makes the first half of a delegate token or a session, which have the form
// PAYLOAD.SIGNATURE. They are signed and not stored, so any replica can check them.
func encodePayload(claims any) string {
	encoded, _ := json.Marshal(claims) // fails only for a year past 9999
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func decodePayload(payload string, claims any) (ok bool) {
	encoded, err := base64.RawURLEncoding.DecodeString(payload)
	return err == nil && json.Unmarshal(encoded, claims) == nil
}

func (s *Service) sign(payload string) string {
	mac := hmac.New(sha256.New, s.Catalog.Settings().DelegateKey)
	mac.Write([]byte(payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
