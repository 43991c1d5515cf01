// Package access decides what a caller may see and do.
//
// A caller's scopes say which actions it may take. Its namespace patterns say where it may
// write, and which private namespaces it sees. Everyone sees public ones. A toolset hides every skill outside it.
package access

import (
	"fmt"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// Caller is whoever made a request.
type Caller struct {
	// ID is a token's id or, with no token, an address.
	ID         string
	Name       string
	Scopes     []api.Scope
	Namespaces Patterns
	// Confined is true if Namespaces is less than the token or grant allows. See ConfineTo.
	Confined bool
	// Toolsets holds the sets that the caller is confined to: its token's, and then any that the request names.
	Toolsets []*Toolset
	// Delegation is set when a skill acts for the caller.
	Delegation *Delegation
	// Hint says why the caller may have fewer rights than it expects. Refusals end with it.
	Hint string
	// HubURL is how the caller reaches the hub, with no "/" at its end.
	HubURL string
}

// Delegation limits a caller to the dependencies of the skill that holds it.
type Delegation struct {
	Dependencies []skill.Dependency
	// Depth is the nesting depth of the call that the holder is serving.
	Depth   int
	TraceID string
}

// Dependency returns the holder's dependency on a skill, if it has one.
func (d *Delegation) Dependency(id skill.ID) (skill.Dependency, bool) {
	for _, dependency := range d.Dependencies {
		if dependency.ID.Key() == id.Key() {
			return dependency, true
		}
	}
	return skill.Dependency{}, false
}

// Anonymous is a caller with no token.
func Anonymous(address string) Caller { return Caller{ID: "address:" + address} }

// System is the hub itself, acting under a name such as "sweeper".
func System(name string) Caller {
	return Caller{ID: name, Name: name, Scopes: []api.Scope{api.ScopeAdmin}, Namespaces: Patterns{Everywhere}}
}

// Authenticated reports whether the caller sent a valid token.
func (c Caller) Authenticated() bool { return len(c.Scopes) > 0 }

// Has reports whether the caller holds a scope.
func (c Caller) Has(scope api.Scope) bool {
	if scope == api.ScopeRead {
		return c.Authenticated()
	}
	return slices.Contains(c.Scopes, scope) || slices.Contains(c.Scopes, api.ScopeAdmin)
}

// Can reports whether the caller holds a scope in a namespace.
func (c Caller) Can(scope api.Scope, namespace string) bool {
	return c.Has(scope) && c.Namespaces.Match(namespace)
}

// Sees reports whether the caller may know that a namespace exists.
func (c Caller) Sees(namespace *api.Namespace) bool {
	return c.mayEnter(namespace) && !slices.ContainsFunc(c.Toolsets, func(set *Toolset) bool { return !set.touches(namespace.Name) })
}

func (c Caller) mayEnter(namespace *api.Namespace) bool {
	return namespace.Visibility == api.Public || c.Namespaces.Match(namespace.Name)
}

// Require refuses a caller who lacks a scope.
func (c Caller) Require(scope api.Scope) error {
	switch {
	case !c.Authenticated():
		return api.Problemf(api.CodeUnauthorized, "this needs a token with the scope %q: send it as \"Authorization: Bearer TOKEN\"", scope)
	case !c.Has(scope):
		return c.forbidden("the token %q has the scopes %v: use one with %q", c.Name, c.Scopes, scope)
	}
	return nil
}

// RequireIn refuses a caller who lacks a scope in a namespace. The answer is the
// same whether or not the namespace exists.
func (c Caller) RequireIn(scope api.Scope, namespace string) error {
	if err := c.Require(scope); err != nil || c.Namespaces.Match(namespace) {
		return err
	}
	return c.forbidden(
		"the token %q covers the namespaces %q: use one that covers %q", c.Name, []string(c.Namespaces), namespace)
}

// RequireHubAdmin refuses all but an admin of every namespace.
func (c Caller) RequireHubAdmin() error {
	if err := c.Require(api.ScopeAdmin); err != nil || c.Namespaces.Cover(Everywhere) {
		return err
	}
	return c.forbidden(
		"this affects the whole hub, and the token %q is limited to %q: use an admin token for \"*\"", c.Name, []string(c.Namespaces))
}

func (c Caller) forbidden(format string, args ...any) error {
	problem := api.Problemf(api.CodeForbidden, format, args...)
	if c.Hint != "" {
		problem.Detail += " (a grant was passed over, because " + c.Hint + ")"
	}
	return problem
}

// Scopes lists every scope.
var Scopes = []api.Scope{api.ScopeRead, api.ScopePublish, api.ScopeInvoke, api.ScopeApprove, api.ScopeAdmin}

// CheckRights lists what is wrong with the scopes and namespaces of the object at a pointer.
func CheckRights(at string, scopes []api.Scope, namespaces Patterns) (faults []api.Fault) {
	if len(scopes) == 0 || len(scopes) > 2*len(Scopes) {
		return []api.Fault{api.Faultf(at+"/scopes", "required", "there are %d scopes: give some of %q", len(scopes), Scopes)}
	}
	for i, scope := range scopes {
		if !slices.Contains(Scopes, scope) {
			faults = append(faults, api.Faultf(fmt.Sprintf("%s/scopes/%d", at, i), "enum", "%.70q is not a scope: give one of %q", scope, Scopes))
		}
	}
	writes := slices.Contains(scopes, api.ScopePublish) || slices.Contains(scopes, api.ScopeAdmin)
	if writes && len(namespaces) == 0 {
		faults = append(faults, api.Faultf(at+"/namespaces", "required",
			`with no namespaces it could write nowhere: give patterns such as "finance.*", or "*"`))
	}
	return append(faults, namespaces.Check(at+"/namespaces")...)
}
