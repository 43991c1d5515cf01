package postgres

import (
	"context"
	"errors"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/skill"
)

// Namespaces returns the namespaces with these keys or, for nil, all of them.
func (r Reader) Namespaces(ctx context.Context, keys []string) ([]*api.Namespace, error) {
	rows, err := r.q.Namespaces(ctx, keys == nil, keys)
	return each(rows, namespaceOf), err
}

// ShareNamespace returns a namespace, or nil, with a shared lock that keeps it from changing.
func (t *Tx) ShareNamespace(ctx context.Context, name string) (*api.Namespace, error) {
	return foundNamespace(t.q.ShareNamespace(ctx, skill.Fold(name)))
}

// LockNamespace returns a namespace, or nil, locked for update.
func (t *Tx) LockNamespace(ctx context.Context, name string) (*api.Namespace, error) {
	return foundNamespace(t.q.LockNamespace(ctx, skill.Fold(name)))
}

// SaveNamespace creates or updates a namespace.
func (t *Tx) SaveNamespace(ctx context.Context, namespace *api.Namespace) error {
	t.changed.add(NamespaceChanged, skill.Fold(namespace.Name))
	return t.q.SaveNamespace(ctx, db.SaveNamespaceParams{
		Key:              skill.Fold(namespace.Name),
		Name:             namespace.Name,
		Skeleton:         skill.Skeleton(namespace.Name),
		Visibility:       string(namespace.Visibility),
		BaseUrl:          namespace.BaseURL,
		RequireSignature: namespace.RequireSignature,
		Trusts:           orEmpty(namespace.Trusts),
		NotifyUrl:        namespace.NotifyURL,
		Description:      namespace.Description,
		Contact:          namespace.Contact,
	})
}

func foundNamespace(row db.Namespace, err error) (*api.Namespace, error) {
	if errors.Is(err, errNoRows) {
		return nil, nil
	}
	return namespaceOf(row), err
}

func namespaceOf(row db.Namespace) *api.Namespace {
	return &api.Namespace{
		Name:             row.Name,
		Visibility:       api.Visibility(row.Visibility),
		BaseURL:          row.BaseUrl,
		RequireSignature: row.RequireSignature,
		Trusts:           orEmpty(row.Trusts),
		NotifyURL:        row.NotifyUrl,
		Description:      row.Description,
		Contact:          row.Contact,
	}
}
