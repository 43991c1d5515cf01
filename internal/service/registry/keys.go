package registry

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/signature"
	"skillshub/internal/domain/skill"
)

// AddKey lets a public key sign a namespace's skills. One that was revoked stays so.
func (s *Service) AddKey(ctx context.Context, caller access.Caller, namespace string, request api.KeyRequest) (api.Key, error) {
	namespace, err := s.Catalog.Administered(ctx, caller, namespace)
	if err != nil {
		return api.Key{}, err
	}
	publicKey, fingerprint, err := signature.ParseKey(request.PublicKey)
	if err != nil {
		return api.Key{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/public_key", "invalid_key", "%v", err))
	}
	sum := sha256.Sum256([]byte(fingerprint))
	now := s.Now().UTC().Truncate(time.Microsecond)
	key := api.Key{ID: fmt.Sprintf("key_%x", sum[:12]), Fingerprint: fingerprint, PublicKey: publicKey, CreatedAt: now}
	return s.changeKey(ctx, caller, namespace, key.ID, "key_add", func(stored *api.Key) (api.Key, error) {
		if stored == nil {
			return key, nil
		} else if stored.RevokedAt != nil {
			return api.Key{}, api.Problemf(api.CodeConflict, "the key %s was revoked, and cannot be added again: make a new one", fingerprint)
		}
		return *stored, nil
	})
}

// RevokeKey revokes a key, so that the versions it signed count as unverified.
func (s *Service) RevokeKey(ctx context.Context, caller access.Caller, namespace, id string) error {
	namespace, err := s.Catalog.Administered(ctx, caller, namespace)
	if err != nil {
		return err
	}
	_, err = s.changeKey(ctx, caller, namespace, id, "key_revoke", func(stored *api.Key) (api.Key, error) {
		if stored == nil {
			return api.Key{}, api.Problemf(api.CodeNotFound, "%s has no key %.70q: give an id from its list of keys", namespace, id)
		}
		revoked := *stored
		if revoked.RevokedAt == nil {
			revoked.RevokedAt = new(s.Now())
		}
		return revoked, nil
	})
	return err
}

// changeKey takes the namespace's lock, so that no key changes while a publish checks a signature.
func (s *Service) changeKey(ctx context.Context, caller access.Caller, namespace, id, action string, change func(stored *api.Key) (api.Key, error)) (key api.Key, err error) {
	err = s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if _, err := tx.LockNamespace(ctx, namespace); err != nil {
			return err
		}
		keyring, err := tx.Keyring(ctx, namespace)
		if err != nil {
			return err
		}
		var stored *api.Key
		if at := slices.IndexFunc(keyring.Keys, func(key api.Key) bool { return key.ID == id }); at >= 0 {
			stored = &keyring.Keys[at]
		}
		if key, err = change(stored); err != nil || stored != nil && key == *stored {
			return err
		}
		if err := tx.SaveKey(ctx, namespace, key); err != nil {
			return err
		}
		detail := map[string]any{"id": id, "fingerprint": key.Fingerprint}
		return tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: action, Subject: skill.ID{Namespace: namespace}, Detail: detail})
	})
	return key, err
}

// Keys pages through a namespace's keys, revoked ones too.
func (s *Service) Keys(ctx context.Context, caller access.Caller, namespace string, request page.Request) (api.Page[api.Key], error) {
	if _, err := s.Catalog.Administered(ctx, caller, namespace); err != nil {
		return api.Page[api.Key]{}, err
	}
	keys := map[string]api.Key{}
	for _, key := range s.Catalog.Keyring(namespace).Keys {
		keys[key.ID] = key
	}
	return page.Of(request, "keys", keys)
}

// checkSignature returns the fingerprint of the key that signed a submission, if any.
func checkSignature(ctx context.Context, db postgres.Reader, sub *submission, namespace *api.Namespace) (signer string, faults []api.Fault, err error) {
	const pointer = "/" + api.HeaderSignature
	if sub.options.Signature == nil {
		// A plugin is signed as a whole, and its service checks that.
		if namespace.RequireSignature && sub.provision == nil {
			faults = oneFault(pointer, "required", "%s takes only signed versions: publish with --sign KEY, or send the header %s", namespace.Name, api.HeaderSignature)
		}
		return "", faults, nil
	}
	signer, invalid := signature.Verify(sub.source, sub.options.Signature)
	if invalid != nil {
		return "", oneFault(pointer, "invalid", "%v", invalid), nil
	}
	keyring, err := db.Keyring(ctx, namespace.Name)
	if err == nil && !keyring.HasActiveKey(signer) {
		faults = oneFault(pointer, "unknown_key", "the key %s is revoked, or is not one of %s's: have an admin add it, or sign with another", signer, namespace.Name)
	}
	return signer, faults, err
}
