package hubproc

import (
	"slices"
	"testing"
)

// StartBridge returns a "skillshub bridge" that is ready, and whose URL ends in /mcp. The flags end with the server's command.
func StartBridge(t testing.TB, options Options) *Hub {
	t.Helper()
	options.Flags = slices.Concat([]string{"--listen", "127.0.0.1:0"}, options.Flags)
	return start(t, "bridge", options)
}
