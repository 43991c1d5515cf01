package manifest

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillshub/api"
)

const (
	maxPermissionLength = 128
	maxAllowlist        = 1000

	invalidPermission = `%.70q is not a permission: write up to 128 characters with no space or comma, ` +
		`and * only at the end, such as "files.read" or "network:*"`
)

// PermissionAllowed reports whether an entry of allow covers the permission. A
// trailing * in an entry stands for any text.
func PermissionAllowed(permission string, allow []string) bool {
	for _, entry := range allow {
		prefix, wildcard := strings.CutSuffix(entry, "*")
		if permission == entry || wildcard && strings.HasPrefix(permission, prefix) {
			return true
		}
	}
	return false
}

// CheckPermissions reports each of a manifest's permissions that allow does not cover.
func CheckPermissions(asked, allow []string) []api.Fault {
	var faults []api.Fault
	for i, permission := range asked {
		if !PermissionAllowed(permission, allow) {
			faults = append(faults, api.Faultf(itemPointer("permissions", i), "permission_not_allowed",
				"%q is not on this hub's allowlist [%.500s]: remove it, or ask an admin to allow it",
				permission, strings.Join(allow, ", ")))
		}
	}
	return faults
}

// CheckAllowlist reports each entry that is not a valid permission or pattern.
func CheckAllowlist(allow []string) []api.Fault {
	if len(allow) > maxAllowlist {
		return []api.Fault{api.Faultf("/allow", "too_many_permissions",
			"the allowlist has %d entries: shorten it to %d, with patterns such as network:*", len(allow), maxAllowlist)}
	}
	var faults []api.Fault
	for i, entry := range allow {
		if !wellFormedPermission(entry) {
			faults = append(faults, api.Faultf(fmt.Sprintf("/allow/%d", i), "invalid_permission", invalidPermission, entry))
		}
	}
	return faults
}

// wellFormedPermission refuses commas because URL parameters list permissions with them.
func wellFormedPermission(text string) bool {
	return text != "" && utf8.RuneCountInString(text) <= maxPermissionLength &&
		!strings.ContainsFunc(strings.TrimSuffix(text, "*"), func(r rune) bool {
			return r == '*' || r == ',' || r == ' ' || !unicode.IsPrint(r)
		})
}
