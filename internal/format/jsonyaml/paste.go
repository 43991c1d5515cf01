package jsonyaml

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"skillshub/api"
)

var (
	fenceLine = regexp.MustCompile("(?m)^(```|~~~)")
	// structuralSpace ends at an odd space in a line's indentation or beside its key's colon.
	structuralSpace = regexp.MustCompile(`^[ -]*(?:(?:"[^"]*"|'[^']*'|[^\pZ:]+) *(?:: *)?)?([^\P{Zs} ])`)
	oddIndent       = regexp.MustCompile(`(?m)^ *([^\P{Zs} ])`)
	colonNext       = regexp.MustCompile(`^\p{Zs}*:`)
)

// isOddSpace reports whether r looks like a space, but is text to a parser.
func isOddSpace(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) }

// pasteFault reports a code fence, a comment or a non-ASCII space at offset.
// These come with text that was copied from a web page or a chat.
func pasteFault(text []byte, offset int, pointer string) (fault api.Fault, found bool) {
	var code, message string
	first, _ := utf8.DecodeRune(text[offset:])
	switch opening := string(text[offset:min(offset+3, len(text))]); {
	case opening == "```" || opening == "~~~":
		code, message = "markdown_fence", opening+" is a Markdown code fence: keep only what is between the fences"
	case strings.HasPrefix(opening, "//") || strings.HasPrefix(opening, "/*"):
		code, message = "comment", opening[:2]+" starts a comment, which JSON does not allow: "+
			"remove it, or write YAML, whose comments start with #"
	case isOddSpace(first):
		name := "a special space"
		if first == '\u00a0' || first == '\u2007' || first == '\u202f' {
			name = "a no-break space"
		}
		code, message = "odd_space", fmt.Sprintf("%s (%U) only looks like a space: replace it with an ordinary one", name, first)
	default:
		return fault, false
	}
	return faultAt(text, offset, pointer, code, message), true
}

// oddSpaceFaults finds non-ASCII spaces in YAML's indentation or around a colon.
// They often parse, as part of a key, so it locates keys and items in a copy that
// has ordinary spaces. Those inside a value are left alone.
func oddSpaceFaults(text []byte) (faults []api.Fault) {
	if !bytes.ContainsFunc(text, isOddSpace) {
		return nil
	}
	root, err := parseYAML(bytes.Map(func(r rune) rune {
		if isOddSpace(r) {
			return ' '
		}
		return r
	}, text))
	if err != nil {
		return nil
	}
	starts := map[int]yaml.Kind{}
	markStarts(root, starts)
	number, offset := 1, 0
	for line := range bytes.Lines(text) {
		if at := structuralOffset(line, starts[number]); at >= 0 && len(faults) < maxFaults {
			fault, _ := pasteFault(text, offset+at, "")
			faults = append(faults, fault)
		}
		number, offset = number+1, offset+len(line)
	}
	// Multi-line text is indented too. There, an odd space shows only as a parse error.
	if indent := oddIndent.FindSubmatchIndex(text); len(faults) == 0 && indent != nil {
		if _, err := parseYAML(text); err != nil {
			fault, _ := pasteFault(text, indent[2], "")
			faults = append(faults, fault)
		}
	}
	return faults
}

// markStarts notes the lines on which a mapping's key or a list's item starts.
func markStarts(node *yaml.Node, starts map[int]yaml.Kind) {
	for i, child := range node.Content {
		if node.Style&yaml.FlowStyle == 0 && (node.Kind == yaml.SequenceNode || i%2 == 0) {
			starts[child.Line] = node.Kind
		}
		markStarts(child, starts)
	}
}

// structuralOffset returns where the line has an odd space ahead of its value, or -1.
func structuralOffset(line []byte, starts yaml.Kind) int {
	if starts == 0 {
		return -1
	}
	match := structuralSpace.FindSubmatchIndex(line)
	if match == nil {
		return -1
	}
	at := match[2]
	before := bytes.Trim(line[:at], " -")
	besideColon := bytes.HasSuffix(before, []byte(":")) || colonNext.Match(line[at:])
	if len(before) == 0 || starts == yaml.MappingNode && besideColon {
		return at
	}
	return -1
}
