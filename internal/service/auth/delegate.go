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
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

const delegatePrefix = "skd_"

// Grant is what a delegate token says. It is signed, not stored, so any replica
// can check it; the caller's own token is looked up afresh at each use.
type Grant struct {
	Caller string `json:"caller"`
	// Holder is the skill that was called, as "namespace/name@version".
	Holder  string    `json:"holder"`
	Depth   int       `json:"depth"`
	TraceID string    `json:"trace"`
	Expires time.Time `json:"expires"`
}

// Delegate returns a token that lets a skill call its dependencies for its caller.
func (s *Service) Delegate(grant Grant) string {
	encoded, _ := json.Marshal(grant) // fails only for a year past 9999
	payload := base64.RawURLEncoding.EncodeToString(encoded)
	return delegatePrefix + payload + "." + s.seal(payload)
}

// Stands reports whether a caller's token is still good, for a request that lasts.
func (s *Service) Stands(caller access.Caller) bool {
	_, err := s.Recall(caller.ID)
	return err == nil
}

// Recall returns a caller with its rights as they are now, for work that is done
// on its behalf later.
func (s *Service) Recall(id string) (access.Caller, error) {
	if FromProvider(id) {
		return s.SSO.Recall(id)
	}
	return s.callerOf(s.Catalog.TokenByID(id))
}

// FromProvider reports whether a caller's id stands for a provider's subject, and not for a token.
func FromProvider(id string) bool { return strings.HasPrefix(id, oidc.IDPrefix) }

func (s *Service) seal(payload string) string {
	mac := hmac.New(sha256.New, s.Catalog.Settings().DelegateKey)
	mac.Write([]byte(payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (s *Service) delegated(token string) (access.Caller, error) {
	refused := api.Problemf(api.CodeUnauthorized, "the delegate token is not valid, or has expired: use the one that came with the call being served")
	payload, seal, _ := strings.Cut(token, ".")
	encoded, err := base64.RawURLEncoding.DecodeString(payload)
	var grant Grant
	if !hmac.Equal([]byte(seal), []byte(s.seal(payload))) || err != nil || json.Unmarshal(encoded, &grant) != nil || !s.Now().Before(grant.Expires) {
		return access.Caller{}, refused
	}
	holder, err := skill.ParseDependency(grant.Holder)
	entry := s.Catalog.Entry(holder.ID)
	if err != nil || entry == nil || entry.Select(holder.Range) == nil {
		return access.Caller{}, refused
	}
	caller, err := s.Recall(grant.Caller)
	if err != nil {
		return access.Caller{}, err
	}
	caller.Scopes = []api.Scope{api.ScopeInvoke}
	caller.Delegation = &access.Delegation{Dependencies: entry.Select(holder.Range).Dependencies, Depth: grant.Depth, TraceID: grant.TraceID}
	return caller, nil
}
