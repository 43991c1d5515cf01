package registry

import (
	"context"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// newNamespace returns a namespace with its nearest parent's visibility, or a public one if it has no parent.
func (s *Service) newNamespace(name string) *api.Namespace {
	namespace := &api.Namespace{Name: name, Visibility: api.Public, Trusts: []string{}}
	for above := skill.Parent(name); above != ""; above = skill.Parent(above) {
		if parent := s.Catalog.Namespace(above); parent != nil {
			namespace.Visibility = parent.Visibility
			break
		}
	}
	return namespace
}

// createNamespace stores a new namespace. The caller must hold the graph lock, and have run checkLookAlike under it.
func (s *Service) createNamespace(ctx context.Context, tx *postgres.Tx, caller access.Caller, name string) (*api.Namespace, error) {
	namespace := s.newNamespace(name)
	if err := tx.SaveNamespace(ctx, namespace); err != nil {
		return nil, err
	}
	if err := tx.SaveSecret(ctx, name, s.Vault.NewSigningSecret(name)); err != nil {
		return nil, err
	}
	return namespace, tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: "namespace_create", Subject: skill.ID{Namespace: name}})
}

// checkLookAlike refuses a new namespace that could be mistaken for another. It compares
// part by part, since paypa1.tools looks like a sibling of paypal.api.
func (s *Service) checkLookAlike(caller access.Caller, pointer, name string) []api.Fault {
	parts := strings.Split(skill.Fold(name), ".")
	for key, other := range s.Catalog.Namespaces() {
		for i, part := range strings.Split(key, ".") {
			if i < len(parts) && part == parts[i] {
				continue
			}
			if i >= len(parts) || skill.Skeleton(part) != skill.Skeleton(parts[i]) {
				break
			}
			if caller.Sees(other) {
				return oneFault(pointer, "look_alike", "the namespace %q could be taken for %q: use that one, or a name that looks different", name, other.Name)
			}
			return oneFault(pointer, "look_alike", "the namespace %q is not available: choose a name that looks different", name)
		}
	}
	return nil
}
