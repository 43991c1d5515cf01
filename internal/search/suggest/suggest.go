// Package suggest extracts the parameter values that a natural-language request clearly states.
//
// An agent acts on what it is handed, so a wrong value costs more than a missing
// one. A value is suggested only if the request holds it and leaves no doubt
// which parameter it belongs to, or if the request is the same as an example's.
package suggest

import (
	"encoding/json"
	"maps"
	"slices"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// Params returns the values that a request supports, by parameter. It is never nil.
func Params(request string, spec *api.Spec) map[string]json.RawMessage {
	asked := split(request)
	params := map[string]json.RawMessage{}
	if example := nearest(asked, spec.Examples); example != nil {
		maps.Copy(params, fromExample(asked, example))
	}
	maps.Copy(params, fromEnums(asked, spec.InputSchema))
	return params
}

// nearest returns the example that shares the largest part of its words with the
// request, or nil if none shares any.
func nearest(asked words, examples []api.Example) (best *api.Example) {
	bestShare := 0.0
	for i, example := range examples {
		own := split(example.Query)
		if len(own) > 0 && own.equal(asked) {
			return &examples[i]
		}
		if share := own.overlap(asked); share > bestShare {
			best, bestShare = &examples[i], share
		}
	}
	return best
}

func fromExample(asked words, example *api.Example) map[string]json.RawMessage {
	params, own := map[string]json.RawMessage{}, split(example.Query)
	for name, value := range jsonyaml.ValueOf(example.Params).Members() {
		if own.equal(asked) || samePlace(asked, own, name, value) {
			params[name] = json.RawMessage(value)
		}
	}
	return params
}

// samePlace reports whether the request holds a value where the example has it.
// "EUR to USD" holds both values of "USD to EUR", and supports neither.
func samePlace(asked, example words, name string, value jsonyaml.Value) bool {
	phrase := phraseOf(value)
	shown := example.find(phrase)
	return slices.ContainsFunc(asked.find(phrase), func(at int) bool {
		return asked.followsNameOf(at, name) || slices.ContainsFunc(shown, func(there int) bool {
			before, after := asked.at(at-1) == example.at(there-1), asked.at(at+len(phrase)) == example.at(there+len(phrase))
			// A shared edge of the sentence says little unless the other side agrees too.
			return before && (at > 0 || after) || after && at+len(phrase) < len(asked)
		})
	})
}

// mention is an enum's value at a place in the request.
type mention struct {
	parameter string
	value     jsonyaml.Value
	at, end   int
}

func fromEnums(asked words, inputSchema []byte) map[string]json.RawMessage {
	var mentions []mention
	for name, property := range jsonyaml.ValueOf(inputSchema).Get("properties").Members() {
		for _, value := range property.Get("enum").Items() {
			phrase := phraseOf(value)
			for _, at := range asked.find(phrase) {
				// A bare number or an everyday word may be there for any reason.
				if asked.followsNameOf(at, name) || value.IsString() && asked.isDistinctive(at, len(phrase)) {
					mentions = append(mentions, mention{name, value, at, at + len(phrase)})
				}
			}
		}
	}
	if len(mentions) > maxMentions {
		return nil
	}

	params, ambiguous := map[string]json.RawMessage{}, map[string]bool{}
	for _, m := range mentions {
		conflicts := slices.ContainsFunc(mentions, func(other mention) bool {
			within := other.at <= m.at && m.end <= other.end
			return within && (other.end-other.at > m.end-m.at || other.parameter != m.parameter && !asked.followsNameOf(m.at, m.parameter))
		})
		if !conflicts {
			earlier, seen := params[m.parameter]
			ambiguous[m.parameter] = ambiguous[m.parameter] || seen && jsonyaml.Value(earlier) != m.value
			params[m.parameter] = json.RawMessage(m.value)
		}
	}
	maps.DeleteFunc(params, func(name string, _ json.RawMessage) bool { return ambiguous[name] })
	return params
}

// maxMentions bounds the work. A request with that many states no single value clearly.
const maxMentions = 200

func phraseOf(value jsonyaml.Value) words {
	if !value.IsString() && !value.IsNumber() {
		return nil
	}
	return split(value.NormalText())
}
