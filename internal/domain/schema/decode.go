package schema

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-openapi/jsonpointer"

	"skillshub/api"
)

// The library does exact arithmetic, so a literal's exponent sets its cost.
// These limits admit every float64 in its shortest form, and 256-bit integers.
const (
	maxNumberLength = 100
	maxExponent     = 400
)

// decode parses one JSON value that is safe to hand to the library.
func decode(raw []byte, pointer string, maxDepth int) (any, []api.Fault) {
	if !utf8.Valid(raw) {
		return nil, oneFault(pointer, "invalid_json", "the text is not UTF-8; encode it as UTF-8")
	}
	depth, members := measure(raw)
	if depth > maxDepth {
		return nil, oneFault(pointer, "too_deep", "the JSON nests %d levels deep and the limit is %d; flatten it", depth, maxDepth)
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, oneFault(pointer, "invalid_json", "the text is not JSON (%v); send one complete JSON value", err)
	}
	// Asking the decoder for one more token would make it grow its buffer.
	if len(bytes.TrimLeft(raw[decoder.InputOffset():], " \t\r\n")) > 0 {
		return nil, oneFault(pointer, "invalid_json", "more text follows the JSON value; send exactly one value")
	}
	if place, number := findHugeNumber(value, &members); number != "" {
		return nil, oneFault(pointer+place, "number_out_of_range",
			"%s has over %d characters or an exponent beyond ±%d; round it, or write it as a string",
			truncate(string(number)), maxNumberLength, maxExponent)
	}
	// Parsers disagree on which duplicate key wins, so a skill could receive the value that was not validated.
	if members != 0 {
		return nil, oneFault(pointer, "duplicate_key", "an object gives the same key more than once; keep one of each")
	}
	return value, nil
}

// measure returns the deepest nesting and the number of object members in JSON text.
func measure(raw []byte) (deepest, members int) {
	depth, quoted := 0, false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ':':
			members++
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return deepest, members
}

// findHugeNumber also subtracts each object's size from members, so that the caller can detect duplicate keys.
func findHugeNumber(value any, members *int) (place string, number json.Number) {
	switch value := value.(type) {
	case json.Number:
		if len(value) > maxNumberLength || exponentOf(value) > maxExponent {
			return "", value
		}
	case []any:
		for i, item := range value {
			if place, number := findHugeNumber(item, members); number != "" {
				return "/" + strconv.Itoa(i) + place, number
			}
		}
	case map[string]any:
		*members -= len(value)
		for name, item := range value {
			if place, number := findHugeNumber(item, members); number != "" {
				return "/" + escape(name) + place, number
			}
		}
	}
	return "", ""
}

// exponentOf gives the magnitude of a literal's exponent.
func exponentOf(number json.Number) int {
	i := strings.IndexAny(string(number), "eE")
	if i < 0 {
		return 0
	}
	// On overflow ParseUint gives its largest value, which is past the limit too.
	exponent, _ := strconv.ParseUint(strings.TrimLeft(string(number[i+1:]), "+-"), 10, 16)
	return int(exponent)
}

var escape = jsonpointer.Escape

// lookUp follows a JSON Pointer.
func lookUp(value any, pointer string) (any, bool) {
	for _, token := range strings.Split(pointer, "/")[1:] {
		found := false
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[jsonpointer.Unescape(token)]
		case []any:
			i, _ := strconv.Atoi(token)
			if found = strconv.Itoa(i) == token && i >= 0 && i < len(parent); found {
				value = parent[i]
			}
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}
