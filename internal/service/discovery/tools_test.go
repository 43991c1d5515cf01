package discovery_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestInstructionsAreNoTool(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("weather/get_forecast"))
	h.PublishFiles("weather", map[string]string{"SKILL.md": hubtest.SkillMD("read-forecast", "Explains a forecast.", "Read it aloud.")})

	found := discover(h.Caller, "q=forecast&format=anthropic")
	require.Len(t, found.Results, 2)
	require.Len(t, found.Tools, 1)
	assert.Equal(t, "weather__get_forecast", found.Tools[0]["name"])
	for _, hit := range found.Results {
		assert.Equal(t, hit.Kind == api.KindInstructions, hit.ToolName == "", hit.Name)
	}
}
