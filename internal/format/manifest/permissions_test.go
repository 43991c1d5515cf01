package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/format/manifest"
)

func TestCheckPermissions(t *testing.T) {
	t.Parallel()
	asked := []string{"network:finance", "files.read", "files.readwrite", "files.*", "network"}
	assert.Equal(t, []string{"/skill/permissions/2", "/skill/permissions/3", "/skill/permissions/4"},
		places(manifest.CheckPermissions(asked, []string{"network:*", "files.read"})))
	assert.Empty(t, manifest.CheckPermissions(asked, []string{"*"}))
	assert.Len(t, manifest.CheckPermissions(asked, nil), len(asked))
}

func TestCheckAllowlist(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"/allow/2", "/allow/3", "/allow/4"},
		places(manifest.CheckAllowlist([]string{"*", "network:*", "", "*.read", "a,b"})))
}
