//go:build e2e

package cli

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func newKey(t *testing.T) string {
	t.Helper()
	key := filepath.Join(t.TempDir(), "key")
	require.NoError(t, exec.CommandContext(t.Context(), "ssh-keygen", "-t", "ed25519", "-N", "", "-f", key).Run())
	return key
}

func TestE2EWhatIsSignedVerifies(t *testing.T) {
	t.Parallel()
	key, file := newKey(t), save(t, "skill.json", thinManifest)
	sent := make(chan string, 4)
	run := standIn(t, map[string]http.HandlerFunc{"POST /": func(w http.ResponseWriter, r *http.Request) {
		sent <- r.Header.Get(api.HeaderSignature)
		_, _ = io.WriteString(w, `{"version": "1.0.0"}`)
	}})
	run("publish", file, "--signature", key)
	run("key", "add", "a", key)
	require.Empty(t, sent, "a private key stays here")
	code, _, stderr := run("publish", file, "--sign", key)
	require.Equal(t, exitOK, code, stderr)
	armored, err := base64.StdEncoding.DecodeString(<-sent)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file+".sig", armored, 0o600))

	_, fingerprint, err := readPublicKey(t.Context(), key+".pub")
	require.NoError(t, err)
	run = standIn(t, map[string]http.HandlerFunc{
		"/v1/skills/{ns}/{name}/versions/{v}/manifest":  fixed("application/json", thinManifest),
		"/v1/skills/{ns}/{name}/versions/{v}/signature": fixed("text/plain", string(armored)),
		"/v1/skills/{ns}/{name}/versions/{v}": func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, `{"digest": "sha256:%x", "signature": {"fingerprint": %q, "verified": %t}}`,
				sha256.Sum256([]byte(thinManifest)), fingerprint, r.PathValue("name") == "get_b")
		},
	})
	for want, c := range map[string]struct {
		code int
		args []string
	}{
		"the key that you gave":   {exitOK, []string{file, "--key", key + ".pub"}},
		"the hub vouches":         {exitOK, []string{"a/get_b@1.0.0"}},
		"anyone can sign":         {exitFailed, []string{file}},
		"and not by":              {exitFailed, []string{"a/get_b@1.0.0", "--key", newKey(t) + ".pub"}},
		"revoked":                 {exitFailed, []string{"a/Get-B@1.0.0"}},
		"manifest of a/get_b@1.0": {exitFailed, []string{"a/get_b@2.0.0"}},
	} {
		code, stdout, stderr := run(append([]string{"verify"}, c.args...)...)
		assert.Equal(t, c.code, code, want)
		assert.Contains(t, stdout+stderr, want)
	}
}
