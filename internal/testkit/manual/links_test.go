package manual

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var repository = os.DirFS("../../..")

func TestEveryLinkResolves(t *testing.T) {
	t.Parallel()
	for _, name := range append(docPages(t), "README.md") {
		assert.Empty(t, brokenLinks(t, repository, name), name)
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	t.Parallel()
	assert.Subset(t, readPage(t, repository, "README.md").links, docPages(t))
}

func TestBrokenLinksAreFound(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{
		"a/one.md": {Data: []byte("# One\n[ok](#one) [ok](../two.md#an-agents-skillmd) [ok](https://example.com/x) `[code](x.md)`\n" +
			"[no file](two.md) [no heading](../two.md#one) ![no image](x.png)")},
		"two.md": {Data: []byte("## An agent's `SKILL.md`\n```sh\n# One\n```\n")},
	}
	assert.Equal(t, []string{"two.md", "../two.md#one", "x.png"}, brokenLinks(t, files, "a/one.md"))
}

func docPages(t *testing.T) []string {
	t.Helper()
	top, err := fs.Glob(repository, "docs/*.md")
	require.NoError(t, err)
	grouped, err := fs.Glob(repository, "docs/*/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, grouped)
	return append(top, grouped...)
}

// brokenLinks returns a page's relative links whose file or heading is missing.
func brokenLinks(t *testing.T, files fs.FS, name string) []string {
	t.Helper()
	var broken []string
	for _, link := range readPage(t, files, name).links {
		target, err := url.Parse(link)
		require.NoError(t, err, name)
		if target.IsAbs() {
			continue
		}
		file := name
		if target.Path != "" {
			file = path.Join(path.Dir(name), target.Path)
		}
		if _, err := fs.Stat(files, file); err != nil {
			broken = append(broken, link)
		} else if target.Fragment != "" && !slices.Contains(readPage(t, files, file).anchors, target.Fragment) {
			broken = append(broken, link)
		}
	}
	return broken
}

type page struct{ links, anchors []string }

func readPage(t *testing.T, files fs.FS, name string) page {
	t.Helper()
	source, err := fs.ReadFile(files, name)
	require.NoError(t, err)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	var p page
	require.NoError(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.anchors = append(p.anchors, anchor(string(node.Lines().Value(source))))
		}
		return ast.WalkContinue, nil
	}))
	return p
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// anchor spells a heading's anchor as GitHub does.
func anchor(heading string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}
