package console

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// commandLine is for pasting into a POSIX shell.
type commandLine struct{ Label, Text string }

func commandLines(head skillHead, hubURL string) (lines []commandLine) {
	if head.Retired() || head.Shown.Hold == api.HoldHeld {
		return nil
	}
	reference, invokeURL := head.ID.String(), hubURL+"/v1/skills/"+head.ID.String()+"/invoke"
	if version := head.Pinned(); version != "" {
		reference, invokeURL = reference+"@"+version, invokeURL+"?version="+strings.ReplaceAll(version, "+", "%2B")
	}
	target := shellWord(reference) + " \\\n  --url " + shellWord(hubURL)
	if head.Skill.Kind.Packaged() {
		lines = append(lines, commandLine{"Install", "skillshub install " + target})
	}
	if head.Callable() {
		params := visibleJSON(string(sampleParams(head.Spec, 0)))
		const curlOptions = " \\\n  -H \"Authorization: Bearer $SKILLSHUB_TOKEN\" \\\n  --json "
		lines = append(lines,
			commandLine{"Call", "skillshub invoke " + target + " \\\n  --params " + shellWord(params)},
			commandLine{"Call with curl", "curl " + shellWord(invokeURL) + curlOptions + shellWord(`{"params":`+params+`}`)})
	}
	return lines
}

var plainShellWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

func shellWord(text string) string {
	if plainShellWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// visibleJSON escapes the characters of compact JSON that are invisible, or that a terminal would interpret.
func visibleJSON(compact string) string { return escapeJSON(compact, unicode.IsPrint) }

// sampleParams returns one of a manifest's examples or, if there is none, params built from the schema's
// examples.
func sampleParams(spec api.Spec, example int) json.RawMessage {
	if 0 <= example && example < len(spec.Examples) {
		return spec.Examples[example].Params
	}
	params := map[string]json.RawMessage{}
	for _, row := range schemaRows(spec.InputSchema) {
		for _, value := range []jsonyaml.Value{row.schema.Get("examples", "0"), row.schema.Get("example")} {
			if value.Exists() && !row.nested {
				params[row.Path] = json.RawMessage(value)
			}
		}
	}
	encoded, _ := json.Marshal(params) // every value came from JSON
	return encoded
}
