// Package jsonyaml checks uploaded JSON or YAML, and reads and edits the resulting JSON.
//
// Text is UTF-8, or UTF-16 with a byte-order mark. It holds one value, nested at
// most MaxDepth deep, with no repeated key, no NUL and no half of a surrogate
// pair. What comes out is compact UTF-8 JSON, with keys in their order and
// numbers as they were written, which Postgres and every JSON parser read alike.
//
// Every error is an *api.Problem. Faults of syntax are MALFORMED and give a line
// and a column; JSON that does not fit a request is INVALID_REQUEST.
package jsonyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skillshub/api"
)

const (
	// MaxDepth is how deeply objects and arrays may nest.
	MaxDepth = 64
	// maxFaults limits the size of an error reply, and the work of building it.
	maxFaults = 100
	// maxPointer limits the length of a fault's JSON Pointer, which includes every key above it.
	maxPointer = 1024

	whitespace = " \t\r\n"
)

// JSON checks strict JSON and returns it compact.
func JSON(data []byte) ([]byte, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	return compactJSON(text)
}

// Text decodes UTF-8, or UTF-16 with a byte-order mark, and drops the mark.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return nil, api.Refuse(api.CodeMalformed, faultAt(text, len(text), "", "not_utf8",
			"the text is not UTF-8: save it as UTF-8"))
	}
	return text, nil
}

func compactJSON(text []byte) ([]byte, error) {
	if len(bytes.TrimLeft(text, whitespace)) == 0 {
		return nil, emptyDocument()
	}
	compact, err := jsontext.AppendFormat(make([]byte, 0, len(text)), text)
	// AppendFormat checks everything but depth and NUL. Most documents have too few
	// brackets to be too deep and no \u0000, so they skip the slower second pass.
	brackets := bytes.Count(compact, []byte("{")) + bytes.Count(compact, []byte("["))
	if err == nil && brackets <= MaxDepth && !bytes.Contains(compact, []byte(`\u0000`)) {
		return compact, nil
	}
	if faults := findFaults(text); len(faults) > 0 {
		return nil, api.Refuse(api.CodeMalformed, faults...)
	}
	if err != nil {
		return nil, api.Refuse(api.CodeMalformed, syntaxFault(text, err))
	}
	return compact, nil
}

// findFaults lists the faults of text, stopping at a syntax error or at too much nesting.
func findFaults(text []byte) []api.Fault {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	var faults []api.Fault
	var keys [MaxDepth + 1]map[string]bool
	for len(faults) < maxFaults {
		previous := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			return append(faults, syntaxFault(text, err))
		}
		report := func(code, message string) {
			start := len(text) - len(bytes.TrimLeft(text[previous:], whitespace+",:"))
			faults = append(faults, faultAt(text, start, pointerOf(decoder), code, message))
		}
		depth := decoder.StackDepth()
		if depth > MaxDepth {
			report("too_deep", tooDeepMessage)
			return faults
		}
		switch token.Kind() {
		case '{':
			keys[depth] = map[string]bool{}
		case '"':
			word := token.String()
			if strings.Contains(word, "\x00") {
				report("nul_character", nulMessage)
			}
			if parent, position := decoder.StackIndex(depth); parent == '{' && position%2 == 1 {
				if keys[depth][word] {
					report("duplicate_key", duplicateKeyMessage(word))
				}
				keys[depth][word] = true
			}
		default:
		}
		if depth == 0 {
			if rest := bytes.TrimLeft(text[decoder.InputOffset():], whitespace); len(rest) > 0 {
				faults = append(faults, trailingFault(text, len(text)-len(rest)))
			}
			break
		}
	}
	return faults
}

func trailingFault(text []byte, offset int) api.Fault {
	if fault, found := pasteFault(text, offset, ""); found {
		return fault
	}
	return faultAt(text, offset, "", "trailing_data", fmt.Sprintf("%.20q follows the end of the document: remove it", text[offset:]))
}

func syntaxFault(text []byte, err error) api.Fault {
	offset, pointer := len(text), ""
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, pointer, err = min(int(syntax.ByteOffset), len(text)), shortenPointer(string(syntax.JSONPointer)), syntax.Err
	}
	if fault, found := pasteFault(text, offset, pointer); found {
		return fault
	}
	rest := text[offset:]
	next := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(",")), whitespace)
	afterComma := bytes.HasPrefix(rest, []byte(",")) || bytes.HasSuffix(bytes.TrimRight(text[:offset], whitespace), []byte(","))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return faultAt(text, len(text), pointer, "syntax", "the JSON ends early: close every string, object and array")
	case afterComma && len(next) > 0 && (next[0] == '}' || next[0] == ']'):
		return faultAt(text, offset, pointer, "trailing_comma", fmt.Sprintf("JSON allows no comma before %q: remove the comma", next[0]))
	case bytes.HasPrefix(bytes.ToLower(rest[:min(len(rest), 3)]), []byte(`\ud`)):
		return faultAt(text, offset, pointer, "half_surrogate",
			fmt.Sprintf("%#.6q is not part of a whole surrogate pair: write both halves, or the character itself", rest))
	}
	return faultAt(text, offset, pointer, "syntax",
		fmt.Sprintf("%v: write strict JSON, with double quotes, commas between items and no comments", err))
}
