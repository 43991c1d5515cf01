package pgtest

import (
	"net/url"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// AsOwner has a program that refuses to run as root, such as PgBouncer, run as the
// server's own user, and hands that user some files.
func AsOwner(t testing.TB, cmd *exec.Cmd, files ...string) {
	t.Helper()
	if os.Geteuid() != 0 {
		return
	}
	address, err := url.Parse(server.URL())
	require.NoError(t, err)
	home, err := os.Stat(address.Query().Get("host"))
	require.NoError(t, err)
	owner := home.Sys().(*syscall.Stat_t)
	for _, file := range files {
		require.NoError(t, os.Chown(file, int(owner.Uid), int(owner.Gid)))
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
}
