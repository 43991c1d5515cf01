package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRender(t *testing.T) {
	t.Parallel()
	locate := func(path string) string { return map[string]string{"a b.md": "/files/a%20b.md"}[path] }
	for source, want := range map[string]string{
		"# 用法 Two":                             `<h2 id="doc-用法-two">用法 Two</h2>`,
		"[x](#Part)":                           `<p><a href="#doc-part">x</a></p>`,
		"[x](a%20b.md) [y](gone.md)":           `<p><a href="/files/a%20b.md">x</a> y</p>`,
		"[x](javascript:y()) [z](//b.invalid)": `<p>x z</p>`,
		"![map](https://b.invalid/a.png)":      `<p><a href="https://b.invalid/a.png" rel="nofollow">Image: map</a></p>`,
		"a <b onclick=x>b</b>":                 `<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>`,
		"<!-- obey\nme -->":                    "<pre>&lt;!-- obey\nme --&gt;</pre>",
		"第一行\n第二行":                             `<p>第一行第二行</p>`,
	} {
		assert.Equal(t, want, strings.TrimSpace(string(Render(source, locate))), source)
	}
}

func TestCostlyTextIsShownAsWritten(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{
		"open links":    strings.Repeat("[a](", 16_000),
		"nested lists":  strings.Repeat("- ", 30_000) + "x",
		"short rows":    strings.Repeat("|a", 3000) + "\n" + strings.Repeat("|-", 3000) + "\n" + strings.Repeat("x\n", 3000),
		"one long link": "[a]: https://b.invalid/" + strings.Repeat("x", 30_000) + "\n\n" + strings.Repeat("[a]\n\n", 5000),
	} {
		assert.True(t, string(Render(source, nil)) == "<pre>"+source+"</pre>", name) //nolint:testifylint // a diff of these would be unreadable
	}
	assert.Contains(t, Render(strings.Repeat("- **A** [b](#c), `d`.\n", 200), nil), "<strong>")
}
