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
	"skillshub/internal/domain/access"
)

const (
	defaultReplacement = "[redacted]"
	maxReplacement     = 64
	maxListed          = 100
	maxPattern         = 1000
	// maxRedacted limits the output, since a short pattern can make a large result many times larger.
	maxRedacted = 16 << 20
)

// redactAction hides fields, and the matches of patterns, in params, results and error messages.
var redactAction = action{
	events: slices.Concat(beforeEvents, afterEvents, agentEvents),
	fields: []string{"fields", "patterns", "replacement"},
	compile: func(c *checker, settings api.Action) step {
		c.require(len(settings.Fields)+len(settings.Patterns) > 0, "fields", `fields or patterns, such as "fields": ["ssn"]`)
		r := compileRedaction(c, settings)
		c.checkLength("replacement", settings.Replacement, maxReplacement)
		return step{change: r.apply, redaction: r}
	},
}

type redaction struct {
	fields      [][]string
	patterns    []*regexp.Regexp
	replacement string
	// inBlocks also hides fields in JSON that is held as text, and leaves the base64 of an image or a file whole.
	inBlocks bool
}

func compileRedaction(c *checker, settings api.Action) *redaction {
	r := &redaction{replacement: cmp.Or(settings.Replacement, defaultReplacement)}
	if len(settings.Fields) > maxListed || len(settings.Patterns) > maxListed {
		c.fault("/action", "too_many", "a hook may have %d fields and %[1]d patterns: split it in two", maxListed)
		return r
	}
	for _, field := range settings.Fields {
		if path := fieldPath(field); len(path) == 0 {
			c.fault("/action/fields", "invalid_field", `%.70q names no field: write one such as "ssn" or "card.number"`, field)
		} else {
			r.fields = append(r.fields, path)
		}
	}
	for _, text := range settings.Patterns {
		switch pattern, err := regexp.Compile(text); {
		case err != nil || len(text) > maxPattern:
			c.fault("/action/patterns", "invalid_pattern", "%.70q is not an RE2 pattern of at most %d bytes: %.200v", text, maxPattern, err)
		case pattern.MatchString(""):
			c.fault("/action/patterns", "invalid_pattern", "%.70q matches empty text, so it matches everywhere: use + instead of *", text)
		default:
			r.patterns = append(r.patterns, pattern)
		}
	}
	return r
}

// RedactProgress redacts a running task's message with every pattern that covers
// its skill. Conditions are ignored, since they may need the result.
func (s *Set) RedactProgress(e *Event, message string) string {
	for _, hook := range s.After.Changes {
		if hook.step.redaction != nil && hook.covers(e) {
			message = hook.step.redaction.text(message)
		}
	}
	return message
}

// RedactRequest redacts a request in words with the patterns of every hook that covers one of the namespaces, or the
// caller, which may be nil. Conditions are ignored, since there is no call to test. It returns "" if such a hook is broken.
func (s *Set) RedactRequest(request string, by *api.EventCaller, namespaces []string) string {
	for _, hook := range s.redactors {
		if !slices.ContainsFunc(namespaces, access.Patterns(hook.Namespaces).Match) &&
			(by == nil || !hook.covers(&Event{Event: api.Event{Caller: *by}})) {
			continue
		}
		if hook.broken != nil || hook.step.redaction == nil {
			return ""
		}
		request = hook.step.redaction.text(request)
	}
	return request
}

// RedactEarly returns an event that is safe to send before the call has a reply: its
// params are redacted as the after phase would redact them.
func (s *Set) RedactEarly(e *Event) *Event {
	if len(s.After.Changes) == 0 {
		return e
	}
	redacted := *e
	for _, hook := range s.After.Changes {
		fires, err := hook.Fires(&redacted)
		if fires {
			err = hook.Change(&redacted)
		}
		if err != nil && hook.FailsClosed() {
			redacted.SetParams(nil)
		}
	}
	return &redacted
}

// Redactions are those that have fired on an event, to apply to other copies of its data.
type Redactions []*redaction

// JSON returns a value redacted, or nil if that fails.
func (all Redactions) JSON(value json.RawMessage) json.RawMessage {
	for _, r := range all {
		value, _ = r.json(value)
	}
	return value
}

// Blocks is JSON for an imported tool's content blocks.
func (all Redactions) Blocks(content json.RawMessage) json.RawMessage {
	for _, r := range all {
		content, _ = r.forBlocks().json(content)
	}
	return content
}

// forBlocks returns the redaction as it applies to what an imported tool says.
func (r *redaction) forBlocks() *redaction {
	adapted := *r
	adapted.inBlocks = true
	return &adapted
}

// Text returns a text with the matches of the patterns replaced.
func (all Redactions) Text(text string) string {
	for _, r := range all {
		text = r.text(text)
	}
	return text
}

func (r *redaction) apply(e *Event) error {
	params, err := r.json(e.Params)
	if err != nil {
		return err
	}
	forReply := r
	if e.Skill != nil && e.Skill.Kind.Traits().Imported {
		forReply = r.forBlocks()
	}
	result, err := forReply.json(e.Result)
	if err != nil {
		return err
	}
	if e.Error != nil {
		e.Error = &api.EventFailure{Code: e.Error.Code, Message: forReply.text(e.Error.Message)}
	}
	e.SetParams(params)
	e.SetResult(result)
	if !slices.Contains(e.Redactions, r) {
		e.Redactions = append(slices.Clip(e.Redactions), r)
	}
	return nil
}

var (
	fieldRoot  = regexp.MustCompile(`^(?:\$|result|params)[./]`)
	fieldIndex = regexp.MustCompile(`\[\*?\]`)
)

// fieldPath splits a field into keys. It also accepts "result.ssn", "/user/ssn" and
// "$.users[*].ssn", which are natural to write and would otherwise hide nothing.
func fieldPath(field string) []string {
	field = fieldIndex.ReplaceAllString(fieldRoot.ReplaceAllString(strings.TrimPrefix(field, "/"), ""), "")
	keys := strings.FieldsFunc(field, func(c rune) bool { return c == '.' || c == '/' })
	return slices.DeleteFunc(keys, func(key string) bool { return key == "*" })
}

// hides reports whether a path of keys ends with one of the fields.
func (r *redaction) hides(path []string) bool {
	return slices.ContainsFunc(r.fields, func(field []string) bool {
		return len(field) <= len(path) && slices.EqualFunc(field, path[len(path)-len(field):], strings.EqualFold) ||
			len(field) > 1 && strings.EqualFold(strings.Join(field, "."), path[len(path)-1])
	})
}

func (r *redaction) text(text string) string {
	if trimmed := strings.TrimSpace(text); r.inBlocks && len(r.fields) > 0 && strings.IndexAny(trimmed, "{[") == 0 {
		if redacted, err := r.json([]byte(trimmed)); err == nil && json.Valid([]byte(trimmed)) {
			return string(redacted)
		}
	}
	for _, pattern := range r.patterns {
		if len(text) <= maxRedacted {
			text = pattern.ReplaceAllLiteralString(text, r.replacement)
		}
	}
	if len(text) > maxRedacted {
		return r.replacement
	}
	return text
}

// json copies token by token, which keeps the order of keys and every digit.
func (r *redaction) json(value json.RawMessage) (json.RawMessage, error) {
	if len(value) == 0 {
		return value, nil
	}
	var out bytes.Buffer
	// Redaction can make two keys equal, and the next hook must still read the value.
	duplicates := jsontext.AllowDuplicateNames(true)
	stream := redactor{r, jsontext.NewDecoder(bytes.NewReader(value), duplicates), jsontext.NewEncoder(&out, duplicates)}
	if err := stream.copy(nil); err != nil {
		return nil, err
	}
	return bytes.TrimSpace(out.Bytes()), nil
}

type redactor struct {
	*redaction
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
	if (kind == '"' || kind == '0') && !r.isFile(path, token) {
		if text := r.text(token.String()); text != token.String() {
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

// isFile tells the base64 of a block, in which a pattern could match by chance, from a short value under the same key.
func (r redactor) isFile(path []string, token jsontext.Token) bool {
	const shortestFile = 64
	if !r.inBlocks || len(path) == 0 || path[len(path)-1] != "data" && path[len(path)-1] != "blob" {
		return false
	}
	inBlock := len(path) == 1 || slices.Contains([]string{"content", "resource"}, path[len(path)-2])
	return inBlock && len(token.String()) >= shortestFile && base64Text.MatchString(token.String())
}

var base64Text = regexp.MustCompile(`^[A-Za-z0-9+/]+=*$`)

func (r redactor) member(path []string) error {
	key, err := r.from.ReadToken()
	if err != nil {
		return err
	}
	path = append(path, key.String())
	if err := r.to.WriteToken(jsontext.String(r.text(path[len(path)-1]))); err != nil {
		return err
	}
	if !r.hides(path) {
		return r.copy(path)
	}
	return cmp.Or(r.from.SkipValue(), r.to.WriteToken(jsontext.String(r.replacement)))
}
