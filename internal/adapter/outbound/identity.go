package outbound

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Identity is how a request proves that it comes from the hub.
type Identity struct {
	// Secret signs the call, as Standard Webhooks describes, unless it is empty.
	Secret []byte
	// Header and Value are a stored credential, unless they are empty.
	Header, Value string
}

// Apply adds the identity to a message's header. Every attempt at one message
// should pass the same id. An empty id is replaced with a random one.
func (i Identity) Apply(header http.Header, id string, body []byte) error {
	if i.Header != "" {
		header.Set(i.Header, i.Value)
	}
	id = cmp.Or(id, "msg_"+rand.Text())
	header["Webhook-Id"] = []string{id}
	if len(i.Secret) == 0 {
		return nil
	}
	signer, err := webhooks.NewWebhookRaw(i.Secret)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	header["Webhook-Timestamp"] = []string{strconv.FormatInt(now.Unix(), 10)}
	header["Webhook-Signature"] = []string{signature}
	return err
}

// Redact removes the credential from a reply, for callers and logs: many servers quote the key
// that they reject, with or without a scheme such as "Bearer".
func (i Identity) Redact(text string) string {
	key := i.Value[strings.LastIndexByte(i.Value, ' ')+1:]
	if key == "" {
		return text
	}
	return strings.ReplaceAll(text, key, "[credential]")
}
