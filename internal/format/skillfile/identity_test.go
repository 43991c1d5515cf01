package skillfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/domain/skill"
	"skillshub/internal/format/skillfile"
)

func TestNames(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ folder, written, want, warning string }{
		{"get-rate", "get_rate", "get_rate", ""},
		{"", "rate", "rate", ""},
		{"", "2048", "2048", ""},
		{"", "Café Rates", "cafe-rates", "name_mended"},
		{"Get Rate", "Get Rate", "get-rate", "name_mended"},
		{"rate-community", "rate", "rate", "name_unlike_folder"},
		{"rate", "汇率 v2", "rate", "name_unlike_folder"},
		{"汇率", "rate", "rate", ""},
		{"rate (1)", "rate", "rate", "name_unlike_folder"},
		{"rate", "", "rate", "missing_name"},
	} {
		s, err := skillfile.Read(pack(t, c.folder, page("name: "+c.written+"\ndescription: "+about+"\n")), inMoney)
		require.NoError(t, err, c)
		m, err := s.Manifest("1.0.0")
		require.NoError(t, err)
		assert.Equal(t, skill.ID{Namespace: "money", Name: c.want}, s.ID, c)
		assert.Equal(t, c.warning, strings.TrimPrefix(strings.Join(placed(m.Warnings), ","), "SKILL.md:2 "), c)
	}
	for written, want := range map[string]string{"": "missing_name", "汇率": "invalid_name", strings.Repeat("a", 65): "invalid_name"} {
		_, err := skillfile.Read(pack(t, "", page("name: "+written+"\n")), inMoney)
		assert.Equal(t, []string{"SKILL.md:2 " + want}, placed(faults(t, err)))
	}
}

func TestVersions(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ lines, want, warning string }{
		{"", "", ""},
		{"version: 1.10", "1.10.0", "SKILL.md:4 version_completed"},
		{"version: 2", "2.0.0", "SKILL.md:4 version_completed"},
		{"version: v1.2-beta.1", "1.2.0-beta.1", "SKILL.md:4 version_completed"},
		{"version: 2026.01.05", "2026.1.5", "SKILL.md:4 version_completed"},
		{"metadata:\n  version: '1.0'", "1.0.0", "SKILL.md:5 version_completed"},
		{"version: 2026-01-05", "", "SKILL.md:4 version_ignored"},
		{"version: latest", "", "SKILL.md:4 version_ignored"},
		{"version: 1.0.0\nmetadata:\n  version: 2.0.0", "1.0.0", "SKILL.md:6 version_ignored"},
	} {
		s, m := accept(t, page(minimal+c.lines+"\n"))
		assert.Equal(t, c.want, s.Version, c)
		assert.Contains(t, strings.Join(placed(m.Warnings), ","), c.warning, c)
	}
}

func TestOptionsOverrideTheFile(t *testing.T) {
	t.Parallel()
	b := pack(t, "rate", page(minimal+"version: 1.0.0\n"))
	s, err := skillfile.Read(b, skillfile.Options{Namespace: "a", Name: "other", Version: "2.1"})
	require.NoError(t, err)
	assert.Equal(t, "a/other 2.1.0", s.ID.String()+" "+s.Version)

	_, err = skillfile.Read(b, skillfile.Options{Name: "No Good", Version: "next"})
	assert.Equal(t, []string{"/namespace required", "/name invalid_name", "/version invalid_version"}, placed(faults(t, err)))
}

func TestExportNamesAreLegalAndDistinct(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "get-exchange-rate", skillfile.ExportName("get_exchange_rate"))
	standIn := skillfile.ExportName("_rate")
	assert.NotEqual(t, standIn, skillfile.ExportName(standIn))

	names := rapid.StringMatching(`(a{60})?[a1_-]{1,4}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := names.Draw(t, "a"), names.Draw(t, "b")
		exported := skillfile.ExportName(a)
		assert.Regexp(t, `^[a-z0-9]+(-[a-z0-9]+)*$`, exported)
		assert.LessOrEqual(t, len(exported), 64)
		assert.Equal(t, skill.Fold(a) == skill.Fold(b), exported == skillfile.ExportName(b))
	})
}
