package access

import (
	"fmt"
	"slices"

	"skillshub/api"
)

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
