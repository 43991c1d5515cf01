package compat

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

var record = flag.String("record", "", "write surface.txt in this folder")

func TestMain(m *testing.M) { pgtest.Main(m) }

// A surface is a list of facts, one a line, so that additions are free and each loss has a name.
func TestAllThatWasReleasedIsStillOffered(t *testing.T) {
	h, source := hubtest.Start(t), goSource(t)
	offered := slices.Concat(
		commandLine(t), routes(h), series(t, h), mcpTools(t, h), manifestFields(t), faultCodes(source), jobKinds(source), frozenFiles(t))
	slices.Sort(offered)
	offered = slices.Compact(offered)
	if *record != "" {
		require.NoError(t, os.WriteFile(filepath.Join(*record, "surface.txt"), []byte(strings.Join(offered, "\n")+"\n"), 0o644))
	}

	baselines, err := filepath.Glob("testdata/*/surface.txt")
	require.NoError(t, err)
	require.NotEmpty(t, baselines)
	for _, baseline := range baselines {
		released, err := os.ReadFile(baseline)
		require.NoError(t, err)
		for fact := range strings.SplitSeq(strings.TrimSpace(string(released)), "\n") {
			_, found := slices.BinarySearch(offered, fact)
			if code, isCode := strings.CutPrefix(fact, "code "); isCode {
				// It may have moved into a constant or a table, where faultCodes does not look.
				found = strings.Contains(source, `"`+code+`"`)
			}
			assert.True(t, found, "gone or changed since %s: %s", filepath.Base(filepath.Dir(baseline)), fact)
		}
	}
}
