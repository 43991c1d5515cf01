package console

import (
	"bytes"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/format/markdown"
)

// A larger file is listed, but not shown or compared.
const maxShownFile, maxShownLines = 256 << 10, 10_000

var frontmatter = regexp.MustCompile(`(?s)\A\x{FEFF}?---\r?\n.*?\n---\r?\n`)

// FileURL is the page of one of the version's files.
func (h skillHead) FileURL(name string) string {
	return h.VersionURL() + (&url.URL{Path: "/files/" + name}).EscapedPath()
}

func (h skillHead) file(name string) *api.File {
	// A version lists its files in byte order.
	at, found := slices.BinarySearchFunc(h.Shown.Files, name, func(file api.File, name string) int {
		return strings.Compare(file.Path, name)
	})
	if !found {
		return nil
	}
	return &h.Shown.Files[at]
}

// linkResolver resolves the links of a document in one of the package's folders.
func (h skillHead) linkResolver(folder string) func(string) string {
	return func(link string) string {
		for _, name := range []string{path.Join(folder, link), path.Join(".", link)} {
			if h.file(name) != nil {
				return h.FileURL(name)
			}
		}
		return ""
	}
}

// readText returns a file's text, or else why it is not shown.
func (c *console) readText(v *visit, file api.File) (text, whyNot string, err error) {
	if file.Size > maxShownFile {
		return "", "This file is too large to show.", nil
	}
	content, err := c.Downloads.Read(v.Context(), file)
	switch {
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return "", "This file is not UTF-8 text.", err
	case bytes.Count(content, []byte("\n")) > maxShownLines:
		return "", "This file has too many lines to show.", err
	}
	return string(content), "", err
}

type fileData struct {
	skillHead
	File   api.File
	WhyNot string
	// A Markdown file has Docs, unless its source was asked for. Any other has Lines.
	Markdown    bool
	Frontmatter string
	Docs        template.HTML
	Lines       []numberedLine
}

type numberedLine struct {
	Number int
	Text   string
}

func (c *console) filePage(v *visit) (view, error) {
	head, err := c.openSkill(v, v.param("version"))
	if err != nil {
		return view{}, err
	}
	if head.Shown == nil {
		return absentSkill(head), nil
	}
	file := head.file(v.param("*"))
	if file == nil {
		return view{}, api.Problemf(api.CodeNotFound, "%s@%s has no file %.200q: the version's page lists its files",
			head.ID, head.Shown.Version, v.param("*"))
	}
	if v.Form.Has("download") {
		content, err := c.Downloads.Read(v.Context(), *file)
		return view{download: path.Base(file.Path), content: content}, err
	}
	text, whyNot, err := c.readText(v, *file)
	data := fileData{skillHead: head, File: *file, WhyNot: whyNot, Markdown: strings.EqualFold(path.Ext(file.Path), ".md")}
	if data.Markdown && !v.Form.Has("source") {
		data.Frontmatter = frontmatter.FindString(text)
		data.Docs = markdown.Render(text[len(data.Frontmatter):], head.linkResolver(path.Dir(file.Path)))
	} else {
		for line := range strings.Lines(text) {
			data.Lines = append(data.Lines, numberedLine{len(data.Lines) + 1, strings.TrimRight(line, "\r\n")})
		}
	}
	return view{template: "skill-file", Title: file.Path + " in " + head.ID.String(), Data: data}, err
}

// Size formats a number of bytes.
func (skillHead) Size(size int64) string {
	switch {
	case size >= 1<<20:
		return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20))
	case size >= 1<<10:
		return fmt.Sprintf("%.1f KiB", float64(size)/(1<<10))
	}
	return fmt.Sprintf("%d B", size)
}
