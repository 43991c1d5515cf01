package oidc

import (
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
)

// AuthorizationServers returns the issuers whose bearer tokens the hub accepts, and the scopes to ask the first for.
// Clients take the first, so that is the one with which people sign in to the console.
func (d *Directory) AuthorizationServers() (issuers, scopes []string) {
	if d == nil {
		return nil, nil
	}
	for _, from := range d.issuers {
		switch {
		case len(from.Audiences) == 0:
		case from.ClientID != "" || issuers == nil:
			issuers, scopes = slices.Insert(issuers, 0, from.Issuer), from.mcpScopes()
		default:
			issuers = append(issuers, from.Issuer)
		}
	}
	return issuers, scopes
}

func (p Provider) mcpScopes() []string {
	if p.MCPScopes != nil {
		return p.MCPScopes
	}
	return p.signInScopes()
}

func (p Provider) signInScopes() []string {
	if p.Scopes == nil {
		return []string{oidc.ScopeOpenID, "profile", "email"}
	}
	others := slices.DeleteFunc(slices.Clone(p.Scopes), func(scope string) bool { return scope == oidc.ScopeOpenID })
	return append([]string{oidc.ScopeOpenID}, others...)
}
