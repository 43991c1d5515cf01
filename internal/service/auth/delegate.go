package auth

import (
	"crypto/hmac"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/oidc"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

const delegatePrefix = "skd_"

// Grant is a delegate token's payload. The caller's own token is looked up again at each use.
type Grant struct {
	Caller string `json:"caller"`
	// Namespaces is nil unless the caller was confined.
	Namespaces access.Patterns `json:"namespaces,omitzero"`
	// Holder is the skill that was called, as "namespace/name@version".
	Holder  string    `json:"holder"`
	Depth   int       `json:"depth"`
	TraceID string    `json:"trace"`
	Expires time.Time `json:"expires"`
}

// Delegate returns a token that lets a skill call its dependencies for its caller.
func (s *Service) Delegate(caller access.Caller, grant Grant) string {
	if grant.Caller = caller.ID; caller.Confined {
		grant.Namespaces = caller.Namespaces
	}
	payload := encodePayload(grant)
	return delegatePrefix + payload + "." + s.sign(payload)
}

// Stands reports whether a caller's token is still valid, for a long-lived request.
func (s *Service) Stands(caller access.Caller) bool {
	_, err := s.Recall(caller.ID)
	return err == nil
}

// Recall returns a caller with its current rights, for work that is done on its behalf later.
func (s *Service) Recall(id string) (access.Caller, error) {
	if FromProvider(id) {
		return s.withMembers(s.SSO.Recall(id))
	}
	return s.callerOf(s.Catalog.TokenByID(id))
}

// FromProvider reports whether a caller's id stands for a provider's subject, and not for a token.
func FromProvider(id string) bool { return strings.HasPrefix(id, oidc.IDPrefix) }

func (s *Service) authenticateDelegate(token string) (access.Caller, error) {
	refused := api.Problemf(api.CodeUnauthorized,
		"the delegate token is not valid, or has expired: use the one that came with the call being served")
	payload, signature, _ := strings.Cut(token, ".")
	var grant Grant
	authentic := hmac.Equal([]byte(signature), []byte(s.sign(payload))) && decodePayload(payload, &grant)
	if !authentic || !s.Now().Before(grant.Expires) {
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
	if grant.Namespaces != nil {
		caller = caller.ConfineTo(grant.Namespaces)
	}
	caller = caller.BeyondToolsets()
	caller.Scopes = []api.Scope{api.ScopeInvoke}
	release := entry.Select(holder.Range)
	caller.Delegation = &access.Delegation{Dependencies: release.Dependencies, Depth: grant.Depth, TraceID: grant.TraceID}
	return caller, nil
}
