package outbound

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Identity is how a request proves that it comes from the hub.
type Identity struct {
	// Secret signs the call, as Standard Webhooks describes, unless it is empty.
	Secret []byte
	// Value is a stored credential, which is sent as the header Header or as the query key Query.
	Header, Query, Value string
	// OAuth is an api.OAuthClient as JSON, from which Authorize makes Header and Value.
	OAuth string
}

// Apply signs a message, in its header. Every attempt at one message
// should pass the same id. An empty id is replaced with a random one.
func (i Identity) Apply(header http.Header, id string, body []byte) error {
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

// addCredential replaces a param of the credential's name, so that a caller cannot shadow it.
func (i Identity) addCredential(request *http.Request) {
	if i.Header != "" {
		request.Header.Set(i.Header, i.Value)
	}
	if i.Query != "" {
		pairs := slices.DeleteFunc(strings.Split(request.URL.RawQuery, "&"), func(pair string) bool {
			key, _, _ := strings.Cut(pair, "=")
			key, _ = url.QueryUnescape(key)
			return pair == "" || key == i.Query
		})
		request.URL.RawQuery = strings.Join(append(pairs, url.Values{i.Query: {i.Value}}.Encode()), "&")
	}
}

// Redact removes the credential from a reply, for callers and logs: many servers quote the key
// that they reject, with or without a scheme such as "Bearer".
func (i Identity) Redact(text string) string {
	key := i.key()
	if key == "" {
		return text
	}
	// Some JSON encoders escape a slash, and others a plus: a base64 key has both.
	spellings := []string{key, url.QueryEscape(key), strings.ReplaceAll(key, "/", `\/`), strings.ReplaceAll(key, "+", `\u002B`)}
	for _, spelling := range slices.Compact(spellings) {
		text = strings.ReplaceAll(text, spelling, "[credential]")
	}
	return text
}

// RedactResult is Redact for JSON, where a link to the next page often repeats a query key. A short key
// is left, since it would match by chance.
func (i Identity) RedactResult(result []byte) []byte {
	const shortest = 8
	if len(i.key()) < shortest {
		return result
	}
	if redacted := i.Redact(string(result)); redacted != string(result) && json.Valid([]byte(redacted)) {
		return []byte(redacted)
	}
	return result
}

func (i Identity) key() string { return i.Value[strings.LastIndexByte(i.Value, ' ')+1:] }
