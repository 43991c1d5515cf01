// Package suggest extracts the parameter values that a natural-language request clearly states.
//
// An agent acts on what it is handed, so a wrong value costs more than a missing one. A value is
// suggested only if the request holds it, or a phrase that the examples teach for it, and leaves no
// doubt which parameter it belongs to; or if the request is the same as an example's.
package suggest

import (
	"encoding/json"
	"maps"
	"slices"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// values are by parameter.
type values = map[string]json.RawMessage

// Params returns the values that a request supports, by parameter. It is never nil.
func Params(asked *Sentence, spec *api.Spec) map[string]json.RawMessage {
	parameters := parametersOf(spec.InputSchema, spec.Examples)
	examples := make([]*example, len(spec.Examples))
	for i, e := range spec.Examples {
		examples[i] = &example{Sentence: Read(e.Query), params: jsonyaml.ValueOf(e.Params)}
	}

	// Each step is more certain than the one before, except the last, which only adds.
	found := learn(spec, parameters, examples).fromLessons(asked)
	if example := nearest(asked, examples); example != nil {
		maps.Copy(found, fromExample(asked, example))
	}
	maps.Copy(found, fromEnums(asked, parameters))
	maps.Copy(found, fromLoneNumber(asked, parameters, found))
	return found
}

// nearest returns the example that shares the largest part of its words with the
// request, or nil if none shares any.
func nearest(asked *Sentence, examples []*example) (best *example) {
	bestShare := 0.0
	for _, example := range examples {
		if len(example.words) > 0 && example.equal(asked.words) {
			return example
		}
		if share := example.overlap(asked); share > bestShare {
			best, bestShare = example, share
		}
	}
	return best
}

func fromExample(asked *Sentence, example *example) values {
	found := values{}
	for name, value := range example.params.Members() {
		if example.equal(asked.words) || samePlace(asked, example.Sentence, name, value) {
			found[name] = json.RawMessage(value)
		}
	}
	return found
}

// samePlace reports whether the request holds a value where the example has it.
// "EUR to USD" holds both values of "USD to EUR", and supports neither.
func samePlace(asked, example *Sentence, name string, value jsonyaml.Value) bool {
	phrase, p := phraseOf(value), newParameter(name)
	shown := example.find(phrase)
	return slices.ContainsFunc(asked.find(phrase), func(here span) bool {
		return asked.followsNameOf(here.start, p) || slices.ContainsFunc(shown, func(there span) bool {
			before, after := asked.at(here.start-1) == example.at(there.start-1), asked.at(here.end) == example.at(there.end)
			// A shared edge of the sentence says little unless the other side agrees too.
			return before && (here.start > 0 || after) || after && here.end < len(asked.words)
		})
	})
}

// A mention is a value at a place in the request.
type mention struct {
	setting
	span
}

// maxMentions bounds the work. A request with that many states no single value clearly.
const maxMentions = 200

func fromEnums(asked *Sentence, parameters []*parameter) values {
	var mentions []mention
	for _, p := range parameters {
		for _, value := range p.enum {
			for _, at := range asked.find(phraseOf(value)) {
				// A bare number or an everyday word may be there for any reason.
				if asked.followsNameOf(at.start, p) || value.IsString() && asked.isDistinctive(at) {
					mentions = append(mentions, mention{setting{p, value}, at})
				}
			}
		}
	}
	if len(mentions) > maxMentions {
		return nil
	}

	var settings []setting
	for _, m := range mentions {
		conflicts := slices.ContainsFunc(mentions, func(other mention) bool {
			return other.contains(m.span) && (other.span != m.span || other.name != m.name && !asked.followsNameOf(m.start, m.parameter))
		})
		if !conflicts {
			settings = append(settings, m.setting)
		}
	}
	return unambiguous(settings)
}

// unambiguous leaves out a parameter that has two values.
func unambiguous(settings []setting) values {
	found := values{}
	for _, s := range settings {
		if !slices.ContainsFunc(settings, func(other setting) bool { return other.name == s.name && other.value != s.value }) {
			found[s.name] = json.RawMessage(s.value)
		}
	}
	return found
}

func phraseOf(value jsonyaml.Value) words {
	if !value.IsString() && !value.IsNumber() {
		return nil
	}
	return split(value.NormalText())
}
