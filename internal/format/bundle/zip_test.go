package bundle

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample(t *testing.T) *Bundle {
	t.Helper()
	b, err := New("pdf", []File{
		{Path: "说明 书.md", Data: []byte("你好\r\n")},
		{Path: "scripts/run.sh", Data: []byte("#!/bin/sh\n"), Executable: true},
		{Path: "scripts.txt"},
		{Path: "SKILL.md", Data: []byte("# PDF\n")},
	})
	require.NoError(t, err)
	return b
}

// Lock files hold hashes of these bytes. If a new Go writes others, mend Zip, not the test.
func TestZipIsFrozen(t *testing.T) {
	t.Parallel()
	want := strings.Join([]string{
		// Local header: version, flags, method, time, date, CRC, sizes, lengths, name. Then the content.
		"504b0304 1400 0008 0000 0000 2100 ac2a93d8 02000000 02000000 0100 0000 61 6869",
		// Directory: the same after the maker's version, with the mode and the offset.
		"504b0102 1403 1400 0008 0000 0000 2100 ac2a93d8 02000000 02000000 0100 0000 0000 0000 0000 0000ed81 00000000 61",
		"504b0506 0000 0000 0100 0100 2f000000 21000000 0000",
	}, "")
	one := Bundle{Folder: "left out", Files: []File{{Path: "a", Data: []byte("hi"), Executable: true}}}
	assert.Equal(t, strings.ReplaceAll(want, " ", ""), hex.EncodeToString(one.Zip()))
	assert.Equal(t, "sha256:035d820f3563983d94661b03bde29276fcdfdc6a72237087baaafa21d70f8cf7", Digest(sample(t).Zip()))
}

func TestPackCompresses(t *testing.T) {
	t.Parallel()
	b := Bundle{Files: []File{{Path: "a", Data: make([]byte, 1<<16)}}}
	assert.Less(t, len(b.Pack()), 1<<10)
}
