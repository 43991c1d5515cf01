package api

import "time"

// Scope is a kind of action that a token allows. Any scope includes ScopeRead, and ScopeAdmin includes
// them all.
type Scope string

// The scopes of a token.
const (
	ScopeRead    Scope = "read"
	ScopePublish Scope = "publish"
	ScopeInvoke  Scope = "invoke"
	ScopeApprove Scope = "approve"
	ScopeAdmin   Scope = "admin"
)

// TokenRequest asks for a new token.
type TokenRequest struct {
	Name   string  `json:"name"`
	Scopes []Scope `json:"scopes"`
	// Namespaces holds patterns such as "finance.*": where the token may write,
	// and which private namespaces it sees.
	Namespaces []string `json:"namespaces,omitempty"`
	ExpiresIn  Duration `json:"expires_in,omitempty"`
	// Toolset is "namespace/name". The token then finds and calls only the skills of that set.
	Toolset string `json:"toolset,omitempty"`
}

// Token describes a bearer token.
type Token struct {
	ID string `json:"id"`
	// Token is the secret. It is only in the reply that creates the token.
	Token      string     `json:"token,omitempty"`
	Name       string     `json:"name"`
	Scopes     []Scope    `json:"scopes"`
	Namespaces []string   `json:"namespaces"`
	CreatedAt  time.Time  `json:"created_at"`
	ExpiresAt  *time.Time `json:"expires_at"`
	// CreatedBy is the id of the token or the provider's subject that made it. The admin token has none.
	CreatedBy string `json:"created_by,omitempty"`
	Toolset   string `json:"toolset,omitempty"`
}

// Visibility says who may see a namespace.
type Visibility string

// The visibilities of a namespace.
const (
	Public  Visibility = "public"
	Private Visibility = "private"
)

// Namespace is a group of skills with one owner.
type Namespace struct {
	Name       string     `json:"name"`
	Visibility Visibility `json:"visibility"`
	// BaseURL is the endpoint of the namespace's skills that have none of their own.
	BaseURL          string `json:"base_url"`
	RequireSignature bool   `json:"require_signature"`
	// Trusts holds patterns of namespaces whose skills count as this one's own.
	Trusts []string `json:"trusts"`
	// NotifyURL receives a Notice when a skill changes state, or soon will.
	NotifyURL string `json:"notify_url"`
	// Description and Contact are shown to all who see the namespace. Contact says how to reach its owner.
	Description string `json:"description,omitempty"`
	Contact     string `json:"contact,omitempty"`
}

// NamespaceChange creates a namespace, or updates the fields that are not nil.
type NamespaceChange struct {
	Visibility       *Visibility `json:"visibility,omitempty"`
	BaseURL          *string     `json:"base_url,omitempty"`
	RequireSignature *bool       `json:"require_signature,omitempty"`
	Trusts           *[]string   `json:"trusts,omitempty"`
	NotifyURL        *string     `json:"notify_url,omitempty"`
	Description      *string     `json:"description,omitempty"`
	Contact          *string     `json:"contact,omitempty"`
}

// Permissions is the allowlist that a manifest's permissions must match.
type Permissions struct {
	Allow []string `json:"allow"`
}

// AuditEntry records one write, or one refused publish.
type AuditEntry struct {
	ID int64     `json:"id"`
	At time.Time `json:"at"`
	// Actor is a token's id, or "sweeper".
	Actor     string         `json:"actor"`
	ActorName string         `json:"actor_name"`
	Action    string         `json:"action"`
	Namespace string         `json:"namespace,omitempty"`
	Skill     string         `json:"skill,omitempty"`
	Version   string         `json:"version,omitempty"`
	Detail    map[string]any `json:"detail"`
}
