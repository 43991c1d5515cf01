package clawhub

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

func TestFingerprintSortsAsJavaScriptAndSkipsWhatTheClientSkips(t *testing.T) {
	t.Parallel()
	sorted := []string{"_meta.json", "10.md", "2.md", "a b.md", "a_b.md", "a-b.md", "a.md", "a/b.md", "é.md", "README.md", "scripts/a.sh", "SKILL.md", "汇率.md"}
	want := fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(sorted, ":00\n")+":00")))
	paths := append([]string{".gitignore", "a/.hidden/b", "lib/node_modules/c.js"}, sorted...)
	rapid.Check(t, func(t *rapid.T) {
		var files []api.File
		for _, path := range rapid.Permutation(paths).Draw(t, "paths") {
			files = append(files, api.File{Path: path, SHA256: "00"})
		}
		require.Equal(t, want, fingerprint(files))
	})
}

func TestHomeIsTheNamespaceAboveAllOthers(t *testing.T) {
	t.Parallel()
	for patterns, want := range map[string]string{
		"": "", "*": "", "a *": "", "a b": "", "a.x a.y": "",
		"a": "a", "a.*": "a", "a.b a": "a", "a.b.* a.*": "a",
	} {
		assert.Equal(t, want, defaultNamespace(access.Patterns(strings.Fields(patterns))), patterns)
	}
}
