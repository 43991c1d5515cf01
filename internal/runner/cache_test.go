package runner

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/format/bundle"
)

// packageBytes is the footprint of what named returns.
const packageBytes = 3 * blockBytes

func named(digest string) *bundle.Bundle {
	return &bundle.Bundle{Files: []bundle.File{{Path: "lib/name", Data: []byte(digest)}}}
}

func assertHolds(t assert.TestingT, folder, digest string) {
	content, _ := os.ReadFile(filepath.Join(folder, "lib", "name"))
	assert.Equal(t, digest, string(content))
}

func TestTheCacheIsBoundedAndKeepsWhatIsHeld(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		c, err := openCache(parent, 3*packageBytes)
		require.NoError(t, err)
		defer c.close()
		held := map[string]func(){}
		for _, digest := range rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b c d e")), 0, 20).Draw(t, "digests") {
			if release := held[digest]; release != nil {
				assertHolds(t, c.byDigest[digest].folder, digest)
				release()
				delete(held, digest)
			} else if _, release, err := c.put(digest, named(digest)); len(held) == 3 {
				require.ErrorContains(t, err, "full of scripts in use")
			} else {
				require.NoError(t, err)
				held[digest] = release
			}
			onDisk, _ := filepath.Glob(filepath.Join(c.dir, "*", "lib"))
			require.LessOrEqual(t, len(onDisk), 3)
			require.EqualValues(t, len(onDisk)*packageBytes, c.size())
		}
	})
}

func TestTheCacheUnderConcurrentUse(t *testing.T) {
	t.Parallel()
	const callers = 8
	c, err := openCache(t.TempDir(), callers*packageBytes)
	require.NoError(t, err)
	var all sync.WaitGroup
	for range callers {
		all.Go(func() {
			for i := range 50 {
				digest := strconv.Itoa(i % 12)
				if folder, release, err := c.put(digest, named(digest)); assert.NoError(t, err) {
					assertHolds(t, folder, digest)
					release()
				}
			}
		})
	}
	all.Wait()
	assert.EqualValues(t, len(c.byDigest)*packageBytes, c.size())
	require.NoError(t, c.close())
	assert.NoDirExists(t, c.dir)
}

func TestOnlyADeadRunnersCacheIsRemoved(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	open := func() *cache {
		c, err := openCache(parent, 1)
		require.NoError(t, err)
		t.Cleanup(func() { _ = c.close() })
		return c
	}
	alive, dead := open(), open()
	require.NoError(t, dead.lock.Unlock())
	open()
	assert.DirExists(t, alive.dir)
	assert.NoDirExists(t, dead.dir)
}
