package auth

import (
	"crypto/hmac"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// SessionLength is how long a sign-in to the console lasts.
const SessionLength = 8 * time.Hour

// session is signed, not stored, so any replica can check it. It holds no
// secret, and the caller's rights are looked up afresh at each use.
type session struct {
	Caller  string    `json:"caller"`
	Name    string    `json:"name"`
	Expires time.Time `json:"expires"`
}

// OpenSession returns what a browser shows to stay signed in.
func (s *Service) OpenSession(caller access.Caller) (string, error) {
	if caller.Delegation != nil {
		return "", api.Problemf(api.CodeForbidden, "a delegate token only calls its skill's dependencies: sign in with your own")
	}
	encoded, _ := json.Marshal(session{caller.ID, caller.Name, s.Now().Add(SessionLength)}) // fails only for a year past 9999
	payload := base64.RawURLEncoding.EncodeToString(encoded)
	return payload + "." + s.sealSession(payload, caller.ID), nil
}

// Resume returns the caller behind a session.
func (s *Service) Resume(shown string) (access.Caller, error) {
	if err := s.inTouch(); err != nil {
		return access.Caller{}, err
	}
	payload, seal, _ := strings.Cut(shown, ".")
	encoded, err := base64.RawURLEncoding.DecodeString(payload)
	var opened session
	if err != nil || json.Unmarshal(encoded, &opened) != nil || !hmac.Equal([]byte(seal), []byte(s.sealSession(payload, opened.Caller))) || !s.Now().Before(opened.Expires) {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized, "the session has ended: sign in again")
	}
	caller, err := s.Recall(opened.Caller)
	if err == nil {
		caller.Name = opened.Name
	}
	return caller, err
}

// sealSession covers the token's hash, since the admin token keeps its id when it is replaced.
func (s *Service) sealSession(payload, caller string) string {
	if token := s.Catalog.TokenByID(caller); token != nil {
		payload += string(token.Hash[:])
	}
	return s.seal("session " + payload)
}
