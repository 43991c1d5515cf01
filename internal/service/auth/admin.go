package auth

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
)

const (
	adminID        = "admin"
	minAdminLength = 16
)

// CheckAdminSecret rejects an admin token that is too short, or cannot go in a header.
func CheckAdminSecret(secret string) error {
	if len(secret) < minAdminLength || strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf(
			"SKILLSHUB_ADMIN_TOKEN must be %d or more ASCII characters with no spaces: `openssl rand -hex 24` makes one", minAdminLength)
	}
	return nil
}

// EnsureAdmin makes secret the admin token. With no secret, it generates one if the database has none.
// A new token is passed to keep before the commit, so that a crash cannot leave a hub whose admin token nobody saw.
func (s *Service) EnsureAdmin(ctx context.Context, secret string, keep func(secret string) error) error {
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.Lock(ctx, postgres.LockAdminToken); err != nil {
			return err
		}
		found, err := tx.Tokens(ctx, []string{adminID})
		if err != nil || len(found) > 0 && (secret == "" || found[0].Hash == sha256.Sum256([]byte(secret))) {
			return err
		}
		if secret == "" {
			secret = newSecret()
		}
		token := &postgres.Token{Hash: sha256.Sum256([]byte(secret)), Token: api.Token{
			ID: adminID, Name: adminID, Scopes: []api.Scope{api.ScopeAdmin}, Namespaces: []string{access.Everywhere}, CreatedAt: s.Now(),
		}}
		if err := s.save(ctx, tx, access.System("hub"), token); err != nil {
			return err
		}
		return keep(secret)
	})
}
