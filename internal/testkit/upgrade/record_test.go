package upgrade

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// Every fixture was recorded with these, so they never change.
const (
	secretKey  = "the secret key of every fixture"
	credential = "Bearer open-sesame"
	publicURL  = "http://hub.invalid"
	rate       = "/v1/skills/acme/get_rate"
	hello      = `{"params": {"text": "hello"}}`
)

// record is what a hub said about its data.
type record struct {
	At time.Time `json:"at"`
	// Endpoint served the skills, and is the origin of the sealed credential.
	Endpoint     string `json:"endpoint"`
	Token        string `json:"token"`
	RevokedToken string `json:"revoked_token"`
	// Parked is a task that waits for approval.
	Parked string `json:"parked,omitempty"`
	// Replies holds JSON by path, and Hashes the SHA-256 of what must not change by a byte.
	Replies map[string]any    `json:"replies"`
	Hashes  map[string]string `json:"hashes"`
}

// caller speaks to any release, so it knows nothing of today's types.
type caller struct {
	t          *testing.T
	url, token string
}

func admin(t *testing.T, url string) caller {
	t.Helper()
	return caller{t, url, hubtest.AdminToken}
}

func (c caller) as(token string) caller { return caller{c.t, c.url, token} }

// send takes a route such as "GET /v1/skills", and headers as names and values.
func (c caller) send(route, body string, headers ...string) (int, []byte) {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	require.NoError(c.t, err)
	request.Header.Set("Authorization", "Bearer "+c.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(c.t, err)
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return response.StatusCode, reply
}

func (c caller) status(route string) int {
	c.t.Helper()
	status, _ := c.send(route, "")
	return status
}

// must is a send that has to succeed.
func (c caller) must(route, body string, headers ...string) []byte {
	c.t.Helper()
	status, reply := c.send(route, body, headers...)
	require.Less(c.t, status, 300, "%s: %s", route, reply)
	return reply
}

func (c caller) object(route, body string) (object map[string]any) {
	c.t.Helper()
	require.NoError(c.t, json.Unmarshal(c.must(route, body), &object), route)
	return object
}

func (c caller) await(path, text string) {
	c.t.Helper()
	hubtest.Eventually(c.t, path+" shows "+text, func() bool {
		_, reply := c.send("GET "+path, "")
		return bytes.Contains(reply, []byte(text))
	})
}

func (c caller) hash(path string) string {
	c.t.Helper()
	return fmt.Sprintf("%x", sha256.Sum256(c.must("GET "+path, "")))
}

// verify holds a hub to the record. Downloads come after replies, since they count as use.
func (r record) verify(c caller) {
	c.t.Helper()
	require.NotEmpty(c.t, r.Replies)
	for path, want := range r.Replies {
		assert.Equal(c.t, want, within(want, c.object("GET "+path, "")), path)
	}
	for path, want := range r.Hashes {
		assert.Equal(c.t, want, c.hash(path), path)
	}
	assert.Equal(c.t, http.StatusOK, c.as(r.Token).status("GET /v1/skills/vault/get_key"))
	assert.Equal(c.t, http.StatusUnauthorized, c.as(r.RevokedToken).status("GET "+rate))
	assert.Contains(c.t, string(c.must("GET /v1/skills/discover?q=rate&signed=true", "")), "get_rate")
}

// within drops from got the fields that a later release has added.
func within(want, got any) any {
	switch got := got.(type) {
	case map[string]any:
		fields, _ := want.(map[string]any)
		for name := range got {
			if field, known := fields[name]; known {
				got[name] = within(field, got[name])
			} else {
				delete(got, name)
			}
		}
	case []any:
		items, _ := want.([]any)
		for i := range min(len(items), len(got)) {
			got[i] = within(items[i], got[i])
		}
	}
	return got
}
