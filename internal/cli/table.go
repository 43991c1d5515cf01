package cli

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"
)

// escapeSequences matches whole CSI and OSC sequences. Dropping only the ESC byte would leave the rest as visible junk.
var escapeSequences = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)`)

// sanitize turns text into one line that cannot move the cursor, restyle the terminal or reorder what follows.
func sanitize(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, escapeSequences.ReplaceAllString(text, ""))
}

// shorten cuts text to fit a number of terminal columns.
func shorten(text string, columns int) string {
	text = strings.Join(strings.Fields(sanitize(text)), " ")
	if uniseg.StringWidth(text) <= columns {
		return text
	}
	end, used := 0, 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		if used += clusters.Width(); used >= columns {
			break
		}
		_, end = clusters.Positions()
	}
	return text[:end] + "…"
}

// table prints rows of equal length in columns. text/tabwriter would not do: it
// counts runes, and Chinese is twice as wide.
func (o *Output) table(rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], uniseg.StringWidth(sanitize(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for column, cell := range row {
			cell = sanitize(cell)
			line.WriteString(cell + strings.Repeat(" ", widths[column]-uniseg.StringWidth(cell)+2))
		}
		o.write(strings.TrimRight(line.String(), " ") + "\n")
	}
}

// tableOr prints a header and its rows or, if there is only the header, a note.
func (o *Output) tableOr(rows [][]string, ifEmpty string) {
	if len(rows) == 1 {
		o.note("%s", ifEmpty)
		return
	}
	o.table(rows)
}

// details prints labelled values, leaving out the empty ones.
func (o *Output) details(pairs [][2]string) {
	var rows [][]string
	for _, pair := range pairs {
		if pair[1] != "" {
			rows = append(rows, pair[:])
		}
	}
	o.table(rows)
}

// formatTime formats a time, or gives "" for none.
func formatTime(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format("2006-01-02 15:04 UTC")
}

func commaList[T ~string](words []T) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, ", ")
}
