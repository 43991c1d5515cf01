package postgres

import (
	"context"

	"skillshub/internal/domain/skill"
)

// Storage returns the bytes of a namespace's versions, files and plugins, and its quota if one was set.
// A transaction that has added to them holds the count's lock, so for it the count is exact.
func (r Reader) Storage(ctx context.Context, namespace string) (used int64, quota *int64, err error) {
	rows, err := r.q.Storage(ctx, skill.Fold(namespace))
	if len(rows) == 0 {
		return 0, nil, err
	}
	return rows[0].Used, rows[0].Quota, nil
}

// SetStorageQuota sets a namespace's quota in bytes.
func (t *Tx) SetStorageQuota(ctx context.Context, namespace string, quota int64) error {
	return t.q.SetStorageQuota(ctx, skill.Fold(namespace), &quota)
}
