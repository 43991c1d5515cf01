package mcp

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Property tests run the same cases each time, unless -rapid.seed=0 is given.
var _ = flag.Set("rapid.seed", "1")

func TestAURILeadsBackToItsFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := packageURI{
			namespace: rapid.StringMatching(`[a-z_-]+(\.[a-z0-9]+)?`).Draw(t, "namespace"),
			version:   rapid.SampledFrom([]string{"", "1.0.0", "2.1.0-rc.1+build.5"}).Draw(t, "version"),
			name:      rapid.StringMatching(`[a-z0-9]+(-[a-z0-9]+)?`).Draw(t, "name"),
		}
		path := rapid.StringMatching(`([a汇 %+?#.]{1,6}/){0,2}[^/]{1,8}`).Draw(t, "path")

		uri := at.uri(path)
		require.Regexp(t, `^skill://[A-Za-z0-9%._~/-]+$`, uri)
		parsed, parsedPath, ok := parseURI(uri)
		require.True(t, ok)
		require.Equal(t, at, parsed)
		require.Equal(t, path, parsedPath)
	})
}
