// Package scan looks through a package's files for what a person should review before an
// agent gets it: embedded secrets, lines that download and run code, hidden
// Unicode, and paths into other skills' folders.
//
// Every file is scanned, whatever its name or content, and nothing in a
// package can switch a rule off. A finding names a rule, a file and a line, and
// says the fix; it quotes nothing from the file. A severe finding puts the
// version on hold for review, and a notice does not. The result depends on the files alone,
// and the time taken is linear in their size.
package scan

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

// MaxFindings is the most that Package returns. Severe findings are the last to be left out.
const MaxFindings = 100

// Package scans the files of the skill called name. The findings are in order
// of file, line and rule, and never nil.
func Package(b *bundle.Bundle, name string) []api.Finding {
	findings := []api.Finding{}
	secrets := secretSearch{budget: secretBudget}
	checks := []func(*source){secrets.find, findDownloads, findHidden, func(s *source) { findForeignPaths(s, name) }}
	for _, file := range b.Files {
		for _, text := range decodings(file.Data) {
			for _, check := range checks {
				s := &source{path: file.Path, text: text}
				check(s)
				findings = append(findings, s.findings...)
			}
		}
	}
	slices.SortFunc(findings, func(a, b api.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), byPlace(a, b)) // "severe" sorts after "notice"
	})
	findings = slices.Compact(findings)
	findings = slices.Clone(findings[:min(len(findings), MaxFindings)])
	slices.SortStableFunc(findings, byPlace)
	return findings
}

// Severe reports whether any finding puts the version on hold.
func Severe(findings []api.Finding) bool {
	return slices.ContainsFunc(findings, func(f api.Finding) bool { return f.Severity == api.SeveritySevere })
}

func byPlace(a, b api.Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule))
}

// decodings returns each way in which a program may decode data. A shell drops NUL
// bytes and ignores a UTF-16 byte-order mark, so the raw bytes are always scanned too.
func decodings(data []byte) [][]byte {
	texts := [][]byte{data}
	if bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF}) {
		if decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err == nil {
			texts = append(texts, decoded)
		}
	}
	for i, text := range texts {
		if bytes.IndexByte(text, 0) >= 0 {
			texts[i] = slices.DeleteFunc(slices.Clone(text), func(c byte) bool { return c == 0 })
		}
	}
	return texts
}
