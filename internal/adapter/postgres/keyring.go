package postgres

import (
	"context"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/skill"
)

// Keyring holds a namespace's public keys, revoked ones too, and its secrets.
type Keyring struct {
	Keys    []api.Key
	Secrets []Secret
}

// Secret is a header for an origin or, with no origin, the signing secret.
type Secret struct {
	Origin, Header string
	Value          []byte
	// Sealed is true if Value is encrypted.
	Sealed    bool
	UpdatedAt time.Time
}

// HasActiveKey reports whether a fingerprint belongs to a key that is not revoked.
func (k *Keyring) HasActiveKey(fingerprint string) bool {
	return slices.ContainsFunc(k.Keys, func(key api.Key) bool { return key.Fingerprint == fingerprint && key.RevokedAt == nil })
}

// Keyrings returns the keyrings of the namespaces with these keys or, for nil, of all.
func (r Reader) Keyrings(ctx context.Context, keys []string) (map[string]Keyring, error) {
	signingKeys, err := r.q.SigningKeys(ctx, keys == nil, keys)
	if err != nil {
		return nil, err
	}
	secrets, err := r.q.Secrets(ctx, keys == nil, keys)
	keyrings := map[string]Keyring{}
	for _, row := range signingKeys {
		key := api.Key{
			ID: row.ID, Fingerprint: row.Fingerprint, PublicKey: row.PublicKey, CreatedAt: row.CreatedAt.UTC(), RevokedAt: utc(row.RevokedAt),
		}
		keyring := keyrings[row.NamespaceKey]
		keyring.Keys = append(keyring.Keys, key)
		keyrings[row.NamespaceKey] = keyring
	}
	for _, row := range secrets {
		keyring := keyrings[row.NamespaceKey]
		keyring.Secrets = append(keyring.Secrets, secretOf(row))
		keyrings[row.NamespaceKey] = keyring
	}
	return keyrings, err
}

// Keyring returns one namespace's keyring.
func (r Reader) Keyring(ctx context.Context, namespace string) (*Keyring, error) {
	keyrings, err := r.Keyrings(ctx, []string{skill.Fold(namespace)})
	return new(keyrings[skill.Fold(namespace)]), err
}

// SaveKey adds a public key to a namespace, or revokes it.
func (t *Tx) SaveKey(ctx context.Context, namespace string, key api.Key) error {
	t.changed.add(NamespaceChanged, skill.Fold(namespace))
	return t.q.SaveSigningKey(ctx, db.SaveSigningKeyParams{
		NamespaceKey: skill.Fold(namespace), ID: key.ID, Fingerprint: key.Fingerprint, PublicKey: key.PublicKey,
		CreatedAt: key.CreatedAt, RevokedAt: key.RevokedAt,
	})
}

// SaveSecret sets a namespace's secret for an origin.
func (t *Tx) SaveSecret(ctx context.Context, namespace string, secret Secret) error {
	t.changed.add(NamespaceChanged, skill.Fold(namespace))
	return t.q.SaveSecret(ctx, db.SaveSecretParams{
		NamespaceKey: skill.Fold(namespace), Origin: secret.Origin, Header: secret.Header, Value: secret.Value,
		Sealed: secret.Sealed, UpdatedAt: secret.UpdatedAt,
	})
}

// DeleteSecret deletes a secret, and reports whether it existed.
func (t *Tx) DeleteSecret(ctx context.Context, namespace, origin string) (bool, error) {
	t.changed.add(NamespaceChanged, skill.Fold(namespace))
	deleted, err := t.q.DeleteSecret(ctx, skill.Fold(namespace), origin)
	return deleted > 0, err
}

// LockSecrets returns a namespace's secrets, which no one else can then change until the transaction ends.
func (t *Tx) LockSecrets(ctx context.Context, namespace string) ([]Secret, error) {
	rows, err := t.q.LockSecrets(ctx, skill.Fold(namespace))
	return each(rows, secretOf), err
}

func secretOf(row db.Secret) Secret {
	return Secret{row.Origin, row.Header, row.Value, row.Sealed, row.UpdatedAt.UTC()}
}
