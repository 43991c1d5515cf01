package gateway

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"skillshub/api"
	"skillshub/internal/domain/health"
	"skillshub/internal/format/jsonyaml"
)

const (
	// A shorter value would match too many words that are not params.
	minMasked = 4
	// A message is often cut short, so a long value is recognized by any run of this many bytes.
	fragment = 16
	// These bound the work of masking. A text past them is not kept.
	maxMaskedValues, maxMaskedText = 500, 16 << 10

	paramMask = "[param]"
	withheld  = "(not kept: it may quote params, and they or it are too long to check)"
)

// errorsForOwner describes a failure or a refusal without the call's params, and with its redactions.
// It must run before the after hooks, which take the values that it looks for out of the params.
func (c *call) errorsForOwner(t *target, r result) []api.RecentError {
	if r.outcome == "" || r.outcome == health.Success {
		return nil
	}
	values, complete := appendValues(nil, jsonyaml.ValueOf(t.event.Params))
	slices.Sort(values)
	values = slices.Compact(values)
	clean := func(text string) string {
		if text == "" {
			return ""
		} else if !complete || len(text) > maxMaskedText {
			return withheld
		}
		return mask(t.redactions.Text(c.redactText(t, text)), values)
	}
	return []api.RecentError{{Code: r.Code, Count: 1, LastMessage: clean(r.Message), LastStderr: clean(r.stderr)}}
}

// mask replaces each part of a text that is one of the values, or a fragment of one.
func mask(text string, values []string) string {
	starts := map[string][]int{}
	for at := 0; at+fragment <= len(text); at++ {
		starts[text[at:at+fragment]] = append(starts[text[at:at+fragment]], at)
	}
	hidden := make([]bool, len(text))
	hide := func(at, length int) {
		for i := range length {
			hidden[at+i] = true
		}
	}
	for _, value := range values {
		for i := 0; i+fragment <= len(value) && len(starts) > 0; i++ {
			for _, at := range starts[value[i:i+fragment]] {
				hide(at, fragment)
			}
			delete(starts, value[i:i+fragment])
		}
		for at := 0; len(value) < fragment && strings.Contains(text[at:], value); at += len(value) {
			at += strings.Index(text[at:], value)
			hide(at, len(value))
		}
	}

	var masked strings.Builder
	for at := range len(text) {
		if !hidden[at] {
			masked.WriteByte(text[at])
		} else if at == 0 || !hidden[at-1] {
			masked.WriteString(paramMask)
		}
	}
	return masked.String()
}

// appendValues adds the strings and numbers in a value, as text and as JSON spells them. It reports false if there are too many.
func appendValues(values []string, value jsonyaml.Value) (_ []string, complete bool) {
	if value.IsContainer() {
		for _, child := range value.Children() {
			if values, complete = appendValues(values, child); !complete {
				return values, false
			}
		}
	} else if value.IsString() || value.IsNumber() {
		spellings := []string{value.Text(), strings.Trim(string(value), `"`), asciiJSON(value.Text())}
		for _, text := range slices.Compact(spellings) {
			if len(text) >= minMasked {
				values = append(values, text)
			}
		}
	}
	return values, len(values) <= maxMaskedValues
}

// asciiJSON spells a text as Python's json.dumps does, without the quotes.
func asciiJSON(plain string) string {
	var text []byte
	quoted := string(jsonyaml.Quote(plain))
	for _, unit := range utf16.Encode([]rune(quoted[1 : len(quoted)-1])) {
		if unit <= unicode.MaxASCII {
			text = append(text, byte(unit))
		} else {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	return string(text)
}
