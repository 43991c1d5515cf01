package oidc

import (
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

// Config is the operator's file.
type Config struct {
	Providers []Provider `json:"providers"`
}

// Provider is one issuer that the hub trusts.
type Provider struct {
	Issuer string `json:"issuer"`
	// A bearer token must name one of Audiences. With none, the hub accepts no bearer tokens from this issuer.
	Audiences api.List `json:"audiences"`
	// ClientID lets people sign in to the console. Only one provider may have it.
	ClientID string `json:"client_id"`
	// Scopes are asked for at sign-in, beside openid.
	Scopes api.List `json:"scopes"`
	// MCPScopes are what an MCP client is told to ask for, if not the same as at sign-in.
	MCPScopes api.List `json:"mcp_scopes"`
	// SubjectClaim names the claim that identifies a person in every kind of token, if sub does not. Of several, the
	// first that a token has is used.
	SubjectClaim api.List `json:"subject_claim"`
	// Blocked holds subjects who get nothing, whatever their claims.
	Blocked []string `json:"blocked"`
	Grants  []Grant  `json:"grants"`
}

// Grant gives rights to the subjects whose claims match. Only the first matching grant applies:
// a union of two would give each one's scopes in the other's namespaces.
type Grant struct {
	Name string `json:"name"`
	// When holds the values that claims must all have. "*" matches any text.
	When       map[string]any `json:"when"`
	Scopes     []api.Scope    `json:"scopes"`
	Namespaces api.List       `json:"namespaces"`
	// Toolset is "namespace/name", and confines the subject to that set.
	Toolset string `json:"toolset"`
}

// scopeToken is the grammar of RFC 6749, which keeps a scope safe inside a quoted header value.
var scopeToken = regexp.MustCompile(`^[\x21\x23-\x5B\x5D-\x7E]+$`)

// ParseConfig reads JSON or YAML, and lists every fault.
func ParseConfig(data []byte) (config Config, err error) {
	compact, err := jsonyaml.JSONOrYAML(data)
	if err == nil {
		err = jsonyaml.Decode(compact, &config)
	}
	if err != nil {
		return config, err
	}
	var faults []api.Fault
	fault := func(pointer, format string, args ...any) {
		faults = append(faults, api.Faultf(pointer, "invalid", format, args...))
	}
	if len(config.Providers) == 0 {
		fault("/providers", "there are no providers: list at least one, with its issuer and grants")
	}
	issuers, grants, clients := map[string]bool{}, map[string]bool{}, 0
	for i, provider := range config.Providers {
		at := fmt.Sprintf("/providers/%d", i)
		if !isSecureURL(provider.Issuer) || issuers[provider.Issuer] {
			fault(at+"/issuer", "the issuer is %.200q: give each provider its own https URL, exactly as its tokens spell it", provider.Issuer)
		}
		if issuers[provider.Issuer] = true; provider.ClientID != "" {
			if clients++; clients > 1 {
				fault(at+"/client_id", "the console signs in with one provider: keep client_id on that one")
			}
		} else if len(provider.Audiences) == 0 {
			fault(at, "the provider would do nothing: give audiences for bearer tokens, or a client_id for the console")
		}
		for j, scope := range provider.MCPScopes {
			if !scopeToken.MatchString(scope) {
				fault(fmt.Sprintf("%s/mcp_scopes/%d", at, j), "%.70q is not a scope: list each by itself, in ASCII, with no space or quote", scope)
			}
		}
		for j, grant := range provider.Grants {
			at := fmt.Sprintf("%s/grants/%d", at, j)
			if skill.CheckName(grant.Name) != nil || grants[grant.Name] {
				fault(at+"/name", "the name is %.70q: give each grant its own, in lower-case letters, digits, _ and -", grant.Name)
			}
			grants[grant.Name] = true
			faults = append(faults, grant.check(at)...)
		}
	}
	return config, api.Refuse(api.CodeInvalidRequest, faults...)
}

func (g Grant) check(at string) []api.Fault {
	faults := access.CheckRights(at, g.Scopes, access.Patterns(g.Namespaces))
	faults = append(faults, access.CheckConfinement(at, g.Toolset, g.Scopes)...)
	if len(g.When) == 0 {
		// A public issuer, such as a CI service's, gives tokens to anyone.
		faults = append(faults, api.Faultf(at+"/when", "required",
			`the grant has no condition: name a claim, or write when: {sub: "*"} for all who have an account there`))
	}
	for _, claim := range slices.Sorted(maps.Keys(g.When)) {
		switch g.When[claim].(type) {
		case nil, []any, map[string]any:
			faults = append(faults, api.Faultf(at+"/when", "invalid",
				"the claim %.70q needs one value: write a grant for each, and a nested claim as a.b", claim))
		}
	}
	return faults
}

// isSecureURL allows plain HTTP only on loopback, where nobody can swap the keys in transit.
func isSecureURL(issuer string) bool {
	parsed, err := url.Parse(issuer)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	address, _ := netip.ParseAddr(parsed.Hostname())
	return parsed.Scheme == "https" || parsed.Scheme == "http" && (address.IsLoopback() || parsed.Hostname() == "localhost")
}
