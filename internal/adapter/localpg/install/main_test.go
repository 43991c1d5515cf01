package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/localpg"
)

// onlyOnPath leaves nothing on PATH but stand-ins for these programs, which log how they were called and exit with exitCode.
func onlyOnPath(t *testing.T, exitCode string, programs ...string) (calls func() string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	script := "#!/bin/sh\necho \"${0##*/} $*\" >>\"$HOME/calls\"\nexit " + exitCode + "\n"
	for _, program := range programs {
		require.NoError(t, os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700))
	}
	return func() string {
		logged, _ := os.ReadFile(filepath.Join(dir, "calls")) // missing if nothing was called
		cache, err := localpg.UserInstallDir()
		require.NoError(t, err)
		return strings.ReplaceAll(string(logged), cache, "CACHE")
	}
}

func TestChoosingHowToInstall(t *testing.T) {
	for name, c := range map[string]struct {
		isRoot          bool
		programs        string
		called, refusal string
	}{
		"root uses the system's packages": {isRoot: true, programs: "apt-get micromamba", called: `^apt-get update\napt-get install postgresql `},
		"Homebrew needs no root":          {programs: "brew conda", called: `^brew install postgresql@17\n$`},
		"a user prefers conda-forge":      {programs: "apt-get conda", called: `^conda create .*--prefix CACHE .*--channel conda-forge`},
		"a user can unpack apt's packages": {
			programs: "apt-get", called: `^apt-get update .*Lists=CACHE/.*\napt-get install --download-only .*Dir::Cache=CACHE/`,
		},
		"a user is told what to run":      {programs: "dnf", called: `^$`, refusal: "dnf install postgresql-server"},
		"a user has no package client":    {called: `^$`, refusal: "Homebrew, micromamba, mamba or conda"},
		"root does not use its own cache": {isRoot: true, programs: "brew conda", called: `^$`, refusal: "as an ordinary user"},
	} {
		t.Run(name, func(t *testing.T) {
			calls := onlyOnPath(t, "0", strings.Fields(c.programs)...)
			if err := install(t.Context(), c.isRoot); c.refusal == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.refusal)
			}
			assert.Regexp(t, c.called, calls())
		})
	}
}

func TestAFailedStepEndsTheInstall(t *testing.T) {
	calls := onlyOnPath(t, "100", "apt-get")
	require.ErrorContains(t, install(t.Context(), true), "apt-get update: exit status 100")
	assert.Equal(t, "apt-get update\n", calls())
}
