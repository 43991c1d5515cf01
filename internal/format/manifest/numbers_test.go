package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/format/manifest"
)

func TestATimeoutWithAPointIsStoredAsAnInteger(t *testing.T) {
	t.Parallel()
	for _, data := range [][]byte{
		build(t, fields{"timeout_ms": raw("3000.0")}),
		build(t, fields{"timeout_ms": raw("3e3")}),
		[]byte("schema_version: 1.2\nskill: {namespace: a, name: b, version: 1.0.0, input_schema: {}, timeout_ms: 3000.0}"),
	} {
		parsed, err := manifest.Parse(data)
		require.NoError(t, err)
		stored, err := manifest.Load(parsed.JSON)
		require.NoError(t, err)
		assert.Equal(t, 3000, stored.TimeoutMS)
	}
	assert.Equal(t, []string{"/skill/timeout_ms"}, places(refusal(t, build(t, fields{"timeout_ms": 3000.5})).Errors))
}
