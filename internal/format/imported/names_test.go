package imported_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/domain/skill"
	"skillshub/internal/format/imported"
)

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"getPetById": "get_pet_by_id", "HTTPServer": "http_server", "listIDs": "list_ids", "listCoreV1Pod": "list_core_v1_pod",
		"repos/get-content": "repos_get_content", "GET /pets/{id}": "get_pets_id", "查询": "",
	} {
		assert.Equal(t, want, imported.SnakeCase(name))
	}
}

func TestNamesAreValidAndDistinctInAnyOrder(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"get", "Pet", "pet", "_", "-", "1", "查", strings.Repeat("long", 16)}), 1, 3)
	tool := rapid.Map(pieces, func(parts []string) string { return strings.Join(parts, "") })
	taken := func(name string) bool { return name == "pet" }
	rapid.Check(t, func(t *rapid.T) {
		tools := rapid.SliceOfDistinct(tool, rapid.ID).Draw(t, "tools")
		names := imported.Names(tools, taken)
		assert.Equal(t, names, imported.Names(rapid.Permutation(tools).Draw(t, "order"), taken))
		given := map[string]bool{}
		for _, tool := range tools {
			name := names[tool]
			require.NoError(t, skill.CheckName(name))
			assert.False(t, given[name] || taken(name), name)
			given[name] = true
		}
	})
}

func TestAToolThatIsSpelledAsASkillKeepsItsName(t *testing.T) {
	names := imported.Names([]string{"getPet", "get_pet"}, func(string) bool { return false })
	assert.Equal(t, "get_pet", names["get_pet"])
	assert.Regexp(t, `^get_pet_[0-9a-f]{6}$`, names["getPet"])
}
