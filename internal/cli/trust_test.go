package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
)

func TestTrustIsGrantedToOneVersionAndTakenBack(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	folder := filepath.Join(t.TempDir(), "count")
	code, _, stderr := execute(t, "init", folder, "--kind", "script")
	assert.Equal(t, exitOK, code, stderr)
	s.run(exitOK, "publish", folder, "--namespace", "team")
	const script = "team/count@0.1.0"
	stored := func() *api.Trust { return parse[api.Version](t, s.run(exitOK, "show", script, "--json")).Trust }

	assert.Contains(t, s.run(exitOK, "trust", script, "writable", "--folder", "reports", "--folder", "cache"), "may write to reports, cache")
	assert.Equal(t, &api.Trust{Level: api.TrustWritable, Folders: []string{"reports", "cache"}}, stored())
	assert.Contains(t, s.run(exitOK, "trust", script, "subprocess"), "outside the sandbox")
	assert.Equal(t, script+" now runs in the sandbox.\n", s.run(exitOK, "trust", script, "sandboxed"))
	assert.Nil(t, stored())

	assert.Contains(t, s.run(exitFailed, "trust", script, "writable"), "folders")
	assert.Contains(t, s.run(exitUsage, "trust", script, "root"), "subprocess")
	assert.Contains(t, s.run(exitUsage, "trust", "team/count", "subprocess"), "exact version")
}
