package sandbox

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	Init()
	os.Exit(m.Run())
}

func TestABadJobReportsEveryFault(t *testing.T) {
	t.Parallel()
	_, err := Job{
		Env:      []string{"A B=hunter2", "BARE"},
		Readable: []string{""},
		Writable: map[string]string{"../up": "/a", "my-out": "/b", "MY_OUT": "/c"},
		Limits:   Limits{Processes: -1},
	}.normalized()
	for _, want := range []string{"command is empty", `"A B"`, `"BARE"`, "path is empty", `"../up"`, "$SKILL_FOLDER_MY_OUT", "negative"} {
		assert.ErrorContains(t, err, want)
	}
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestAJobIsCompletedWithoutChangingTheCallers(t *testing.T) {
	t.Parallel()
	given := Job{Command: []string{"true"}, Readable: []string{"data"}, Writable: map[string]string{"out": "out"}, Limits: Limits{Processes: 3}}
	job, err := given.normalized()
	require.NoError(t, err)
	assert.Equal(t, Limits{30 * time.Second, 512 << 20, 4 << 20, 64 << 20, 3, 1}, job.Limits)
	assert.True(t, filepath.IsAbs(job.Readable[0]) && filepath.IsAbs(job.Writable["out"]))
	assert.Equal(t, []string{"data", "out"}, []string{given.Readable[0], given.Writable["out"]})
}
