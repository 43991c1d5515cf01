package console

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"skillshub/api"
)

// placedFault is a fault with its line of the text that was sent, if that is known.
type placedFault struct {
	api.Fault
	At numberedLine
}

// inPageTerms rewords the services' advice, which is written for the API and the command line.
var inPageTerms = strings.NewReplacer(
	"give one with --namespace, or ?namespace= in the URL", "fill in Namespace",
	"or pass --name", "or fill in Name under More options",
	"send ?endpoint=", "fill in Endpoint under More options",
	"allow the call with ?smoke=execute", "tick “Allow a smoke invoke that could really act” under More options",
	"send the same manifest with ?promote=true", "publish it again with “Make a new major version current at once” ticked",
	"collapse=false (--no-collapse) shows both", "Tick “Each copy” to see both",
	"leave the parameter out", "empty that field",
	"publish with --sign KEY, or send the header "+api.HeaderSignature, "this page cannot sign, so publish it from the command line",
	"DELETE its /yank to bring it back", "undo that on the skill's page",
	"PUT its skill's /rollout with 100 to promote it", "promote it under Operate, Rollouts",
	"PUT its skill's /rollout to try it again", "publish it with “Make a new major version current at once” ticked to offer it again",
	"PUT its /endpoint to move it", "empty Endpoint, or publish a new version",
	`restore it first, by sending {"state": "active"} to its /state`, "restore it first, on the skill's page",
)

var (
	syntaxLine = regexp.MustCompile(`^line (\d+)\b`)
	// yamlOnlyBreaks end a line for YAML, but not in an editor.
	yamlOnlyBreaks = strings.NewReplacer("\u0085", " ", "\u2028", " ", "\u2029", " ")
)

// placeFaults gives each fault its line of a text, and sorts them by it. Those with no line come last.
func placeFaults(faults []api.Fault, text string, isManifest bool) (placed []placedFault) {
	lines, lineOf := strings.Split(text, "\n"), func(string) int { return 0 }
	if isManifest && len(faults) > 0 {
		lineOf = lineFinder(text)
	}
	for _, fault := range faults {
		number := fault.Line
		if match := syntaxLine.FindStringSubmatch(fault.Message); match != nil && number == 0 {
			number, _ = strconv.Atoi(match[1]) // an overflow fails the range check below
		} else if number == 0 {
			number = lineOf(fault.Pointer)
		}
		next := placedFault{Fault: fault}
		next.Message = inPageTerms.Replace(fault.Message)
		if text != "" && 0 < number && number <= len(lines) {
			line := []rune(lines[number-1])
			next.At = numberedLine{number, string(line[:min(len(line), 200)])}
		}
		placed = append(placed, next)
	}
	slices.SortStableFunc(placed, func(a, b placedFault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(cmp.Or(a.At.Number, a.Line, math.MaxInt), cmp.Or(b.At.Number, b.Line, math.MaxInt)))
	})
	return placed
}

// lineFinder returns a function that gives the line of the deepest part of a JSON Pointer that exists, or 0.
// So a missing field gets the line of its parent.
func lineFinder(text string) func(pointer string) int {
	if jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return func(pointer string) int { return lineInJSON(text, jsontext.Pointer(pointer)) }
	}
	var root yaml.Node
	// If the text does not parse, its faults already have line numbers.
	if yaml.Unmarshal([]byte(yamlOnlyBreaks.Replace(text)), &root) != nil || len(root.Content) == 0 {
		return func(string) int { return 0 }
	}
	return func(pointer string) int { return lineOfPointer(root.Content[0], pointer) }
}

func lineOfPointer(node *yaml.Node, pointer string) (line int) {
	for token := range jsontext.Pointer(pointer).Tokens() {
		var child *yaml.Node
		for i, item := range node.Content {
			if node.Kind == yaml.SequenceNode && strconv.Itoa(i) == token {
				child, line = item, item.Line
			} else if node.Kind == yaml.MappingNode && i%2 == 0 && item.Value == token {
				child, line = node.Content[i+1], item.Line
			}
		}
		if child == nil {
			break
		}
		node = cmp.Or(child.Alias, child)
	}
	return line
}

// lineInJSON does not use the YAML parser, which refuses some of JSON's escapes.
func lineInJSON(text string, pointer jsontext.Pointer) (line int) {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowInvalidUTF8(true))
	for token := range pointer.Tokens() {
		if !enterChild(decoder, token) {
			break
		}
		// The decoder stands after a member's name, or before the comma that leads to an item.
		rest := strings.TrimLeft(text[decoder.InputOffset():], ", \t\r\n")
		line = 1 + strings.Count(text[:len(text)-len(rest)], "\n")
	}
	return line
}

// enterChild moves a decoder from the start of an object or an array to that of one of its values.
func enterChild(decoder *jsontext.Decoder, wanted string) bool {
	opening, err := decoder.ReadToken()
	kind := opening.Kind()
	for i := 0; err == nil && (kind == '{' || kind == '[') && decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; i++ {
		name := strconv.Itoa(i)
		if kind == '{' {
			key, _ := decoder.ReadToken() // the text is valid
			name = key.String()
		}
		if name == wanted {
			return true
		}
		err = decoder.SkipValue()
	}
	return false
}
