package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

func TestEndpoint(t *testing.T) {
	t.Parallel()
	for template, want := range map[string]string{
		"https://example.com":                    "https://example.com/v1/skills/a.b/c/invoke",
		"HTTP://[::1]:81/?v={version}":           "http://[::1]:81/v1/skills/a.b/c/invoke?v=1.2.3%2B5",
		"https://example.com/{name}/{version}/x": "https://example.com/c/1.2.3+5/x",
	} {
		got, err := manifest.Endpoint(template, skill.ID{Namespace: "a.b", Name: "c"}, "1.2.3+5")
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestCheckEndpointNamesTheFix(t *testing.T) {
	t.Parallel()
	for template, says := range map[string]string{
		"example.com:8080":              "http or https",
		"ftp://example.com":             "http or https",
		"https://":                      "no host",
		"https://me:secret@example.com": "credentials",
		"https://example.com/#":         "fragment",
		"https://example.com:${PORT}":   "${PORT}",
		"https://example.com:$PORT":     "port",
		"https://example.com:70000":     "65535",
		"https://example.com/a b":       "space",
	} {
		err := manifest.CheckEndpoint(template)
		require.ErrorContains(t, err, says, template)
		assert.NotContains(t, err.Error(), "secret")
	}
}
