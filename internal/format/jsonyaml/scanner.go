package jsonyaml

import (
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// scanner reads the parts of a Value in order, up to the first syntax error.
type scanner struct {
	text    Value
	input   strings.Reader
	decoder jsontext.Decoder
	err     error
}

var (
	// Scanners are pooled because hooks and searches read values on every request.
	scanners = sync.Pool{New: func() any { return new(scanner) }}
	lenient  = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
)

func newScanner(text Value) *scanner {
	s := scanners.Get().(*scanner)
	s.text, s.err = text, nil
	s.input.Reset(string(text))
	s.decoder.Reset(&s.input, lenient)
	return s
}

func (s *scanner) offset() int { return int(s.decoder.InputOffset()) }

// more reports whether the open object or array has another child.
func (s *scanner) more() bool {
	next := s.decoder.PeekKind()
	return s.err == nil && next != '}' && next != ']'
}

// bracket steps into or out of an object or an array.
func (s *scanner) bracket() {
	if s.err == nil {
		_, s.err = s.decoder.ReadToken()
	}
}

// value returns the next key or value as a part of the text, since the decoder reuses its own buffer.
func (s *scanner) value() Value {
	var raw jsontext.Value
	if s.err == nil {
		raw, s.err = s.decoder.ReadValue()
	}
	return s.text[s.offset()-len(raw) : s.offset()]
}

func (s *scanner) tree(convert func(Value) any) any {
	switch s.decoder.PeekKind() {
	case '{':
		object := map[string]any{}
		for s.bracket(); s.more(); {
			key := s.value().Str()
			object[key] = s.tree(convert)
		}
		s.bracket()
		return object
	case '[':
		list := []any{}
		for s.bracket(); s.more(); {
			list = append(list, s.tree(convert))
		}
		s.bracket()
		return list
	default:
		return convert(s.value())
	}
}
