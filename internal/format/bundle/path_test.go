package bundle

import (
	"archive/tar"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestBadEntriesAreRefusedByName(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat("d/", maxDepth) + "f"
	for _, c := range []struct {
		code, file string
		entries    []string
	}{
		{"escaping_path", "../x", []string{"../x"}},
		{"escaping_path", "a/../../x/", []string{"a/../../x/"}},
		{"escaping_path", ".git/../x", []string{".git/../x"}},
		{"escaping_path", "a/.. /x", []string{"a/.. /x"}},
		{"absolute_path", "/tmp/x", []string{"/tmp/x"}},
		{"absolute_path", "C:/x", []string{"C:/x"}},
		{"absolute_path", "C:x", []string{"./C:x"}},
		{"link", "x", []string{"x@"}},
		{"special_file", "x", []string{"x|"}},
		{"invalid_name", ".", []string{"."}},
		{"invalid_name", `a\nb`, []string{"a\nb"}},
		{"invalid_name", `\x1b[2J`, []string{"\x1b[2J"}},
		{"invalid_name", `a\u202etxt.sh`, []string{"a\u202etxt.sh"}},
		{"invalid_name", `a?`, []string{"a\xff"}},
		{"duplicate_path", "x", []string{"x", "./x"}},
		{"path_collision", "skill.md", []string{"skill.md"}},
		{"path_collision", "docs/b", []string{"Docs/a", "docs/b"}},
		{"path_collision", "x/y", []string{"x", "x/y"}},
		{"path_collision", "x", []string{"x", "X/y"}},
		{"path_collision", "caf\u00e9", []string{"caf\u00e9", "cafe\u0301"}},
		{"path_collision", "\u00c9/x", []string{"\u00c9/x", "e\u0301"}},
		{"path_collision", "\u212a", []string{"k", "\u212a"}},
		{"path_collision", "a\u200db", []string{"ab", "a\u200db"}},
		{"long_path", deep, []string{deep}},
		{"long_path", strings.Repeat("汉", 86), []string{strings.Repeat("汉", 86)}},
		{"long_path", strings.Repeat("n", 200) + "…", []string{strings.Repeat(strings.Repeat("n", 200)+"/", 3) + "f"}},
		{"long_path", strings.Repeat("n", 200) + "…", []string{strings.Repeat("n", 60000)}},
	} {
		entries := named(append(c.entries, "SKILL.md")...)
		for _, archive := range [][]byte{zipOf(t, entries), tarOf(t, entries)} {
			faults := refused(t, archive, api.CodeInvalidPackage).Errors
			require.Len(t, faults, 1, c.file)
			assert.Equal(t, []string{c.code, c.file}, []string{faults[0].Code, faults[0].File})
			assert.Contains(t, faults[0].Message, c.file)
		}
	}
}

func TestBadEntriesOfOneFormat(t *testing.T) {
	t.Parallel()
	withHeader := func(kind byte) []byte {
		return gzipped(t, plainTar(t, nil, tar.Header{Name: "x", Typeflag: kind, Linkname: "y"}))
	}
	for _, c := range []struct {
		code    string
		archive []byte
	}{
		{"escaping_path", zipOf(t, named(`..\x`))},
		{"absolute_path", zipOf(t, named(`\\server\x`))},
		{"invalid_name", zipOf(t, named("a\x00b"))},
		{"invalid_name", tarOf(t, named(`..\x`))},
		{"link", withHeader(tar.TypeLink)},
		{"special_file", withHeader(tar.TypeChar)},
		{"special_file", withHeader(tar.TypeBlock)},
		{"empty", zipOf(t, nil)},
		{"empty", tarOf(t, named("a/", "a/.DS_Store"))},
	} {
		assert.Equal(t, c.code, refused(t, c.archive, api.CodeInvalidPackage).Errors[0].Code)
	}
}

func TestAWrapperTakesNothingFromThePathLimits(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat(strings.Repeat("d", 15)+"/", maxDepth-1) + strings.Repeat("f", 16)
	require.Len(t, longest, maxPath)
	b, err := New(strings.Repeat("w", maxPart), []File{{Path: longest}})
	require.NoError(t, err)
	again, err := Unpack(b.Pack())
	require.NoError(t, err)
	assert.Equal(t, b, again)
}

func TestFaultsAreGatheredUpToALimit(t *testing.T) {
	t.Parallel()
	entries := named("../a", "b@", "c", "C")
	assert.Len(t, refused(t, zipOf(t, entries), api.CodeInvalidPackage).Errors, 3)
	for i := range 2 * maxFaults {
		entries = append(entries, named(fmt.Sprint(i, "@"))...)
	}
	assert.Len(t, refused(t, tarOf(t, entries), api.CodeInvalidPackage).Errors, maxFaults)
}
