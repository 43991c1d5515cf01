package localpg

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Not parallel: a script cannot be run while another test's fork still holds it open.
func TestChoosingAmongVersions(t *testing.T) {
	install := func(version string) string {
		dir := t.TempDir()
		for _, program := range []string{"postgres", "initdb"} {
			script := "#!/bin/sh\necho '" + program + " (PostgreSQL) " + version + "'\n"
			require.NoError(t, os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700))
		}
		return dir
	}
	old, middle, latest := install("9.6.24"), install("15.18 (Debian 15.18-1)"), install("18beta1")
	found := findInstallations(t.Context(), []string{t.TempDir(), old, latest, middle, install("15.2")}, nil)

	dir, err := found.newest()
	require.NoError(t, err)
	assert.Equal(t, latest, dir)
	dir, err = found.exactly(15)
	require.NoError(t, err)
	assert.Equal(t, middle, dir)
	_, err = found.exactly(16)
	require.ErrorContains(t, err, "[9 15 18]")

	onlyOnPath(t, "apt-get")
	for _, unfit := range []installations{{}, {9: old}} {
		_, err = unfit.newest()
		require.ErrorContains(t, err, "apt-get install postgresql")
	}
}

func TestTheAdviceFitsTheSystem(t *testing.T) {
	sudo := "sudo "
	if os.Geteuid() == 0 {
		sudo = ""
	}
	for program, ending := range map[string]string{
		"apt-get": "\n    " + sudo + "apt-get update && " + sudo + "apt-get install postgresql --yes --no-install-recommends",
		"dnf":     "\n    " + sudo + "dnf install postgresql-server --assumeyes",
		"brew":    "\n    brew install postgresql@17",
		"unknown": "with initdb on PATH",
	} {
		onlyOnPath(t, program)
		_, err := installations{}.newest()
		require.Error(t, err)
		assert.Regexp(t, regexp.QuoteMeta(ending)+"$", err.Error())
	}
}

func TestTheUsersOwnInstallIsSearched(t *testing.T) {
	dir, err := UserInstallDir()
	require.NoError(t, err)
	assert.Contains(t, candidateDirs(), filepath.Join(dir, "bin"))
}

func onlyOnPath(t *testing.T, program string) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, program), nil, 0o700))
	t.Setenv("PATH", dir)
}
