package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATypedSecretArrivesWholeOrIsRefused(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("k", maxTypedLine-1)
	for keys, want := range map[string]string{longest + "\r": longest, "sesame\n": "sesame", "密码x\x7f\r": "密码"} {
		line, err := readTypedLine(strings.NewReader(keys))
		require.NoError(t, err)
		assert.Equal(t, want, string(line))
	}
	_, err := readTypedLine(strings.NewReader(longest + "and more\r"))
	require.ErrorContains(t, err, "pipe the secret in")
	_, err = readTypedLine(strings.NewReader("sesa\x03me\r"))
	assert.Equal(t, errDeclined, err, "Ctrl-C")
}
