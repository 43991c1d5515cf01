package openapi

import "testing"

// SetMaxWritten lowers the limit for one test, which would take seconds to reach the real one.
func SetMaxWritten(t *testing.T, limit int) {
	t.Helper()
	usual := maxWritten
	t.Cleanup(func() { maxWritten = usual })
	maxWritten = limit
}
