package hubproc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// BinaryVariable names a ready-made program to test in place of this checkout's.
const BinaryVariable = "SKILLSHUB_TEST_BINARY"

// Binary returns the path of the real program. Unless BinaryVariable gives one,
// the first call builds it in bin/, which is quick if nothing changed.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	require.NoError(t, err)
	return path
}

var build = sync.OnceValues(func() (string, error) {
	if given := os.Getenv(BinaryVariable); given != "" {
		return filepath.Abs(given)
	}
	const built = "bin/test/skillshub"
	ctx := context.Background()
	module, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the checkout: %w", err)
	}
	// With the flags of "make build", it would share no compiled package with the tests.
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", built, "./cmd/skillshub")
	cmd.Dir = filepath.Dir(strings.TrimSpace(string(module)))
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the program: %w\n%s", err, output)
	}
	return filepath.Join(cmd.Dir, built), nil
})
