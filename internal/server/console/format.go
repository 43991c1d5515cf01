package console

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
)

var functions = template.FuncMap{
	"asset": assetURL, "json": indented, "when": when, "lang": language, "percent": percent, "words": words, "tally": tally,
}

// indented shows JSON, or any value as JSON, with its keys in their order.
func indented(value any) (string, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // the template escapes it
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return strings.TrimSpace(out.String()), err
}

// escapeJSON writes each character that keep rejects as \uXXXX.
func escapeJSON(text string, keep func(rune) bool) string {
	var out strings.Builder
	for _, c := range text {
		if keep(c) {
			out.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// when formats a time in UTC. console.js converts it to the reader's time zone.
func when(moment time.Time) template.HTML {
	moment = moment.UTC()
	//nolint:gosec // both parts are made of digits and fixed text
	return template.HTML(fmt.Sprintf(`<time datetime="%s">%s</time>`, moment.Format(time.RFC3339), moment.Format("2 Jan 2006, 15:04 UTC")))
}

// language picks a text's lang attribute, which decides its fonts, the forms of
// its Han characters and where its lines may break.
func language(text string) string {
	has := func(scripts ...*unicode.RangeTable) bool {
		return strings.ContainsFunc(text, func(c rune) bool { return unicode.In(c, scripts...) })
	}
	switch {
	case has(unicode.Hiragana, unicode.Katakana):
		return "ja"
	case has(unicode.Hangul):
		return "ko"
	case has(unicode.Han):
		return "zh-Hans"
	}
	return "en"
}

func percent(fraction float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*fraction), ".0") + "%"
}

// words turns a name such as "rolled_back" into "rolled back".
func words(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") }
