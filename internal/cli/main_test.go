package cli

import (
	"crypto/ed25519"
	"encoding/json"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// shell runs commands against a real hub, as its admin.
type shell struct {
	*hubtest.Hub
	t *testing.T
}

func newShell(t *testing.T, options ...hubtest.Option) shell {
	t.Helper()
	return shell{hubtest.Start(t, options...), t}
}

// run requires an exit code, and returns all that was printed.
func (s shell) run(want int, args ...string) string {
	s.t.Helper()
	code, stdout, stderr := execute(s.t, append(args, "--url", s.URL, "--token", s.Token)...)
	require.Equal(s.t, want, code, stdout+stderr)
	return stdout + stderr
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

// signer registers a new key, and returns its private file and its id.
func (s shell) signer(namespace string) (file, id string) {
	s.t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(s.t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	require.NoError(s.t, err)
	file = save(s.t, "key", string(pem.EncodeToMemory(block)))
	wire, err := ssh.NewPublicKey(public)
	require.NoError(s.t, err)
	require.NoError(s.t, os.WriteFile(file+".pub", ssh.MarshalAuthorizedKey(wire), 0o600))
	key, err := s.Client.AddKey(s.t.Context(), namespace, string(ssh.MarshalAuthorizedKey(wire)))
	require.NoError(s.t, err)
	return file, key.ID
}

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: Keeps a list of things to do, in a plain text file.\n---\n" + body + "\n"
}

// tree writes files into a new folder. Those that begin with #! are executable.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path, mode := filepath.Join(root, name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), mode))
	}
	return root
}
