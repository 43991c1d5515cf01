package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheHubInheritsNoSettings(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"HOME=/home"},
		withoutHubSettings([]string{"DATABASE_URL=postgres://", "HOME=/home", "SKILLSHUB_LOG_LEVEL=error"}))
}

func TestAFailedStartShowsTheLogAndLeavesNothing(t *testing.T) {
	t.Parallel()
	lab, err := openLab(inputs{})
	require.NoError(t, err)
	_, err = lab.launch(t.Context(), "the hub", nil, "sh", "-c", "echo no database; exit 1")
	assert.ErrorContains(t, err, "no database")
	lab.close()
	assert.NoDirExists(t, lab.dir)
}
