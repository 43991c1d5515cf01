package secrets

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"

	"skillshub/internal/adapter/outbound"
)

// WebhookIdentity signs the messages of the hook or schedule with this id. The secret
// is derived from the hub's own key, so a queued message does not have to store it.
func (v *Vault) WebhookIdentity(id string) outbound.Identity {
	mac := hmac.New(sha256.New, v.Catalog.Settings().DelegateKey)
	// The key also signs delegate tokens. They contain no space, so one use cannot forge the other.
	mac.Write([]byte("webhook " + id))
	return outbound.Identity{Secret: mac.Sum(nil)}
}

// WebhookSecret returns that secret as a receiver needs it.
func (v *Vault) WebhookSecret(id string) string { return showSecret(v.WebhookIdentity(id).Secret) }

func showSecret(secret []byte) string { return "whsec_" + base64.StdEncoding.EncodeToString(secret) }
