package oidc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	// keyCacheTTL bounds how long a key that its provider has withdrawn is still honoured.
	keyCacheTTL = 5 * time.Minute
	maxKeyBytes = 1 << 20
)

// algorithms leaves out "none" and those with a shared secret.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// keyring caches a provider's public keys. go-oidc's key set is not used because it refetches for
// every forged token, never drops a withdrawn key, and reports an outage as a bad token.
type keyring struct {
	url      string
	http     *http.Client
	now      func() time.Time
	fetching sync.Mutex
	last     atomic.Pointer[keySet]
}

// keySet is the result of one fetch. A failed fetch keeps the previous keys.
type keySet struct {
	keys    []jose.JSONWebKey
	at      time.Time
	failure error
}

// check reports whether the provider signed a token. An error means that its keys could not be fetched.
func (k *keyring) check(token *jose.JSONWebSignature) (bool, error) {
	known := k.keysNoOlderThan(keyCacheTTL)
	if known.signed(token) {
		return true, nil
	}
	id := token.Signatures[0].Header.KeyID
	if id != "" && slices.ContainsFunc(known.keys, func(key jose.JSONWebKey) bool { return key.KeyID == id }) {
		return false, nil
	}
	known = k.keysNoOlderThan(retryAfter)
	if known.signed(token) {
		return true, nil
	}
	return false, known.failure
}

func (f *keySet) signed(token *jose.JSONWebSignature) bool {
	id := token.Signatures[0].Header.KeyID
	return slices.ContainsFunc(f.keys, func(key jose.JSONWebKey) bool {
		if id != "" && id != key.KeyID {
			return false
		}
		_, err := token.Verify(key)
		return err == nil
	})
}

func (k *keyring) keysNoOlderThan(age time.Duration) *keySet {
	fresh := func(last *keySet) bool { return last != nil && k.now().Sub(last.at) < age }
	if last := k.last.Load(); fresh(last) {
		return last
	}
	k.fetching.Lock()
	defer k.fetching.Unlock()
	last := k.last.Load()
	if fresh(last) {
		return last
	}
	keys, err := k.fetch()
	if err != nil && last != nil {
		keys = last.keys
	}
	last = &keySet{keys, k.now(), err}
	k.last.Store(last)
	return last
}

// fetch is shared by every waiting request, so it uses none of their contexts.
func (k *keyring) fetch() (keys []jose.JSONWebKey, err error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, k.url, nil)
	if err != nil {
		return nil, err
	}
	response, err := k.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("its keys answered " + response.Status)
	}
	var set struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxKeyBytes)).Decode(&set); err != nil {
		return nil, fmt.Errorf("read its keys: %w", err)
	}
	for _, raw := range set.Keys {
		// A key of a kind that we do not know must not invalidate the others.
		var key jose.JSONWebKey
		if json.Unmarshal(raw, &key) == nil && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
