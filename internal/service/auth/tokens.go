package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const (
	// secretPrefix lets secret scanners recognise a leaked token.
	secretPrefix  = "skh_"
	maxNameLength = 100
)

func newSecret() string { return secretPrefix + strings.ToLower(rand.Text()) }

// Create issues a token. It cannot cover more namespaces than its creator, or expire later.
func (s *Service) Create(ctx context.Context, caller access.Caller, request api.TokenRequest) (api.Token, error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Token{}, err
	}
	if err := api.Refuse(api.CodeInvalidRequest, checkRequest(request)...); err != nil {
		return api.Token{}, err
	}
	if len(request.Namespaces) == 0 && !caller.Namespaces.Cover(access.Everywhere) {
		return api.Token{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/namespaces", "required",
			"a limited admin could neither list nor revoke a token with no namespaces: give some within %q", []string(caller.Namespaces)))
	}
	if !caller.Namespaces.Cover(request.Namespaces...) {
		return api.Token{}, api.Problemf(api.CodeForbidden, "the token %q is limited to %q, and cannot grant %q: ask for less",
			caller.Name, []string(caller.Namespaces), request.Namespaces)
	}

	toolset, err := s.findToolset(ctx, caller, request.Toolset)
	if err != nil {
		return api.Token{}, err
	}

	secret, now := newSecret(), s.Now().UTC().Truncate(time.Microsecond)
	token := &postgres.Token{Hash: sha256.Sum256([]byte(secret)), Token: api.Token{
		ID:         "tok_" + strings.ToLower(rand.Text()[:12]),
		Name:       request.Name,
		Scopes:     slices.Compact(slices.Sorted(slices.Values(request.Scopes))),
		Namespaces: append([]string{}, request.Namespaces...),
		CreatedAt:  now,
		CreatedBy:  caller.ID,
		Toolset:    toolset,
	}}
	if request.ExpiresIn > 0 {
		token.ExpiresAt = new(now.Add(time.Duration(request.ExpiresIn)))
	}
	err = s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := s.inherit(ctx, tx, token); err != nil {
			return err
		}
		return s.save(ctx, tx, caller, token)
	})
	created := token.Token
	created.Token = secret
	return created, err
}

// findToolset returns a new token's toolset as the hub spells it, or "" if it is to have none.
func (s *Service) findToolset(ctx context.Context, caller access.Caller, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return "", err
	}
	id, _ := skill.ParseID(name) // checkRequest has read it
	set, err := s.Catalog.FindToolset(caller, id)
	if err != nil {
		return "", api.Refuse(api.CodeInvalidRequest, api.Faultf("/toolset", "unknown_toolset", "there is no toolset %s: save it first", id))
	}
	return set.String(), nil
}

// inherit gives a new token its creator's ancestry and expiry. It reads the creator from the database, because this
// replica may not have heard of a revocation yet, and the new token would then escape its cascade.
func (s *Service) inherit(ctx context.Context, tx *postgres.Tx, token *postgres.Token) error {
	if token.Creators = []string{token.CreatedBy}; FromProvider(token.CreatedBy) {
		return nil
	}
	if err := tx.Lock(ctx, postgres.LockTokens); err != nil {
		return err
	}
	found, err := tx.Tokens(ctx, []string{token.CreatedBy})
	if err != nil {
		return err
	} else if len(found) == 0 {
		return api.Problemf(api.CodeUnauthorized, "the token has been revoked: ask an admin for a new one")
	}
	creator := found[0]
	token.Creators = append(token.Creators, creator.Creators...)
	if creator.ExpiresAt != nil && (token.ExpiresAt == nil || token.ExpiresAt.After(*creator.ExpiresAt)) {
		token.ExpiresAt = creator.ExpiresAt
	}
	return nil
}

func (s *Service) save(ctx context.Context, tx *postgres.Tx, caller access.Caller, token *postgres.Token) error {
	if err := tx.SaveToken(ctx, token); err != nil {
		return err
	}
	detail := map[string]any{
		"id": token.ID, "name": token.Name, "scopes": token.Scopes, "namespaces": token.Namespaces, "expires_at": token.ExpiresAt,
	}
	if token.Toolset != "" {
		detail["toolset"] = token.Toolset
	}
	return tx.Audit(ctx, caller, token.CreatedAt, postgres.Act{Action: "token_create", Detail: detail})
}

func checkRequest(request api.TokenRequest) (faults []api.Fault) {
	length := utf8.RuneCountInString(strings.TrimSpace(request.Name))
	if length == 0 || len(request.Name) > 4*maxNameLength || length > maxNameLength {
		faults = append(faults, api.Faultf("/name", "length",
			"the name has %d characters: say in 1 to %d who holds the token", length, maxNameLength))
	}
	faults = append(faults, access.CheckConfinement("", request.Toolset, request.Scopes)...)
	return append(faults, access.CheckRights("", request.Scopes, request.Namespaces)...)
}

// List pages by name through the tokens that the caller may manage, and that hold each word of a search.
func (s *Service) List(caller access.Caller, search string, request page.Request) (api.Page[api.Token], error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Page[api.Token]{}, err
	}
	tokens, words := map[string]api.Token{}, strings.Fields(strings.ToLower(search))
	for id, token := range s.Catalog.Tokens() {
		if manages(caller, token) && holdsWords(token.Token, words) {
			// A page's key must be ASCII, and hex keeps the names' order.
			tokens[fmt.Sprintf("%x-%s", strings.ToLower(token.Name), id)] = token.Token
		}
	}
	return page.Of(request, "tokens", tokens)
}

func holdsWords(token api.Token, words []string) bool {
	text := strings.ToLower(fmt.Sprintln(token.Name, token.ID, token.Scopes, token.Namespaces, token.Toolset, token.CreatedBy))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// ZeroLifetime refuses a request that spells out a lifetime of zero, which Create could not tell from none.
func ZeroLifetime() error {
	return api.Refuse(api.CodeInvalidRequest, api.Faultf("/expires_in", "out_of_range",
		"a token cannot expire at once: give a time above zero, or none for a token that lasts as long as it may"))
}

// manages reports whether the caller may list and revoke a token. One with no namespaces needs an admin of the whole hub.
func manages(caller access.Caller, token *postgres.Token) bool {
	if len(token.Namespaces) == 0 {
		return caller.Namespaces.Cover(access.Everywhere)
	}
	return caller.Namespaces.Cover(token.Namespaces...)
}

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
