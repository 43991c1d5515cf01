package mcp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/server/front"
)

const metadataPath = "/.well-known/oauth-protected-resource"

var endpointPath = regexp.MustCompile(`^/mcp(/[^/]+/[^/]+)?$`)

// protectedResources describes each MCP URL as an OAuth resource (RFC 9728), so that a client can sign its user in.
// It never looks a toolset up, so its answers are the same for a private set and a missing one.
type protectedResources struct {
	hubURL          string
	issuers, scopes []string
}

// resourcesOf returns nil if the hub accepts no provider's bearer tokens.
func resourcesOf(services front.Services) *protectedResources {
	issuers, scopes := services.Auth.AuthorizationServers()
	if len(issuers) == 0 {
		return nil
	}
	return &protectedResources{hubURL: services.Auth.HubURL, issuers: issuers, scopes: scopes}
}

// MountMetadata returns the route that tells a client where to sign in. It is open under --require-auth too.
func MountMetadata(services front.Services) front.Mount {
	return front.Mount{Patterns: []string{metadataPath + "/*"}, ChecksAuth: true, Serve: resourcesOf(services).serveMetadata}
}

func (o *protectedResources) serveMetadata(w http.ResponseWriter, r *http.Request, _ access.Caller) error {
	if o == nil {
		return api.Problemf(api.CodeNotFound, "this hub has no OAuth provider: send one of its own tokens as \"Authorization: Bearer TOKEN\"")
	}
	path, found := o.endpointOf(strings.TrimPrefix(r.URL.Path, metadataPath))
	switch {
	case !found:
		return api.Problemf(api.CodeNotFound, "only MCP has this metadata: end the path in /mcp or /mcp/NAMESPACE/NAME")
	case r.Method != http.MethodGet:
		w.Header().Set("Allow", "GET, HEAD")
		return api.Problemf(api.CodeMethodNotAllowed, "the metadata is read-only: use GET")
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(struct { // fails only if the client has gone
		Resource string   `json:"resource"`
		Name     string   `json:"resource_name"`
		Issuers  []string `json:"authorization_servers"`
		Scopes   []string `json:"scopes_supported,omitempty"`
		Methods  []string `json:"bearer_methods_supported"`
	}{o.urlOf(path), "Skills Hub", o.issuers, o.scopes, []string{"header"}})
	return nil
}

// endpointOf accepts the path with or without the hub's prefix. The RFC puts the prefix after the well-known name. A
// challenge puts it first, because a proxy may send the hub nothing else.
func (o *protectedResources) endpointOf(path string) (string, bool) {
	if hub, err := url.Parse(o.hubURL); err == nil && !endpointPath.MatchString(path) {
		path = strings.TrimPrefix(path, hub.Path)
	}
	return path, endpointPath.MatchString(path)
}

func (o *protectedResources) urlOf(path string) string {
	return o.hubURL + (&url.URL{Path: path}).EscapedPath()
}

// challenge sets WWW-Authenticate, if another token could get past the refusal.
func (o *protectedResources) challenge(w http.ResponseWriter, r *http.Request, refusal error) {
	var reason string
	switch code := api.CodeOf(refusal); {
	case code == api.CodeForbidden:
		reason = `error="insufficient_scope", `
	case code != api.CodeUnauthorized:
		return
	case r.Header.Get("Authorization") != "":
		reason = `error="invalid_token", `
	}
	challenge := fmt.Sprintf("Bearer %sresource_metadata=%q", reason, o.urlOf(metadataPath+r.URL.Path))
	if len(o.scopes) > 0 {
		challenge += fmt.Sprintf(", scope=%q", strings.Join(o.scopes, " "))
	}
	w.Header().Set("WWW-Authenticate", challenge)
}

// require refuses a caller who lacks a scope before the services do, because their refusal travels in a 200, which
// starts no sign-in. With no provider it leaves the refusal to them, so that a model can read it.
func (o *protectedResources) require(w http.ResponseWriter, r *http.Request, caller access.Caller, scope api.Scope) error {
	if o == nil || scope == "" {
		return nil
	}
	err := caller.Require(scope)
	if err != nil {
		o.challenge(w, r, err)
	}
	return err
}
