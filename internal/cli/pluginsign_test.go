package cli

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"skillshub/api"
	"skillshub/internal/domain/signature"
	"skillshub/internal/testkit/hubtest"
)

func kitFiles(body string) map[string]string {
	return map[string]string{"plugin.yaml": "name: my-kit\nversion: 1.0.0\n", "skills/todo/SKILL.md": skillText("todo", body)}
}

func TestANamespaceThatRequiresSignaturesTakesOnlySignedPlugins(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.run(exitOK, "namespace", "set", "acme", "--require-signature")
	s.run(exitOK, "namespace", "set", "other")
	key, keyID := s.signer("acme")
	foreign, _ := s.signer("other")
	folder := tree(t, kitFiles("Keep it short."))
	stage := func(want int, path string, flags ...string) string {
		return s.run(want, append([]string{"plugin", "stage", path, "--namespace", "acme"}, flags...)...)
	}
	assert.Contains(t, stage(exitFailed, folder), "takes only signed versions")
	assert.Contains(t, stage(exitFailed, folder, "--sign", foreign), "is not one of acme's")

	_, text, _ := execute(t, "plugin", "document", folder, "--namespace", "acme")
	assert.Regexp(t, `^plugin acme/my_kit@1.0.0\n\w{64} - plugin.yaml\n\w{64} - skills/todo/SKILL.md\n$`, text)
	private, err := os.ReadFile(key)
	require.NoError(t, err)
	signer, err := ssh.ParsePrivateKey(private)
	require.NoError(t, err)
	detached, err := signature.Sign([]byte(text), signer)
	require.NoError(t, err)
	altered := hubtest.Zip(kitFiles("Keep it long."))
	_, err = s.Client.StagePlugin(t.Context(), altered, api.PublishOptions{Namespace: "acme", Signature: detached})
	assert.Equal(t, api.CodeSignatureInvalid, api.CodeOf(err))
	assert.Contains(t, stage(exitOK, folder, "--signature", save(t, "kit.sig", string(detached))),
		ssh.FingerprintSHA256(signer.PublicKey()))

	s.run(exitOK, "key", "revoke", "acme", keyID)
	assert.False(t, parse[api.PluginVersion](t, s.run(exitOK, "plugin", "show", "acme/my-kit@1.0.0", "--json")).Signature.Verified)
	assert.Contains(t, s.run(exitFailed, "plugin", "activate", "acme/my-kit@1.0.0"), "is revoked")
	second, _ := s.signer("acme")
	stage(exitOK, folder, "--sign", second)
	s.run(exitOK, "plugin", "activate", "acme/my-kit@1.0.0")
	assert.Equal(t, "1.0.0", s.Skill("acme/todo").Version)

	s.Exec("UPDATE plugin_versions SET archive = $1", altered)
	assert.Contains(t, s.run(exitFailed, "plugin", "activate", "acme/my-kit@1.0.0"), "does not match")
}

func TestAPluginThatWasStagedUnsignedMustBeSignedOnceThatIsRequired(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	archive := save(t, "kit.zip", string(hubtest.Zip(kitFiles("Keep it short."))))
	s.run(exitOK, "plugin", "stage", archive, "--namespace", "acme")
	s.run(exitOK, "namespace", "set", "acme", "--require-signature")
	assert.Contains(t, s.run(exitFailed, "plugin", "activate", "acme/my-kit@1.0.0"), "takes only signed versions")
	key, _ := s.signer("acme")
	s.run(exitOK, "plugin", "stage", archive, "--namespace", "acme", "--sign", key)
	s.run(exitOK, "plugin", "activate", "acme/my-kit@1.0.0")
	assert.Len(t, s.AuditActions("action=plugin_sign"), 1)
}
