package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/format/manifest"
)

func TestNearTwins(t *testing.T) {
	t.Parallel()
	assert.True(t, manifest.NearTwins("Builds the weekly sales report.", "builds the monthly sales report"))
	assert.True(t, manifest.NearTwins("生成每周销售报告", "生成每月销售报告。"))
	assert.False(t, manifest.NearTwins("Builds the weekly sales report.", "Gives the weekly weather forecast."))
	assert.False(t, manifest.NearTwins("生成每周销售报告", "查询每周天气预报"))
	assert.False(t, manifest.NearTwins("", ""))
}
