package install

import (
	"crypto/ed25519"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"skillshub/api"
	"skillshub/internal/domain/signature"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/testkit/hubtest"
)

func TestALockFileInstallsFromAMirror(t *testing.T) {
	t.Parallel()
	p, mirror := newProject(t), hubtest.Start(t, hubtest.WithKeys(t, strings.Repeat("ab", 32)))
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	require.NoError(t, err)
	for _, hub := range []*hubtest.Hub{p.hub, mirror} {
		hub.Put("/v1/namespaces/a", `{"visibility": "private"}`).Want(http.StatusOK)
		_, err := hub.Client.AddKey(t.Context(), "a", string(ssh.MarshalAuthorizedKey(signer.PublicKey())))
		require.NoError(t, err)
	}
	publishSigned := func(version string) *bundle.Bundle {
		files := p.publish("a/todo@" + version)
		signed, err := signature.Sign(bundle.Document(skill.ID{Namespace: "a", Name: "todo"}, version, files.Listing()), signer)
		require.NoError(t, err)
		_, err = p.Hub.Publish(t.Context(), files.Pack(), api.PublishOptions{Namespace: "a", Version: version, Signature: signed})
		require.NoError(t, err)
		return files
	}
	publishSigned("1.0.0")
	pinned := publishSigned("1.4.0")
	require.Equal(t, "installed a/todo@1.4.0", p.install("a/todo"))
	p.hub.Put("/v1/skills/a/todo/versions/1.4.0/yank", nil).Want(http.StatusOK)

	reader := p.hub.With(api.ScopeRead, "a")
	_, err = mirror.Client.SetCredential(t.Context(), "a", api.CredentialRequest{Origin: p.hub.URL, Value: "Bearer " + reader.Token})
	require.NoError(t, err)
	_, err = mirror.Client.PutSource(t.Context(), "a", "staging", api.SourceSettings{Type: api.SourceHub, URL: p.hub.URL + "/s/a"}, false)
	require.NoError(t, err)
	p.hub.Stop()

	require.NoError(t, os.RemoveAll(p.Lock.path("skills")))
	p.Installer = &Installer{Hub: mirror.With(api.ScopeRead, "a").Client, Lock: p.Lock, RequireSignature: true}
	assert.Equal(t, "installed a/todo@1.4.0", p.restore())
	p.holds("todo", pinned)
	assert.Equal(t, "1.0.0", mirror.Skill("a/todo").Version, "the pinned version is yanked")
	mirror.Anonymous().Get("/v1/skills/a/todo").Refused(api.CodeNotFound)
}
