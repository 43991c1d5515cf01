// Package auth issues bearer tokens, and turns them, a provider's tokens and the
// console's sessions back into callers.
//
// A secret is random and long, so one SHA-256 is enough to store it, and a
// look-up by hash leaks nothing through its timing.
package auth

import (
	"crypto/sha256"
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
	Catalog *catalog.Catalog
	// SSO is nil on a hub with no OpenID Connect provider.
	SSO *oidc.Directory
	Now func() time.Time
	// StaleAfter is how long a replica that cannot hear of revocations goes on
	// honouring tokens.
	StaleAfter time.Duration
}

// Authenticate returns the caller that a secret stands for.
func (s *Service) Authenticate(secret string) (access.Caller, error) {
	if err := s.inTouch(); err != nil {
		return access.Caller{}, err
	}
	if token, found := strings.CutPrefix(secret, delegatePrefix); found {
		return s.delegated(token)
	}
	token := s.Catalog.Token(sha256.Sum256([]byte(secret)))
	if token == nil && s.SSO.Issued(secret) {
		return s.SSO.Authenticate(secret)
	}
	return s.callerOf(token)
}

func (s *Service) inTouch() error {
	if s.Catalog.Lag() <= s.StaleAfter {
		return nil
	}
	return api.Problemf(api.CodeUnavailable,
		"this replica has been out of touch with its database for over %s, and cannot vouch for tokens: try again shortly", s.StaleAfter)
}

func (s *Service) callerOf(token *postgres.Token) (access.Caller, error) {
	if token == nil {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized, "the token is unknown or revoked: check it, or ask an admin for a new one")
	}
	if token.ExpiresAt != nil && !s.Now().Before(*token.ExpiresAt) {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized, "the token expired at %s: ask an admin for a new one", token.ExpiresAt.Format(time.RFC3339))
	}
	return access.Caller{ID: token.ID, Name: token.Name, Scopes: token.Scopes, Namespaces: token.Namespaces}, nil
}
