package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

const defaultStorageQuota = 1 << 30

// Storage returns a namespace's use and quota, to those who may publish there.
func (s *Service) Storage(ctx context.Context, caller access.Caller, namespace string) (api.Storage, error) {
	if err := caller.RequireIn(api.ScopePublish, namespace); err != nil {
		return api.Storage{}, err
	}
	if err := checkNamespaceName(namespace); err != nil {
		return api.Storage{}, err
	}
	return readStorage(ctx, s.Store.Reader, namespace)
}

// SetStorageQuota sets a namespace's quota, even before the namespace is made. The disk is the
// whole hub's, so the namespace's own admins cannot.
func (s *Service) SetStorageQuota(ctx context.Context, caller access.Caller, namespace string, quota int64) (api.Storage, error) {
	if err := caller.RequireHubAdmin(); err != nil {
		return api.Storage{}, err
	}
	if err := checkNamespaceName(namespace); err != nil {
		return api.Storage{}, err
	}
	if quota < 1 {
		return api.Storage{}, api.Refuse(api.CodeInvalidRequest,
			api.Faultf("/quota_bytes", "out_of_range", "quota_bytes is %d: give 1 or more", quota))
	}
	err := s.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.SetStorageQuota(ctx, namespace, quota); err != nil {
			return err
		}
		act := postgres.Act{Action: "storage_quota", Subject: skill.ID{Namespace: namespace}, Detail: map[string]any{"quota_bytes": quota}}
		return tx.Audit(ctx, caller, s.Now(), act)
	})
	if err != nil {
		return api.Storage{}, err
	}
	return readStorage(ctx, s.Store.Reader, namespace)
}

// CheckStorage refuses if a namespace is over its quota. A transaction calls it after it has added
// its content, and the error rolls that back.
func CheckStorage(ctx context.Context, db postgres.Reader, namespace string) error {
	storage, err := readStorage(ctx, db, namespace)
	if err != nil || storage.UsedBytes <= storage.QuotaBytes {
		return err
	}
	return api.Refuse(api.CodeTooLarge, api.Faultf("", "storage_quota",
		"%s would be %d bytes over its storage quota of %d: have a hub admin purge skills, or raise it at /v1/namespaces/%[1]s/storage",
		namespace, storage.UsedBytes-storage.QuotaBytes, storage.QuotaBytes))
}

func readStorage(ctx context.Context, db postgres.Reader, namespace string) (api.Storage, error) {
	used, quota, err := db.Storage(ctx, namespace)
	storage := api.Storage{UsedBytes: used, QuotaBytes: defaultStorageQuota}
	if quota != nil {
		storage.QuotaBytes = *quota
	}
	return storage, err
}

func checkNamespaceName(name string) error {
	if err := skill.CheckNamespace(skill.Fold(name)); err != nil {
		return api.Problemf(api.CodeNotFound, "%v", err)
	}
	return nil
}
