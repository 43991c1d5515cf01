package secrets

import (
	"context"
	"maps"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Rekey puts every stored secret under the first key, those in plain text too. No value changes, and the key is
// the one that this replica already writes with, so calls go on meanwhile. Each namespace is a transaction
// of its own, so an interrupted run keeps its progress.
func (v *Vault) Rekey(ctx context.Context, caller access.Caller) (api.Rekey, error) {
	report := api.Rekey{Unreadable: []api.StoredSecret{}}
	if err := caller.RequireHubAdmin(); err != nil {
		return report, err
	}
	if len(v.Keys) == 0 {
		return report, api.Problemf(api.CodeConflict, "there is no key to encrypt with: start the hub with %s", KeyVariable)
	}
	keyrings, err := v.Store.Keyrings(ctx, nil)
	if err != nil {
		return report, err
	}
	for _, namespace := range slices.Sorted(maps.Keys(keyrings)) {
		secrets := keyrings[namespace].Secrets
		if !slices.ContainsFunc(secrets, func(secret postgres.Secret) bool { return !v.isCurrent(namespace, secret) }) {
			report.Unchanged += len(secrets)
			continue
		}
		err := v.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			return v.rekeyNamespace(ctx, tx, caller, namespace, &report)
		})
		if err != nil {
			return report, err
		}
	}
	return report, v.Catalog.Sync(ctx)
}

func (v *Vault) rekeyNamespace(ctx context.Context, tx *postgres.Tx, caller access.Caller, namespace string, report *api.Rekey) error {
	// Locked and read again, so that a secret that was just replaced or deleted does not come back.
	secrets, err := tx.LockSecrets(ctx, namespace)
	if err != nil {
		return err
	}
	if known := v.Catalog.Namespace(namespace); known != nil {
		namespace = known.Name
	}
	changed := 0
	for _, secret := range secrets {
		if v.isCurrent(namespace, secret) {
			report.Unchanged++
			continue
		}
		value, err := v.open(namespace, secret)
		if err != nil {
			report.Unreadable = append(report.Unreadable, api.StoredSecret{Namespace: namespace, Origin: secret.Origin})
			continue
		}
		fresh := v.seal(namespace, postgres.Secret{Origin: secret.Origin, Header: secret.Header, Value: value})
		fresh.UpdatedAt = secret.UpdatedAt
		if err := tx.SaveSecret(ctx, namespace, fresh); err != nil {
			return err
		}
		changed++
	}
	if changed == 0 {
		return nil
	}
	report.Reencrypted += changed
	act := postgres.Act{Action: "rekey", Subject: skill.ID{Namespace: namespace}, Detail: map[string]any{"secrets": changed}}
	return tx.Audit(ctx, caller, v.Now(), act)
}

// isCurrent reports whether a secret is encrypted under the first key.
func (v *Vault) isCurrent(namespace string, secret postgres.Secret) bool {
	_, err := v.Keys[0].Open(nil, nil, secret.Value, additionalData(namespace, secret))
	return secret.Sealed && err == nil
}

// CountUnreadable returns how many stored secrets none of the keys decrypts.
func (v *Vault) CountUnreadable() (count int) {
	for namespace := range v.Catalog.Namespaces() {
		for _, secret := range v.Catalog.Keyring(namespace).Secrets {
			if _, err := v.open(namespace, secret); err != nil {
				count++
			}
		}
	}
	return count
}
