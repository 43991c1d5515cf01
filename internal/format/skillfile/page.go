package skillfile

import (
	"bytes"
	"regexp"
	"strings"

	"skillshub/internal/format/bundle"
)

var (
	// opening lets blank lines and comments, such as a licence, stand above the frontmatter.
	opening = regexp.MustCompile(`\A((?:[\s\p{Zs}\x{FEFF}]|<!--(?:[^-]|-[^-])*-->)*)-{3,}[\t\p{Zs}]*(?:\n|\z)`)
	closing = regexp.MustCompile(`(?m)^(?:-{3,}|\.\.\.)[\t\p{Zs}]*(?:\n|\z)`)
	// unfenced finds fields at the top of a file whose opening line is missing or damaged.
	unfenced = regexp.MustCompile(`\A((?:\s*\n)?(?:.*\n\s*){0,3}?)(?:name|description):\s`)
)

// page is a SKILL.md.
type page struct {
	*source
	data []byte
	body string
	// bodyLine is the number of the body's first line.
	bodyLine int
}

// readPage returns nil after a fault.
func readPage(file *bundle.File, n *notes) *page {
	text, ok := readText(file, n)
	if !ok {
		return nil
	}
	top := place{file.Path, 1}
	if file.Path != instructionsFile {
		n.warn(top, "file_name", "some clients look only for SKILL.md: rename %s to it", file.Path)
	}
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(file.Data, []byte(mark)) {
			n.warn(top, "byte_order_mark",
				"the file starts with a byte-order mark, which strict clients refuse: save it as UTF-8 without one")
		}
	}
	open := opening.FindStringSubmatch(head(text))
	if open == nil {
		if match := unfenced.FindStringSubmatch(head(text)); match != nil {
			n.refuse(place{file.Path, lineAfter(match[1])}, "unfenced_frontmatter",
				`this looks like frontmatter, but the file does not start with "---": `+
					`make that the first line, and put another below the fields`)
			return nil
		}
		n.warn(top, "no_frontmatter", `the file has no frontmatter: start it with a name and a description between two lines of "---"`)
		return &page{source: &source{file: file.Path}, data: file.Data, body: text, bodyLine: 1}
	}
	fence := place{file.Path, lineAfter(open[1])}
	if open[1] != "" {
		n.warn(fence, "late_frontmatter", `strict clients find frontmatter only at the very start: remove everything before "---"`)
	}
	rest := text[len(open[0]):]
	end := closing.FindStringIndex(head(rest))
	if end == nil {
		n.refuse(fence, "unclosed_frontmatter",
			`the frontmatter that starts here does not end within %d KiB: put a line of "---" below its last field`, maxYAML>>10)
		return nil
	}
	front := readSource(file.Path, strings.Repeat("\n", fence.line)+rest[:end[0]], n)
	if front == nil {
		return nil
	}
	return &page{source: front, data: file.Data, body: rest[end[1]:], bodyLine: lineAfter(text[:len(open[0])+end[1]])}
}

// head returns the part of a text that could be frontmatter, so that a huge body is never searched.
func head(text string) string { return firstRunes(text, 2*maxYAML) }

func lineAfter(text string) int { return strings.Count(text, "\n") + 1 }

// summary returns the first paragraph of prose in Markdown, or else its first heading.
func summary(markdown string) string {
	var heading, until string
	var paragraph []string
	for line := range strings.Lines(head(markdown)) {
		line = strings.TrimSpace(line)
		switch {
		case until != "":
			if strings.Contains(line, until) {
				until = ""
			}
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			until = line[:3]
		case strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->"):
			until = "-->"
		case strings.HasPrefix(line, "#"):
			if heading == "" {
				heading = strings.Trim(line, "# ")
			}
		case strings.HasPrefix(line, "==") && heading == "":
			heading, paragraph = strings.Join(paragraph, " "), nil
		case !decoration.MatchString(line):
			paragraph = append(paragraph, strings.TrimLeft(line, "> "))
			continue
		}
		if len(paragraph) > 0 {
			break
		}
	}
	if len(paragraph) == 0 {
		return strings.TrimSpace(heading)
	}
	return strings.TrimSpace(strings.Join(paragraph, " "))
}

// decoration matches a line that is not prose: a blank, a rule, a badge, a table row or HTML.
var decoration = regexp.MustCompile(`^([-=*_> ]*$|\[?!\[|[|<])`)
