// Package markdown turns a publisher's Markdown into HTML that is safe in a page.
//
// Raw HTML is shown as text, comments included: an agent reads it all, so a
// person should see it all. An image becomes a link, so that a page loads
// nothing. Headings sit below the page's own, and their ids begin with "doc-".
// A text that would cost too much to render is shown as it was written.
package markdown

import (
	"bytes"
	"html/template"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const idPrefix = "doc-"

var converter = sync.OnceValue(func() goldmark.Markdown {
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(
		goldmark.WithExtensions(extension.Strikethrough, extension.CJK, tables),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawAsText{}, 0))))
})

// policy sanitises the output as a second line of defence. The renderer should produce nothing that it forbids.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "hr", "h2", "h3", "h4", "h5", "h6", "em", "strong", "del", "code", "pre", "blockquote")
	p.AllowElements("ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td")
	p.AllowAttrs("id").Matching(regexp.MustCompile("^"+idPrefix)).OnElements("h2", "h3", "h4", "h5", "h6")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("align").Matching(bluemonday.CellAlign).OnElements("th", "td")
	p.AllowAttrs("href").OnElements("a")
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowRelativeURLs(true)
	p.RequireNoFollowOnFullyQualifiedLinks(true)
	return p
})

// Render converts Markdown to HTML. locate returns the URL for a relative link's path,
// or "" to show the link as plain text. It may be nil.
func Render(source string, locate func(path string) string) template.HTML {
	var out bytes.Buffer
	if withinLimits(source) {
		data := []byte(source)
		document := converter().Parser().Parse(text.NewReader(data))
		if adapt(document, data, locate) && converter().Renderer().Render(&out, data, document) == nil {
			return template.HTML(policy().SanitizeBytes(out.Bytes())) //nolint:gosec // it has just been sanitised
		}
	}
	return template.HTML("<pre>" + template.HTMLEscapeString(source) + "</pre>") //nolint:gosec // it is escaped
}

// adapt rewrites headings, links and images for the page. It returns false if the links
// exceed maxLinkBytes, which happens when many refer to one long definition.
func adapt(document ast.Node, source []byte, locate func(string) string) bool {
	var images []*ast.Image
	bytesLeft := maxLinkBytes
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		if !entering || bytesLeft < 0 {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			node.Level = min(node.Level+1, 6)
			node.SetAttributeString("id", []byte(idPrefix+slug(string(node.Lines().Value(source)))))
		case *ast.Link:
			bytesLeft -= len(node.Destination)
			node.Destination, node.Title = destination(node.Destination, locate), nil
		case *ast.Image:
			bytesLeft -= len(node.Destination)
			images = append(images, node)
		}
		return ast.WalkContinue, nil
	})
	if bytesLeft < 0 {
		return false
	}
	for _, image := range images {
		link := ast.NewLink()
		if image.Parent().Kind() != ast.KindLink { // a badge keeps the link around it
			link.Destination = destination(image.Destination, locate)
		}
		link.AppendChild(link, ast.NewString([]byte("Image: ")))
		for image.HasChildren() {
			link.AppendChild(link, image.FirstChild())
		}
		image.Parent().ReplaceChild(image.Parent(), image, link)
	}
	return true
}

// destination is empty for a link that leads nowhere, which the policy then turns into plain text.
func destination(written []byte, locate func(string) string) []byte {
	target, err := url.Parse(string(written))
	switch {
	case err != nil:
		return nil
	case target.IsAbs():
		return written
	}
	var fragment string
	if target.Fragment != "" {
		fragment = "#" + idPrefix + slug(target.Fragment)
	}
	if target.Host == "" && target.Path == "" {
		return []byte(fragment)
	}
	if target.Host == "" && locate != nil {
		if found := locate(target.Path); found != "" {
			return []byte(found + fragment)
		}
	}
	return nil
}

// slug names a heading as GitHub does, which is what authors link to.
func slug(heading string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == ' ':
			return '-'
		case c == '-' || c == '_' || unicode.IsLetter(c) || unicode.IsNumber(c):
			return unicode.ToLower(c)
		}
		return -1
	}, strings.TrimSpace(heading))
}

type rawAsText struct{}

func (rawAsText) RegisterFuncs(to renderer.NodeRendererFuncRegisterer) {
	to.Register(ast.KindRawHTML, writeRaw)
	to.Register(ast.KindHTMLBlock, writeRaw)
}

func writeRaw(w util.BufWriter, source []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch node := node.(type) {
	case *ast.RawHTML:
		_, err = w.Write(util.EscapeHTML(node.Segments.Value(source)))
	case *ast.HTMLBlock:
		block := node.Lines().Value(source)
		if node.HasClosure() {
			block = append(block, node.ClosureLine.Value(source)...)
		}
		_, err = w.WriteString("<pre>" + string(util.EscapeHTML(block)) + "</pre>")
	}
	return ast.WalkSkipChildren, err
}
