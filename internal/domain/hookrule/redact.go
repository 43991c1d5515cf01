package hookrule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
)

const (
	defaultReplacement = "[redacted]"
	maxReplacement     = 64
	// maxRedacted stops a short pattern from multiplying a large result.
	maxRedacted = 16 << 20
)

// RedactProgress hides in a task's message whatever any pattern that reaches its
// skill matches. Conditions cannot be asked yet, since there is no result.
func (s *Set) RedactProgress(e *Event, message string) string {
	for _, hook := range s.After.Changes {
		if hook.reaches(e) {
			message = hook.redactText(message)
		}
	}
	return message
}

// Veiled returns an event as it may leave the hub before the call has a reply:
// without what the hooks that follow the call would hide in its params.
func (s *Set) Veiled(e *Event) *Event {
	if len(s.After.Changes) == 0 {
		return e
	}
	veiled := *e
	for _, hook := range s.After.Changes {
		fires, err := hook.Fires(&veiled)
		if fires {
			err = hook.redact(&veiled)
		}
		if err != nil && hook.Guards() {
			veiled.SetParams(nil)
		}
	}
	return &veiled
}

// Redactions are redact hooks whose conditions have already been met.
type Redactions []*Hook

// JSON returns a value without what they hide, or nil if it cannot be redacted.
func (r Redactions) JSON(value json.RawMessage) json.RawMessage {
	for _, hook := range r {
		value, _ = hook.redactJSON(value)
	}
	return value
}

// Text returns a text without what their patterns match.
func (r Redactions) Text(text string) string {
	for _, hook := range r {
		text = hook.redactText(text)
	}
	return text
}

func (h *Hook) redact(e *Event) error {
	params, err := h.redactJSON(e.Params)
	if err != nil {
		return err
	}
	result, err := h.redactJSON(e.Result)
	if err != nil {
		return err
	}
	if e.Error != nil {
		e.Error = &api.EventFailure{Code: e.Error.Code, Message: h.redactText(e.Error.Message)}
	}
	e.SetParams(params)
	e.SetResult(result)
	if !slices.Contains(e.Redactions, h) {
		e.Redactions = append(slices.Clip(e.Redactions), h)
	}
	return nil
}

var (
	fieldRoot  = regexp.MustCompile(`^(?:\$|result|params)[./]`)
	fieldIndex = regexp.MustCompile(`\[\*?\]`)
)

// fieldPath also reads "result.ssn", "/user/ssn" and "$.users[*].ssn", which are
// natural to write and would otherwise hide nothing.
func fieldPath(field string) []string {
	field = fieldIndex.ReplaceAllString(fieldRoot.ReplaceAllString(strings.TrimPrefix(field, "/"), ""), "")
	return slices.DeleteFunc(strings.FieldsFunc(field, func(c rune) bool { return c == '.' || c == '/' }), func(part string) bool { return part == "*" })
}

// hides reports whether a path of keys ends with one of the hook's fields.
func (h *Hook) hides(path []string) bool {
	return slices.ContainsFunc(h.fields, func(field []string) bool {
		return len(field) <= len(path) && slices.EqualFunc(field, path[len(path)-len(field):], strings.EqualFold) ||
			len(field) > 1 && strings.EqualFold(strings.Join(field, "."), path[len(path)-1])
	})
}

func (h *Hook) replacement() string { return cmp.Or(h.Action.Replacement, defaultReplacement) }

func (h *Hook) redactText(text string) string {
	for _, pattern := range h.patterns {
		if len(text) <= maxRedacted {
			text = pattern.ReplaceAllLiteralString(text, h.replacement())
		}
	}
	if len(text) > maxRedacted {
		return h.replacement()
	}
	return text
}

// redactJSON copies token by token, which keeps the order of keys and every digit.
func (h *Hook) redactJSON(value json.RawMessage) (json.RawMessage, error) {
	if len(value) == 0 {
		return value, nil
	}
	var out bytes.Buffer
	// Two keys that hold a match may become one, and then meet another hook.
	twice := jsontext.AllowDuplicateNames(true)
	r := redactor{h, jsontext.NewDecoder(bytes.NewReader(value), twice), jsontext.NewEncoder(&out, twice)}
	if err := r.copy(nil); err != nil {
		return nil, err
	}
	return bytes.TrimSpace(out.Bytes()), nil
}

type redactor struct {
	*Hook
	from *jsontext.Decoder
	to   *jsontext.Encoder
}

func (r redactor) copy(path []string) error {
	token, err := r.from.ReadToken()
	if err != nil {
		return err
	} else if r.to.OutputOffset() > maxRedacted {
		return errors.New("the replacements make it too large")
	}
	kind := token.Kind()
	if kind == '"' || kind == '0' {
		if text := r.redactText(token.String()); text != token.String() {
			token = jsontext.String(text)
		}
	}
	if err := r.to.WriteToken(token); err != nil || kind != '{' && kind != '[' {
		return err
	}
	for next := r.from.PeekKind(); next != '}' && next != ']' && err == nil; next = r.from.PeekKind() {
		if kind == '[' {
			err = r.copy(path)
		} else {
			err = r.member(path)
		}
	}
	if err != nil {
		return err
	}
	return r.copy(path)
}

func (r redactor) member(path []string) error {
	key, err := r.from.ReadToken()
	if err != nil {
		return err
	}
	path = append(path, key.String())
	if err := r.to.WriteToken(jsontext.String(r.redactText(path[len(path)-1]))); err != nil {
		return err
	}
	if !r.hides(path) {
		return r.copy(path)
	}
	return cmp.Or(r.from.SkipValue(), r.to.WriteToken(jsontext.String(r.replacement())))
}
