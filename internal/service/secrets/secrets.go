// Package secrets keeps what the hub adds to a namespace's calls: the secret that
// signs them, and stored credentials.
//
// A secret is encrypted with AES-256-GCM under the operator's key, and bound to its namespace
// and origin, so a row that is copied elsewhere in the table cannot be decrypted. Without a key,
// credentials are refused and signing secrets are stored unencrypted.
package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

const (
	// KeyVariable holds the operator's keys, separated by commas. The first encrypts,
	// and all are tried to decrypt, so that a key can be rotated.
	KeyVariable  = "SKILLSHUB_SECRET_KEY"
	minKeyLength = 16
	secretBytes  = 32
)

// Keys are the operator's encryption keys. There may be none.
type Keys []cipher.AEAD

// ParseKeys reads the value of KeyVariable.
func ParseKeys(text string) (keys Keys, err error) {
	for _, key := range api.SplitList(text) {
		if len(key) < minKeyLength {
			return nil, fmt.Errorf("each key in %s must have %d characters or more: `openssl rand -hex 32` makes one", KeyVariable, minKeyLength)
		}
		sum := sha256.Sum256([]byte(key))
		block, err := aes.NewCipher(sum[:])
		if err != nil {
			return nil, err
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		keys = append(keys, aead)
	}
	return keys, nil
}

// Vault stores secrets, and decrypts them for calls.
type Vault struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Keys    Keys
	Now     func() time.Time
}

// Identity returns the signing secret of a namespace, and its credential for a URL's origin if it has one.
func (v *Vault) Identity(namespace, target string) (identity outbound.Identity, err error) {
	for _, secret := range v.Catalog.Keyring(namespace).Secrets {
		if secret.Origin != "" && secret.Origin != Origin(target) {
			continue
		}
		value, err := v.open(namespace, secret)
		if err != nil {
			return identity, err
		}
		if secret.Origin == "" {
			identity.Secret = value
		} else {
			addCredential(&identity, secret, string(value))
		}
	}
	return identity, nil
}

// NewSigningSecret makes the secret that a namespace's calls are signed with.
func (v *Vault) NewSigningSecret(namespace string) postgres.Secret {
	value := make([]byte, secretBytes)
	_, _ = rand.Read(value) // it never fails
	return v.seal(namespace, postgres.Secret{Value: value})
}

// Origin returns a URL's scheme, host and port in canonical form, or "" if it is not an HTTP URL.
func Origin(target string) string {
	parsed, err := url.Parse(target)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	defaultPort, known := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	if !known {
		return ""
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort)
}

func (v *Vault) seal(namespace string, secret postgres.Secret) postgres.Secret {
	secret.UpdatedAt = v.Now().UTC().Truncate(time.Microsecond)
	if len(v.Keys) > 0 {
		// This AEAD generates its own nonce.
		secret.Value, secret.Sealed = v.Keys[0].Seal(nil, nil, secret.Value, additionalData(namespace, secret)), true
	}
	return secret
}

func (v *Vault) open(namespace string, secret postgres.Secret) ([]byte, error) {
	if !secret.Sealed {
		return secret.Value, nil
	}
	for _, key := range v.Keys {
		if value, err := key.Open(nil, nil, secret.Value, additionalData(namespace, secret)); err == nil {
			return value, nil
		}
	}
	return nil, errors.Join(
		api.Problemf(api.CodeUnavailable, "this replica cannot decrypt the namespace's secrets: its operator must set %s to the key that encrypted them", KeyVariable),
		fmt.Errorf("namespace %s", namespace))
}

func additionalData(namespace string, secret postgres.Secret) []byte {
	return []byte(skill.Fold(namespace) + " " + secret.Origin + " " + secret.Header)
}
