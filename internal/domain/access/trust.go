package access

import "skillshub/api"

// Trusted returns the namespaces whose skills a namespace treats as its own.
func Trusted(namespace *api.Namespace) Patterns {
	return append(Patterns{namespace.Name}, namespace.Trusts...)
}
