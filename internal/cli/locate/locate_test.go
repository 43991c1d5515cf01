package locate

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func linkTo(target string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink | 0o777, Data: []byte(target)}
}

func text(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content), Mode: 0o644} }

func folderOf(t *testing.T, files fstest.MapFS) string {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, files))
	return root
}

// describe gives each find as its label below the target, and then its folder and files or its error.
func describe(t *testing.T, target string) (lines []string) {
	t.Helper()
	var finder Finder
	defer finder.Close()
	for _, found := range finder.Find(t.Context(), target) {
		line := strings.TrimPrefix(found.Label, target)
		if found.Open == nil {
			lines = append(lines, line+" manifest")
			continue
		}
		files, err := found.Open()
		if err != nil {
			lines = append(lines, line+" "+err.Error())
			continue
		}
		line += " " + files.Folder + ":"
		for _, file := range files.Files {
			line += " " + file.Path
		}
		lines = append(lines, line)
	}
	return lines
}

func TestAFolderAndItsArchivesHoldTheSameSkills(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{
		"repo/AGENTS.md":               linkTo("README.md"),
		"repo/README.md":               text("x"),
		"repo/alias":                   linkTo("pdf"),
		"repo/bad/SKILL.md":            text("x"),
		"repo/bad/loop":                linkTo(".."),
		"repo/node_modules/x/SKILL.md": text("x"),
		"repo/pdf/SKILL.md":            text("x"),
		"repo/pdf/forms/skill.md":      text("x"),
	}
	var zipped, tarred bytes.Buffer
	zipper, packer := zip.NewWriter(&zipped), gzip.NewWriter(&tarred)
	for name, file := range files {
		header := &zip.FileHeader{Name: name}
		header.SetMode(file.Mode)
		entry, err := zipper.CreateHeader(header)
		require.NoError(t, err)
		_, err = entry.Write(file.Data)
		require.NoError(t, err)
	}
	require.NoError(t, zipper.Close())
	tarrer := tar.NewWriter(packer)
	require.NoError(t, tarrer.AddFS(files))
	require.NoError(t, tarrer.Close())
	require.NoError(t, packer.Close())
	files["all.zip"], files["all.tgz"] = text(zipped.String()), text(tarred.String())

	root := folderOf(t, files)
	for _, target := range []string{"repo", "all.zip", "all.tgz"} {
		found := describe(t, filepath.Join(root, target))
		require.Len(t, found, 3, "%s: %q", target, found)
		assert.Regexp(t, `^/bad INVALID_PACKAGE: .*is a link`, found[0])
		assert.Equal(t, []string{"/pdf pdf: SKILL.md forms/skill.md", "/pdf/forms forms: skill.md"}, found[1:])
	}
	assert.Len(t, describe(t, filepath.Join(root, "repo/pdf/SKILL.md")), 1)
}

func TestLinksAreFollowedOnceAndOnlyInside(t *testing.T) {
	t.Parallel()
	found := describe(t, folderOf(t, fstest.MapFS{
		"outside/SKILL.md":               text("x"),
		"repo/node_modules/pdf/SKILL.md": text("x"),
		"repo/a":                         linkTo("node_modules/pdf"),
		"repo/b":                         linkTo("a"),
		"repo/broken":                    linkTo("gone"),
		"repo/out":                       linkTo("../outside"),
	})+"/repo")
	require.Len(t, found, 2)
	assert.Equal(t, "/a pdf: SKILL.md", found[0])
	assert.Contains(t, found[1], "/out links to a skill outside")
}

func TestManifestsStayManifests(t *testing.T) {
	t.Parallel()
	root := folderOf(t, fstest.MapFS{"a/skill.yaml": text("skill: {name: x}"), "b/manifest.yaml": text("x"), "c/README.md": text("x")})
	assert.Equal(t, []string{" manifest"}, describe(t, root+"/a/skill.yaml"))
	assert.Equal(t, []string{"/skill.yaml manifest"}, describe(t, root+"/a"))
	assert.Equal(t, []string{"/manifest.yaml manifest"}, describe(t, root+"/b"))
	assert.Contains(t, describe(t, root+"/c")[0], "holds no skill")
}

func TestNothingReachesGitAsAnOption(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"--upload-pack=x", "-u@host:path", "ext::x", "a@ext::x"} {
		assert.NotRegexp(t, gitURL, target)
	}
	assert.Contains(t, describe(t, "file:///nowhere#--force")[0], "is not a branch")
	assert.Equal(t, "https://git.example/a.git#v1", redact("https://me:p@ss@git.example/a.git#v1"))
}

func TestAPlainTarIsNotTakenForAManifest(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	require.NoError(t, writer.AddFS(fstest.MapFS{"SKILL.md": text("Hello")}))
	require.NoError(t, writer.Close())
	root := folderOf(t, fstest.MapFS{"skill.tar": text(packed.String())})
	assert.Equal(t, []string{" is a tar that is not compressed: gzip it, or publish its folder"}, describe(t, filepath.Join(root, "skill.tar")))
}
