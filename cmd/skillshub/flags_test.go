package main

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSearchesAreLoggedOnlyOnRequestOrInTheDemo(t *testing.T) {
	for flags, want := range map[string]bool{"": false, "--log-searches": true, "--demo": true, "--demo --log-searches=false": false} {
		var command serveCommand
		parser, err := kong.New(&command, kong.Vars{"data_dir": t.TempDir()})
		require.NoError(t, err)
		_, err = parser.Parse(strings.Fields(flags))
		require.NoError(t, err)
		assert.Equal(t, want, command.config(netip.AddrPort{}, nil).Learning.LogSearches, flags)
	}
}
