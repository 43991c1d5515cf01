//go:build e2e

package registry_test

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

const acmePath = "/v1/namespaces/acme"

func sshKeygen(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "ssh-keygen", args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s", &stderr)
	return stdout
}

// publisher holds a key that the real ssh-keygen made, and signs with.
type publisher struct {
	api.Key
	file string
}

func newPublisher(t *testing.T, h *hubtest.Hub, namespace string) publisher {
	t.Helper()
	file := filepath.Join(t.TempDir(), "key")
	sshKeygen(t, nil, "-q", "-t", "ed25519", "-N", "", "-f", file)
	public, err := os.ReadFile(file + ".pub")
	require.NoError(t, err)
	h.Put("/v1/namespaces/"+namespace, "{}")
	added := h.Post("/v1/namespaces/"+namespace+"/keys", api.KeyRequest{PublicKey: string(public)})
	return publisher{hubtest.Decode[api.Key](added.Want(http.StatusCreated)), file}
}

// signing returns a caller whose publishes carry the signature of a manifest.
func (p publisher) signing(t *testing.T, h *hubtest.Hub, draft hubtest.Draft) *hubtest.Caller {
	t.Helper()
	caller, signature := h.As(h.Token), sshKeygen(t, draft.JSON(), "-Y", "sign", "-n", api.SignatureNamespace, "-f", p.file)
	caller.Header.Set(api.HeaderSignature, base64.StdEncoding.EncodeToString(signature))
	return caller
}

func (p publisher) requireSigned(t *testing.T, h *hubtest.Hub, versionPath string) {
	t.Helper()
	require.NoError(t, os.WriteFile(p.file+".sig", h.Get(versionPath+"/signature").Want(http.StatusOK).Body, 0o600))
	require.NoError(t, os.WriteFile(p.file+".allowed", []byte("acme "+p.PublicKey+"\n"), 0o600))
	verdict := sshKeygen(t, h.Get(versionPath+"/manifest").Want(http.StatusOK).Body,
		"-Y", "verify", "-n", api.SignatureNamespace, "-I", "acme", "-f", p.file+".allowed", "-s", p.file+".sig")
	require.Contains(t, string(verdict), p.Fingerprint)
}

func countSigned(h *hubtest.Hub, signed string) int {
	return len(hubtest.Decode[api.Discovery](h.Get("/v1/skills/discover?q=rate&signed=" + signed).Want(http.StatusOK)).Results)
}

func TestE2ESignatureIsServedRevokedAndReplaced(t *testing.T) {
	h := start(t)
	first, second, draft := newPublisher(t, h, "acme"), newPublisher(t, h, "acme"), hubtest.Manifest(rate)
	h.Publish(draft)
	h.Get(ratePath + "/versions/1.0.0/signature").Refused(api.CodeNotFound)
	assert.Equal(t, 0, countSigned(h, "true"))

	first.signing(t, h, draft).Submit(draft).Want(http.StatusOK)
	first.requireSigned(t, h, ratePath+"/versions/1.0.0")
	h.Submit(draft).Want(http.StatusOK)
	assert.Equal(t, &api.Signature{Fingerprint: first.Fingerprint, Verified: true}, h.Skill(rate).Signature, "an unsigned repeat removes nothing")
	assert.Equal(t, 1, countSigned(h, "true"))
	assert.Equal(t, 0, countSigned(h, "false"))

	other := h.Join()
	h.Delete(acmePath + "/keys/" + first.ID).Want(http.StatusNoContent)
	hubtest.Eventually(t, "the other replica knows", func() bool { return !other.Skill(rate).Signature.Verified })
	assert.Equal(t, 0, countSigned(h, "true"))
	h.Post(acmePath+"/keys", api.KeyRequest{PublicKey: first.PublicKey}).Refused(api.CodeConflict)
	first.signing(t, h, draft).Submit(draft).Refused(api.CodeSignatureInvalid)

	second.signing(t, h, draft).Submit(draft).Want(http.StatusOK)
	second.requireSigned(t, h, ratePath+"/versions/1.0.0")
	assert.Equal(t, 1, countSigned(h, "true"))
	assert.Len(t, h.AuditActions("action=sign"), 2)
}

func TestE2ERequireSignature(t *testing.T) {
	h := start(t)
	own, stranger, draft := newPublisher(t, h, "acme"), newPublisher(t, h, "globex"), hubtest.Manifest(rate)
	h.Put(acmePath, `{"require_signature": true}`).Want(http.StatusOK)
	garbled := h.As(h.Token)
	garbled.Header.Set(api.HeaderSignature, "not base64")

	for _, caller := range []*hubtest.Caller{h.Caller, garbled, stranger.signing(t, h, draft), own.signing(t, h, draft.With("title", "Other"))} {
		caller.Submit(draft).Refused(api.CodeSignatureInvalid, "/"+api.HeaderSignature)
	}
	assert.Empty(t, h.Endpoint.Calls())
	own.signing(t, h, draft).Publish(draft)
	own.requireSigned(t, h, ratePath+"/versions/1.0.0")
}

func TestE2EOnlyTheNamespacesAdminsReachItsKeysAndSecrets(t *testing.T) {
	h := start(t)
	key := newPublisher(t, h, "acme")
	for _, caller := range []*hubtest.Caller{h.With(api.ScopePublish, "acme"), h.With(api.ScopeAdmin, "globex")} {
		for _, path := range []string{"/keys", "/credentials", "/signing-secret"} {
			caller.Get(acmePath + path).Want(http.StatusForbidden)
		}
		caller.Delete(acmePath + "/keys/" + key.ID).Want(http.StatusForbidden)
	}
	h.Post(acmePath+"/keys", api.KeyRequest{PublicKey: "ssh-ed25519"}).Refused(api.CodeInvalidRequest, "/public_key")
	assert.Equal(t, []api.Key{key.Key}, hubtest.Items[api.Key](h.With(api.ScopeAdmin, "acme"), acmePath+"/keys"))
}
