package jsonyaml

import (
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Value is one JSON value exactly as it was written, or "" if there is none. Use it
// where a struct will not do: the shape is unknown, or key order and spelling matter.
//
// It is meant for JSON that has been checked. Its methods stop reading at a syntax error.
type Value string

// ValueOf returns data as a Value, without checking it.
func ValueOf(data []byte) Value {
	return Value(strings.TrimFunc(string(data), func(r rune) bool { return r <= ' ' }))
}

// Quote returns text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func Quote(text string) Value {
	quoted, _ := jsontext.AppendQuote(nil, text) // the error only reports such bytes
	return Value(quoted)
}

// Exists reports whether there is a value, even null.
func (v Value) Exists() bool { return v != "" }

// IsNull reports whether v is null or absent.
func (v Value) IsNull() bool { return v == "" || v == "null" }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v != "" && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v != "" && v[0] == '[' }

// IsContainer reports whether v is an object or an array.
func (v Value) IsContainer() bool { return v.IsObject() || v.IsArray() }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) >= 2 && v[0] == '"' }

// IsNumber reports whether v is a number.
func (v Value) IsNumber() bool { return v != "" && (v[0] == '-' || '0' <= v[0] && v[0] <= '9') }

// Str returns the content of a string, and "" for any other value.
func (v Value) Str() string {
	if !v.IsString() {
		return ""
	}
	if !strings.Contains(string(v), `\`) {
		return string(v[1 : len(v)-1])
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(v)), []byte(v)) // a bad escape becomes U+FFFD
	return string(text)
}

// Text returns the content of a string, and any other value as it was written.
func (v Value) Text() string {
	if v.IsString() {
		return v.Str()
	}
	return string(v)
}

// NormalText is Text, except that null gives "" and equal numbers read alike: 1.50 and 15e-1 give "1.5".
func (v Value) NormalText() string {
	switch {
	case v.IsNull():
		return ""
	case v.IsNumber() && strings.ContainsAny(string(v), ".eE"):
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	}
	return v.Text()
}

// Float returns a number, which is ±Inf if it is out of range, and 0 for any other value.
func (v Value) Float() float64 {
	number, _ := strconv.ParseFloat(string(v), 64)
	return number
}

// Integer spells a whole number in plain digits: 3000.0 and 3e3 give 3000. Any other value is returned unchanged.
func (v Value) Integer() Value {
	if !modestDecimal.MatchString(string(v)) {
		return v
	}
	if exact, ok := new(big.Rat).SetString(string(v)); ok && exact.IsInt() {
		return Value(exact.Num().String())
	}
	return v
}

// modestDecimal matches the numbers on which exact arithmetic is cheap.
var modestDecimal = regexp.MustCompile(`^-?\d{1,40}(\.\d{1,40})?([eE][+-]?\d{1,3})?$`)

// Get follows a path of keys and array indexes. It returns "" if nothing is there.
func (v Value) Get(path ...string) Value {
	for _, step := range path {
		v = v.child(step).value
	}
	return v
}

// At is Get for a JSON Pointer.
func (v Value) At(pointer string) Value {
	return v.Get(slices.Collect(jsontext.Pointer(pointer).Tokens())...)
}

// Members yields an object's members in the order written, and nothing for any other value.
func (v Value) Members() iter.Seq2[string, Value] {
	if !v.IsObject() {
		v = ""
	}
	return v.Children()
}

// Children is Members for an object. For an array it yields each index and item.
func (v Value) Children() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		v.children(func(c child) bool { return yield(c.name(), c.value) })
	}
}

// Items returns an array's items. Null has none, and any other value is a list of itself.
func (v Value) Items() (items []Value) {
	if !v.IsArray() && !v.IsNull() {
		return []Value{v}
	}
	v.children(func(c child) bool {
		items = append(items, c.value)
		return true
	})
	return items
}

// Tree decodes v in one pass into map[string]any and []any, with each scalar as convert returns it.
func (v Value) Tree(convert func(scalar Value) any) any {
	s := newScanner(v)
	defer scanners.Put(s)
	return s.tree(convert)
}

// With returns a copy of an object with one member replaced, or added at the end.
// Every other byte stays as it was. Anything but an object is returned unchanged.
func (v Value) With(key string, value Value) Value {
	if !v.IsObject() {
		return v
	}
	if old := v.child(key); old.value.Exists() {
		return v[:old.end-len(old.value)] + value + v[old.end:]
	}
	var comma Value
	if strings.Trim(string(v[1:]), whitespace) != "}" {
		comma = ","
	}
	return v[:len(v)-1] + comma + Quote(key) + ":" + value + "}"
}

// Without returns a copy of an object that lacks one member. Every other byte stays as it was.
func (v Value) Without(key string) Value {
	old := v.child(key)
	if !v.IsObject() || !old.value.Exists() {
		return v
	}
	rest := string(v[old.end:])
	if old.start == len("{") { // the first member has its comma after it
		rest = strings.TrimPrefix(strings.TrimLeft(rest, whitespace), ",")
	}
	return v[:old.start] + Value(rest)
}

// child is a member or an item. In its parent's text, start is where the previous child ends.
type child struct {
	key, value        Value
	index, start, end int
}

func (c child) name() string {
	if c.key.Exists() {
		return c.key.Str()
	}
	return strconv.Itoa(c.index)
}

func (v Value) child(step string) (found child) {
	v.children(func(c child) bool {
		if c.name() == step {
			found = c
		}
		return !found.value.Exists()
	})
	return found
}

func (v Value) children(yield func(child) bool) {
	if !v.IsContainer() {
		return
	}
	s := newScanner(v)
	defer scanners.Put(s)
	s.bracket()
	for i := 0; s.more(); i++ {
		c := child{index: i, start: s.offset()}
		if v.IsObject() {
			c.key = s.value()
		}
		c.value = s.value()
		if c.end = s.offset(); s.err != nil || !yield(c) {
			return
		}
	}
}
