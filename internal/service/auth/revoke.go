package auth

import (
	"context"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
)

// Revoke invalidates a token on this replica at once, and on the others within a second. With cascade it also revokes
// all that descend from id, which may then be a token that is already revoked, or a provider's subject.
func (s *Service) Revoke(ctx context.Context, caller access.Caller, id string, cascade bool) error {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return err
	}
	if id == adminID && caller.Namespaces.Cover(access.Everywhere) {
		return api.Problemf(api.CodeConflict, "the admin token cannot be revoked: replace it by starting with a new SKILLSHUB_ADMIN_TOKEN")
	}
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		doomed, err := s.toRevoke(ctx, tx, caller, id, cascade)
		if err != nil {
			return err
		} else if len(doomed) == 0 {
			return api.Problemf(api.CodeNotFound, "there is no token %.70q: give an id from the list of tokens, not a secret", redact(id))
		}
		for _, token := range doomed {
			detail := map[string]any{"id": token.ID, "name": token.Name}
			if token.ID != id {
				detail["cascade_from"] = id
			}
			if err := tx.DeleteToken(ctx, token.ID); err != nil {
				return err
			}
			if err := tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: "token_revoke", Detail: detail}); err != nil {
				return err
			}
		}
		return nil
	})
}

// toRevoke returns the tokens that a revocation reaches, among those that the caller manages.
func (s *Service) toRevoke(ctx context.Context, tx *postgres.Tx, caller access.Caller, id string, cascade bool) ([]*postgres.Token, error) {
	if err := tx.Lock(ctx, postgres.LockTokens); err != nil {
		return nil, err
	}
	ids := []string{id}
	if cascade {
		ids = nil // all of them
	}
	tokens, err := tx.Tokens(ctx, ids)
	if slices.ContainsFunc(tokens, func(token *postgres.Token) bool { return token.ID == id && !manages(caller, token) }) {
		return nil, err
	}
	return slices.DeleteFunc(tokens, func(token *postgres.Token) bool {
		descends := slices.ContainsFunc(token.Creators, func(creator string) bool { return s.SSO.Same(creator, id) })
		return token.ID != id && !descends || !manages(caller, token)
	}), err
}

func redact(id string) string {
	if strings.HasPrefix(id, secretPrefix) {
		return secretPrefix + "…"
	}
	return id
}
