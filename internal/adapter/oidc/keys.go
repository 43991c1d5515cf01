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
	// keysLast bounds how long a key that its provider has withdrawn is still honoured.
	keysLast    = 5 * time.Minute
	maxKeyBytes = 1 << 20
)

// algorithms leaves out "none" and those with a shared secret.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// keyring holds a provider's public keys. go-oidc's own asks the provider again for
// every forged token, never drops a withdrawn key, and reports an outage as a bad token.
type keyring struct {
	url      string
	http     *http.Client
	now      func() time.Time
	fetching sync.Mutex
	last     atomic.Pointer[fetched]
}

// fetched is how an attempt ended. One that failed keeps the keys of the one before.
type fetched struct {
	keys    []jose.JSONWebKey
	at      time.Time
	failure error
}

// check reports whether the provider signed a token. An error means that it could not be asked.
func (k *keyring) check(token *jose.JSONWebSignature) (bool, error) {
	known := k.noOlderThan(keysLast)
	if known.signed(token) {
		return true, nil
	}
	if id := token.Signatures[0].Header.KeyID; id != "" && slices.ContainsFunc(known.keys, func(key jose.JSONWebKey) bool { return key.KeyID == id }) {
		return false, nil
	}
	known = k.noOlderThan(retryAfter)
	if known.signed(token) {
		return true, nil
	}
	return false, known.failure
}

func (f *fetched) signed(token *jose.JSONWebSignature) bool {
	id := token.Signatures[0].Header.KeyID
	return slices.ContainsFunc(f.keys, func(key jose.JSONWebKey) bool {
		if id != "" && id != key.KeyID {
			return false
		}
		_, err := token.Verify(key)
		return err == nil
	})
}

func (k *keyring) noOlderThan(age time.Duration) *fetched {
	fresh := func(last *fetched) bool { return last != nil && k.now().Sub(last.at) < age }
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
	last = &fetched{keys, k.now(), err}
	k.last.Store(last)
	return last
}

// fetch serves every request that waits, so it ends with none of them.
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
		// A key of a kind that we do not know must not spoil the others.
		var key jose.JSONWebKey
		if json.Unmarshal(raw, &key) == nil && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
