package jsonyaml

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
)

const (
	tooDeepMessage = "objects and arrays nest more than 64 deep: flatten the value"
	nulMessage     = `text may not hold the NUL character (\u0000): remove it`
)

func duplicateKeyMessage(key string) string {
	return fmt.Sprintf("the key %.70q appears twice in one object: keep one", key)
}

func emptyDocument() error {
	return api.Refuse(api.CodeMalformed, api.Faultf("", "empty", "the document is empty: send an object"))
}

func faultAt(text []byte, offset int, pointer, code, message string) api.Fault {
	before := text[:offset]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return faultAtLine(line, column, pointer, code, message)
}

func faultAtLine(line, column int, pointer, code, message string) api.Fault {
	return api.Faultf(pointer, code, "line %d, column %d: %s", line, column, message)
}

func pointerOf(decoder *jsontext.Decoder) string {
	return shortenPointer(string(decoder.StackPointer()))
}

// shortenPointer cuts a pointer back to the nearest ancestor that is short enough and has no NUL, so it can be logged and stored.
func shortenPointer(pointer string) string {
	end := strings.IndexByte(pointer, 0)
	if end < 0 && len(pointer) <= maxPointer {
		return pointer
	}
	if end < 0 || end > maxPointer {
		end = maxPointer
	}
	return pointer[:strings.LastIndexByte(pointer[:end], '/')]
}

// Nearest returns the known word that word is most likely a typo of, or "" if
// none is close. Case, "-" and "_" do not count as differences.
func Nearest(word string, known []string) string {
	word = foldWord(word)
	nearest, least := "", len(word)+1
	for _, candidate := range known {
		form := foldWord(candidate)
		if len(word) > 3*len(form) {
			continue
		}
		allowed := (max(len(word), len(form)) + 2) / 3
		distance := levenshtein.ComputeDistance(word, form)
		extends := min(len(word), len(form)) >= 4 && (strings.HasPrefix(form, word) || strings.HasPrefix(word, form))
		similar := (distance <= allowed || extends) && distance < len(word)
		if similar && distance < least || extends && nearest == "" {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

var separators = strings.NewReplacer("_", "", "-", "")

func foldWord(word string) string { return separators.Replace(strings.ToLower(word)) }
