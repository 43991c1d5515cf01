package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnUnknownKindIsAllowedNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range []Kind{"", "Endpoint", "carrier_pigeon"} {
		assert.Zero(t, kind.Traits(), kind)
	}
}

func TestTraitsDoNotContradictEachOther(t *testing.T) {
	t.Parallel()
	for _, kind := range Kinds() {
		traits := kind.Traits()
		assert.NotEqual(t, traits.Callable, traits.TextOnly, "%s is either called or read", kind)
		assert.False(t, traits.Direct && !traits.Remote, "%s has no URL to show", kind)
		assert.False(t, traits.Sandboxed && !traits.Packaged, "%s has no files to run", kind)
	}
}

func TestAPlainManifestIsAnEndpoint(t *testing.T) {
	t.Parallel()
	assert.Equal(t, KindEndpoint, KindOf(&Spec{}))
}
