package auth

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
)

// SessionLength is how long a sign-in to the console lasts.
const SessionLength = 8 * time.Hour

// session is a cookie's payload. It holds no secret, and the caller's rights are looked up again at each use.
type session struct {
	Caller  string    `json:"caller"`
	Name    string    `json:"name"`
	Expires time.Time `json:"expires"`
	Hint    string    `json:"hint,omitempty"`
	// Nonce makes each sign-in a session of its own.
	Nonce string `json:"nonce"`
}

// OpenSession returns the value of the cookie that keeps a browser signed in.
func (s *Service) OpenSession(caller access.Caller) (string, error) {
	if caller.Delegation != nil {
		return "", api.Problemf(api.CodeForbidden, "a delegate token only calls its skill's dependencies: sign in with your own")
	}
	payload := encodePayload(session{caller.ID, caller.Name, s.Now().Add(SessionLength), caller.Hint, rand.Text()})
	return payload + "." + s.signSession(payload, caller.ID), nil
}

// Resume returns the caller behind a session.
func (s *Service) Resume(cookie string) (access.Caller, error) {
	if err := s.checkFresh(); err != nil {
		return access.Caller{}, err
	}
	claims, live := s.readSession(cookie)
	if !live {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized, "the session has ended: sign in again")
	}
	caller, err := s.Recall(claims.Caller)
	if err == nil {
		caller.Name, caller.Hint = claims.Name, claims.Hint
	}
	return caller, err
}

// EndSession signs a session out, on this replica at once and on the others within a second.
func (s *Service) EndSession(ctx context.Context, cookie string) error {
	claims, live := s.readSession(cookie)
	if !live {
		return nil
	}
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		return tx.EndSession(ctx, sessionID(cookie), claims.Expires, s.Now())
	})
}

func (s *Service) readSession(cookie string) (claims session, live bool) {
	payload, signature, _ := strings.Cut(cookie, ".")
	authentic := decodePayload(payload, &claims) && hmac.Equal([]byte(signature), []byte(s.signSession(payload, claims.Caller)))
	return claims, authentic && s.Now().Before(claims.Expires) && !s.Catalog.SignedOut(sessionID(cookie))
}

// sessionID is a hash, so that it also names a cookie from a release that set no nonce.
func sessionID(cookie string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(cookie))) }

// signSession covers the token's hash, since the admin token keeps its id when it is replaced.
func (s *Service) signSession(payload, caller string) string {
	if token := s.Catalog.TokenByID(caller); token != nil {
		payload += string(token.Hash[:])
	}
	return s.sign("session " + payload)
}
