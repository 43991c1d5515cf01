//go:build e2e

package signature_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"skillshub/internal/domain/signature"
)

// keygen runs the real ssh-keygen in a folder, with the document as its input.
func keygen(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "ssh-keygen", append([]string{"-q"}, args...)...)
	command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(document), t.Output()
	output, err := command.Output()
	require.NoError(t, err)
	return string(output)
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(content)
}

func TestE2EAgreesWithSSHKeygen(t *testing.T) {
	t.Parallel()
	for kind, bits := range map[string]string{"ed25519": "256", "ecdsa": "384", "rsa": "2048"} {
		dir := t.TempDir()
		keygen(t, dir, "-t", kind, "-b", bits, "-N", "", "-f", "key")
		canonical, fingerprint, err := signature.ParseKey("\ufeff " + strings.TrimSpace(read(t, dir, "key.pub")) + "\r\n")
		require.NoError(t, err)
		assert.Equal(t, strings.Fields(keygen(t, dir, "-l", "-f", "key.pub"))[1], fingerprint)

		theirs := keygen(t, dir, "-Y", "sign", "-n", "skillshub", "-f", "key")
		for _, saved := range []string{theirs, "\ufeff" + strings.ReplaceAll(theirs, "\n", "\r\n"), strings.TrimSpace(theirs)} {
			signedBy, err := signature.Verify([]byte(document), []byte(saved))
			require.NoError(t, err)
			assert.Equal(t, fingerprint, signedBy)
		}
		_, err = signature.Verify([]byte(document+" "), []byte(theirs))
		require.ErrorContains(t, err, "sign the file again")

		signer, err := ssh.ParsePrivateKey([]byte(read(t, dir, "key")))
		require.NoError(t, err)
		ours, err := signature.Sign([]byte(document), signer)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "sig"), ours, 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "signers"), []byte("me "+canonical+"\n"), 0o600))
		keygen(t, dir, "-Y", "verify", "-n", "skillshub", "-f", "signers", "-I", "me", "-s", "sig")
	}
}

func TestE2ERefusalsNameTheFix(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	keygen(t, dir, "-t", "ed25519", "-N", "", "-f", "key")
	keygen(t, dir, "-t", "rsa", "-b", "1024", "-N", "", "-f", "weak")
	keygen(t, dir, "-s", "key", "-I", "me", "key.pub")
	for want, text := range map[string]string{
		"private key":    read(t, dir, "key"),
		"1024 bits":      read(t, dir, "weak.pub"),
		"certificate":    read(t, dir, "key-cert.pub"),
		"one at a time":  read(t, dir, "key.pub") + read(t, dir, "weak.pub"),
		"not an OpenSSH": "",
	} {
		_, _, err := signature.ParseKey(text)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "b3BlbnNzaC")
	}
	for want, armored := range map[string]string{
		`-n "git"`:             keygen(t, dir, "-Y", "sign", "-n", "git", "-f", "key"),
		"1024 bits":            keygen(t, dir, "-Y", "sign", "-n", "skillshub", "-f", "weak"),
		"not an SSH signature": read(t, dir, "key"),
	} {
		_, err := signature.Verify([]byte(document), []byte(armored))
		assert.ErrorContains(t, err, want)
	}
}
