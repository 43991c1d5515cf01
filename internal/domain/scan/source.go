package scan

import (
	"bytes"
	"slices"

	"skillshub/api"
)

// maxLines is how many lines of a file one check reports at each severity.
const maxLines = 10

// A rule is a kind of finding. Its message is fixed, so it cannot leak a file's content.
type rule struct{ id, message string }

// A source is one decoding of a file, and what one check found in it.
type source struct {
	path     string
	text     []byte
	findings []api.Finding
	// The lines reported so far.
	severe, notices []span
}

// A span is text[start:end].
type span struct{ start, end int }

// report records a finding at a byte offset, unless this check has already
// reported that line at least as severely, or has reported maxLines lines.
func (s *source) report(r rule, severity api.Severity, offset int) {
	lines := &s.notices
	if severity == api.SeveritySevere {
		lines = &s.severe
	}
	covers := func(line span) bool { return line.start <= offset && offset <= line.end }
	if len(*lines) == maxLines || slices.ContainsFunc(*lines, covers) || slices.ContainsFunc(s.severe, covers) {
		return
	}
	line := span{bytes.LastIndexByte(s.text[:offset], '\n') + 1, len(s.text)}
	if n := bytes.IndexByte(s.text[offset:], '\n'); n >= 0 {
		line.end = offset + n
	}
	*lines = append(*lines, line)
	number := bytes.Count(s.text[:offset], []byte{'\n'}) + 1
	s.findings = slices.DeleteFunc(s.findings, func(f api.Finding) bool { return f.Line == number }) // a severe finding replaces a notice
	s.findings = append(s.findings, api.Finding{Rule: r.id, Severity: severity, File: s.path, Line: number, Message: r.message})
}

// around returns the text from before bytes ahead of offset to after bytes past it.
func (s *source) around(offset, before, after int) []byte {
	return s.text[max(offset-before, 0):min(offset+after, len(s.text))]
}

func severeIf(condition bool) api.Severity {
	if condition {
		return api.SeveritySevere
	}
	return api.SeverityNotice
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

// isName reports whether c may be part of an identifier or a folder's name.
func isName(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

func lower(c byte) byte {
	if isLetter(c) {
		return c | 0x20
	}
	return c
}
