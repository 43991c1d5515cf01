package gateway

import (
	"cmp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

const (
	// A shorter value would match too many words that are not params.
	minMasked = 4
	// These bound the work of masking. A text past them is not kept.
	maxMaskedValues, maxMaskedText = 500, 16 << 10

	paramMask = "[param]"
	withheld  = "(not kept: it may quote params, and they or it are too long to check)"
)

// errorForOwner describes a failure or a refusal without the call's params, and with its redactions.
func (c *call) errorForOwner(t *target, r result) api.RecentError {
	values, complete := appendValues(nil, jsonyaml.ValueOf(t.event.Params))
	// The longest go first, so that a value that starts with another is masked whole.
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	clean := func(text string) string {
		if text == "" {
			return ""
		} else if !complete || len(text) > maxMaskedText {
			return withheld
		}
		var pairs []string
		for _, value := range values {
			if strings.Contains(text, value) {
				pairs = append(pairs, value, paramMask)
			}
		}
		return strings.NewReplacer(pairs...).Replace(t.redactions.Text(c.redactText(t, text)))
	}
	return api.RecentError{Code: r.Code, Count: 1, LastMessage: clean(r.Message), LastStderr: clean(r.stderr)}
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
		for _, text := range slices.Compact([]string{value.Text(), strings.Trim(string(value), `"`)}) {
			if len(text) >= minMasked {
				values = append(values, text)
			}
		}
	}
	return values, len(values) <= maxMaskedValues
}
