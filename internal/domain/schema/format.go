package schema

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"skillshub/internal/domain/pattern"
)

// formats replaces the library's checks where they refuse what zod and pydantic mean by the same name.
var formats = map[string]func(any) bool{
	"regex":     ofText(isPattern),
	"date-time": ofText(withOptionalOffset("date-time")),
	"time":      ofText(withOptionalOffset("time")),
	"duration":  ofText(isDuration),
	"email":     ofText(isEmail),
}

func ofText(check func(string) bool) func(any) bool {
	return func(value any) bool {
		text, ok := value.(string)
		return !ok || check(text)
	}
}

func isPattern(text string) bool {
	_, err := pattern.Compile(text, maxFormatPatternSize)
	return err == nil
}

// maxFormatPatternSize is high, because the estimate of a validation's cost is what limits the text.
const maxFormatPatternSize = 100 * maxPatternSize

// basicOffset is ISO 8601's offset without a colon, which Jira requires.
var basicOffset = regexp.MustCompile(`([+-]\d\d)(\d\d)$`)

// withOptionalOffset also admits a local time, with or without its seconds.
func withOptionalOffset(format string) func(string) bool {
	strict := jsonschema.Formats[format]
	return func(text string) bool {
		text = basicOffset.ReplaceAllString(text, "$1:$2")
		return strict(text) || strict(text+"Z") || strict(strings.TrimSuffix(text, "Z")+":00Z")
	}
}

// isoDuration is ISO 8601's, which unlike RFC 3339's may have a sign and fractions, and may skip a unit.
var isoDuration = regexp.MustCompile(strings.ReplaceAll(`^[-+]?P(#Y)?(#M)?(#W)?(#D)?(T(#H)?(#M)?(#S)?)?$`, "#", `\d+([.,]\d+)?`))

func isDuration(text string) bool {
	return isoDuration.MatchString(text) && !strings.HasSuffix(text, "P") && !strings.HasSuffix(text, "T")
}

// isEmail admits the letters of any script.
func isEmail(text string) bool {
	return jsonschema.Formats["email"](strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			return 'a'
		}
		return r
	}, text))
}
