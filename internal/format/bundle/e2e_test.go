//go:build e2e

package bundle

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func run(t *testing.T, dir string, command ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
	output, err := cmd.Output()
	require.NoError(t, err, "%q", command)
	return output
}

func TestE2ERealToolsReadAndWriteTheSameFiles(t *testing.T) {
	t.Parallel()
	want, dir := sample(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "served.zip"), want.Zip(), 0o600))

	const list = `
import zipfile
with zipfile.ZipFile("served.zip") as z:
    for i in z.infolist():
        print(f"{i.external_attr >> 16:o} {len(z.read(i))} {i.filename}")`
	assert.Equal(t, "100644 6 SKILL.md\n100644 0 scripts.txt\n100755 10 scripts/run.sh\n100644 8 说明 书.md\n",
		string(run(t, dir, "python3", "-c", list)))

	run(t, dir, "unzip", "-q", "served.zip", "-d", "pdf")
	folder := filepath.Join(dir, "pdf")
	run(t, folder, "git", "init", "-q")
	run(t, folder, "git", "add", ".")
	run(t, folder, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Add a skill")
	got, err := FromFS(os.DirFS(folder), "pdf")
	require.NoError(t, err)
	assert.Equal(t, want, got)

	for _, command := range [][]string{
		{"tar", "czf", "-", "./pdf"},
		{"tar", "czf", "-", "--format=pax", "pdf"},
		{"git", "-C", "pdf", "archive", "--prefix=pdf/", "--format=tar.gz", "HEAD"},
		{"git", "-C", "pdf", "archive", "--prefix=pdf/", "--format=zip", "HEAD"},
		{"sh", "-c", "python3 -m zipfile -c made.zip pdf && cat made.zip"},
	} {
		got, err := Unpack(run(t, dir, command...))
		require.NoError(t, err, "%q", command)
		assert.Equal(t, want, got, "%q", command)
	}
}
