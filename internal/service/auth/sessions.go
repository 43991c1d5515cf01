package auth

import (
	"crypto/hmac"
	"strings"
	"time"

	"skillshub/api"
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
}

// OpenSession returns the value of the cookie that keeps a browser signed in.
func (s *Service) OpenSession(caller access.Caller) (string, error) {
	if caller.Delegation != nil {
		return "", api.Problemf(api.CodeForbidden, "a delegate token only calls its skill's dependencies: sign in with your own")
	}
	payload := encodePayload(session{caller.ID, caller.Name, s.Now().Add(SessionLength), caller.Hint})
	return payload + "." + s.signSession(payload, caller.ID), nil
}

// Resume returns the caller behind a session.
func (s *Service) Resume(cookie string) (access.Caller, error) {
	if err := s.checkFresh(); err != nil {
		return access.Caller{}, err
	}
	payload, signature, _ := strings.Cut(cookie, ".")
	var claims session
	authentic := decodePayload(payload, &claims) && hmac.Equal([]byte(signature), []byte(s.signSession(payload, claims.Caller)))
	if !authentic || !s.Now().Before(claims.Expires) {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized, "the session has ended: sign in again")
	}
	caller, err := s.Recall(claims.Caller)
	if err == nil {
		caller.Name, caller.Hint = claims.Name, claims.Hint
	}
	return caller, err
}

// signSession covers the token's hash, since the admin token keeps its id when it is replaced.
func (s *Service) signSession(payload, caller string) string {
	if token := s.Catalog.TokenByID(caller); token != nil {
		payload += string(token.Hash[:])
	}
	return s.sign("session " + payload)
}
