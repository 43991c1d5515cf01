package postgres

import (
	"cmp"
	"context"
	"crypto/sha256"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
)

// Token is a stored token. Only the hash of its secret is kept.
type Token struct {
	api.Token
	Hash [sha256.Size]byte
	// Creators holds the id of whoever made the token, then of whoever made that one, and so on.
	Creators []string
}

// Tokens returns the tokens with these ids or, for nil, all of them.
func (r Reader) Tokens(ctx context.Context, ids []string) ([]*Token, error) {
	rows, err := r.q.Tokens(ctx, ids == nil, ids)
	return each(rows, func(row db.Token) *Token {
		return &Token{Hash: [sha256.Size]byte(row.Hash), Creators: row.Creators, Token: api.Token{
			ID:         row.ID,
			Name:       row.Name,
			Scopes:     each(row.Scopes, func(scope string) api.Scope { return api.Scope(scope) }),
			Namespaces: orEmpty(row.Namespaces),
			CreatedAt:  row.CreatedAt.UTC(),
			CreatedBy:  cmp.Or(row.Creators...),
			ExpiresAt:  utc(row.ExpiresAt),
			Toolset:    row.Toolset,
		}}
	}), err
}

// SaveToken creates a token, or gives an existing one a new secret.
func (t *Tx) SaveToken(ctx context.Context, token *Token) error {
	t.changed.add(TokenChanged, token.ID)
	return t.q.SaveToken(ctx, db.SaveTokenParams{
		ID:         token.ID,
		Hash:       token.Hash[:],
		Name:       token.Name,
		Scopes:     each(token.Scopes, func(scope api.Scope) string { return string(scope) }),
		Namespaces: orEmpty(token.Namespaces),
		CreatedAt:  token.CreatedAt,
		ExpiresAt:  token.ExpiresAt,
		Creators:   orEmpty(token.Creators),
		Toolset:    token.Toolset,
	})
}

// DeleteToken revokes a token.
func (t *Tx) DeleteToken(ctx context.Context, id string) error {
	t.changed.add(TokenChanged, id)
	return t.q.DeleteToken(ctx, id)
}
