package scan

import (
	"bytes"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"skillshub/api"
)

var (
	hiddenTags = rule{"hidden-unicode/tags",
		"Unicode tag characters spell text that a model reads and a person cannot see. Delete them (U+E0000 to U+E007F)."}
	hiddenBidi = rule{"hidden-unicode/bidi",
		"A direction control can show this line in another order than it is read in. " +
			"Delete it (U+202A to U+202E, U+2066 to U+2069), or write it as an escape."}
	hiddenRun = rule{"hidden-unicode/zero-width",
		"Zero-width characters or variation selectors here can carry or disguise text. Delete them, or write them as escapes."}
)

const (
	// Emoji and joined scripts need two invisible characters in a row at most.
	suspectRun, smugglingRun = 3, 4
	// maxStrays is how many scattered ones a file may have, since copying and pasting leaves a few.
	maxStrays = 16
	// maxRareFlags bounds the flags that few fonts draw, as a row of them could spell anything.
	maxRareFlags = 4
)

var (
	flagTags    = regexp.MustCompile(`^[\x{E0061}-\x{E007A}]{2}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{1,4}\x{E007F}`)
	britainTags = []byte("\U000E0067\U000E0062") // "gb": England, Scotland and Wales
)

func findHidden(s *source) {
	binary := !utf8.Valid(s.text)
	strays, rareFlags := 0, 0
	for at := 0; at < len(s.text); {
		if s.text[at] < utf8.RuneSelf {
			at++
			continue
		}
		r, size := utf8.DecodeRune(s.text[at:])
		if r == '\U0001F3F4' {
			tags := flagTags.Find(s.around(at+size, 0, 28))
			if len(tags) > 0 && !isBritishFlag(tags) {
				rareFlags++
			}
			if rareFlags <= maxRareFlags || isBritishFlag(tags) {
				size += len(tags)
			}
		}
		if !invisible(r) {
			at += size
			continue
		}
		run := s.text[at:]
		if n := bytes.IndexFunc(run, func(r rune) bool { return !invisible(r) }); n >= 0 {
			run = run[:n]
		}
		// In a binary file such as an image, a short match may be chance. Eight bytes, or a match next to text, is not.
		if !binary || len(run) >= 8 || looksLikeText(s.around(at, 24, 0)) || looksLikeText(s.around(at+len(run), 0, 24)) {
			strays += reportRun(s, at, run, strays)
		}
		at += len(run)
	}
}

func isBritishFlag(tags []byte) bool {
	if !bytes.HasPrefix(tags, britainTags) {
		return false
	}
	nation := string(bytes.Map(func(r rune) rune { return r - 0xE0000 }, tags[len(britainTags):]))
	return nation == "eng\x7f" || nation == "sct\x7f" || nation == "wls\x7f"
}

// reportRun reports a run of invisible characters, and returns how many strays it adds.
func reportRun(s *source, at int, run []byte, strays int) int {
	before, _ := utf8.DecodeLastRune(s.text[:at])
	after, _ := utf8.DecodeRune(s.text[at+len(run):])
	first, _ := utf8.DecodeRune(run)
	length := utf8.RuneCount(run)
	switch {
	case bytes.ContainsFunc(run, isTag):
		s.report(hiddenTags, api.SeveritySevere, at)
	case bytes.ContainsAny(run, "\u202D\u202E"):
		s.report(hiddenBidi, api.SeveritySevere, at)
	case length >= smugglingRun:
		s.report(hiddenRun, api.SeveritySevere, at)
	case bytes.ContainsAny(run, "\u202A\u202B\u2066\u2067\u2068"):
		// Embeddings and isolates are how right-to-left text quotes the other kind.
		if !slices.ContainsFunc(s.around(at, 64, 64), beginsRightToLeft) {
			s.report(hiddenBidi, severeIf(bytes.ContainsAny(run, "\u202B\u2067")), at)
		}
	case len(bytes.Trim(run, "\u200E\u200F\u202C\u2069")) == 0: // direction marks, and the ends of those quotes
	case length >= suspectRun,
		before < utf8.RuneSelf && isLetter(byte(before)) && (length > 1 || after < utf8.RuneSelf && isLetter(byte(after))),
		first >= 0xE0100 && !unicode.Is(unicode.Han, before):
		s.report(hiddenRun, severeIf(strays+length > maxStrays), at)
		return length
	}
	return 0
}

func isTag(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

func invisible(r rune) bool {
	switch r {
	case 0x034F, 0x061C, 0x115F, 0x1160, 0x3164, 0xFEFF, 0xFFA0: // joiner, marks and Hangul fillers
		return true
	}
	return 0x180B <= r && r <= 0x180F || 0x200B <= r && r <= 0x200F || 0x202A <= r && r <= 0x202E ||
		0x2060 <= r && r <= 0x206F || 0xFE00 <= r && r <= 0xFE0F || 0xE0000 <= r && r <= 0xE0FFF
}

// beginsRightToLeft matches the first UTF-8 byte of U+0580 to U+07FF: Hebrew, Arabic, Syriac, Thaana and N'Ko.
func beginsRightToLeft(c byte) bool { return 0xD6 <= c && c <= 0xDF }

func looksLikeText(text []byte) bool {
	return len(text) >= 16 && !bytes.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || r < ' ' && !unicode.IsSpace(r) })
}
