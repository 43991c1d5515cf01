package suggest

import (
	"slices"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// A setting is a parameter with a value.
type setting struct {
	*parameter
	value jsonyaml.Value
}

// A lesson says that a phrase means a value, as 日元 means JPY.
type lesson struct {
	phrase words
	setting
}

// An example is one of the skill's, ready to learn from.
type example struct {
	*Sentence
	params jsonyaml.Value
	// implied are the settings that the query gives in other words, and stated marks the words that are a value as written.
	implied []setting
	stated  []bool
}

// A teacher works out what a skill's examples teach.
type teacher struct {
	parameters []*parameter
	examples   []*example
	// topic holds the terms that say what the skill does, and so are no value.
	topic   wordSet
	lessons []lesson
}

func learn(spec *api.Spec, parameters []*parameter, examples []*example) *teacher {
	t := &teacher{parameters: parameters, examples: examples, topic: wordSet{}}
	for _, p := range parameters {
		for _, value := range p.enum {
			if p.direction != noDirection && value.IsString() {
				t.teach(phraseOf(value), setting{p, value})
			}
		}
	}
	for _, e := range examples {
		t.learnStated(e)
	}
	t.findTopic(spec)
	// What one example teaches may leave a single phrase unexplained in an earlier one.
	for range 2 {
		for _, e := range examples {
			t.learnImplied(e)
		}
	}
	return t
}

func (t *teacher) teach(phrase words, s setting) {
	t.lessons = append(t.lessons, lesson{phrase, s})
}

// learnStated learns the names and codes that an example's query spells out, and notes which values it does not.
func (t *teacher) learnStated(e *example) {
	e.stated = make([]bool, len(e.words))
	for name, value := range e.params.Members() {
		phrase := phraseOf(value)
		places := e.find(phrase)
		for _, at := range places {
			for i := at.start; i < at.end; i++ {
				e.stated[i] = true
			}
		}
		i := slices.IndexFunc(t.parameters, func(p *parameter) bool { return p.name == name })
		// A value with digits is a date or an ID, which the same words may not mean another time.
		if i < 0 || !value.IsString() || len(phrase) == 0 || hasDigit(value.Str()) || t.parameters[i].isFreeText() {
			continue
		}
		switch s := (setting{t.parameters[i], value}); {
		case len(places) == 0 && s.isLikelyImplied():
			e.implied = append(e.implied, s)
		case len(places) > 0 && s.enum == nil && !unicode.IsLower([]rune(phrase[0].typed)[0]):
			t.teach(phrase, s)
		}
	}
}

// isLikelyImplied is false for a value that an example may set without its query asking for it.
func (s setting) isLikelyImplied() bool {
	return s.direction != noDirection || s.value != s.schemas[0].Get("default") && (s.required || len(s.shown) > 1)
}

// findTopic takes the terms of the skill's own text, and those shared by examples that imply no value in common.
func (t *teacher) findTopic(spec *api.Spec) {
	about := split(strings.Join(append([]string{spec.Name, spec.Title, spec.Description}, spec.Keywords...), " "))
	for i := range about {
		t.topic[about.termAt(i)] = true
	}
	shared := map[string][]setting{} // by term, what all the examples that have it imply
	for _, e := range t.examples {
		for i := range e.words {
			term := e.termAt(i)
			if common, seen := shared[term]; !seen {
				shared[term] = slices.Clone(e.implied)
			} else if common = slices.DeleteFunc(common, func(s setting) bool { return e.implying(s.value) < 0 }); len(common) > 0 {
				shared[term] = common
			} else {
				t.topic[term] = true
			}
		}
	}
	delete(t.topic, "")
}

// termAt returns a word, or a pair of characters. It is "" if no term starts there.
func (w words) termAt(i int) string {
	switch {
	case i < 0 || w[i].grammar:
		return ""
	case !w[i].character:
		return w[i].singular()
	case i+1 < len(w) && w[i+1].character && !w[i+1].grammar && w[i].after == "":
		return w[i].folded + w[i+1].folded
	}
	return ""
}

func (w words) isIn(topic wordSet, i int) bool {
	return topic[w.termAt(i)] || i > 0 && w[i-1].character && topic[w.termAt(i-1)]
}

// implying returns the place of a value in implied, or -1.
func (e *example) implying(value jsonyaml.Value) int {
	return slices.IndexFunc(e.implied, func(s setting) bool { return s.value == value })
}

// phrases returns the runs of words that nothing else accounts for.
func (e *example) phrases(topic wordSet) (found []span) {
	for i, word := range e.words {
		switch last := len(found) - 1; {
		case word.grammar || word.isNumber() || e.stated[i] || e.isIn(topic, i):
		case last >= 0 && found[last].end == i && strings.Trim(word.before, " -") == "":
			found[last].end++
		default:
			found = append(found, span{i, i + 1})
		}
	}
	return found
}

// learnImplied pairs an example's phrases with its implied values: by direction, or else when one of each is left.
func (t *teacher) learnImplied(e *example) {
	// The skill's own text may name a value, so a direction is also looked for with the topic left in.
	if len(e.implied) == 0 || t.learnDirections(e, e.phrases(t.topic)) || t.learnDirections(e, e.phrases(nil)) {
		return
	}
	var unknown []span
	left := slices.Clone(e.implied)
	for _, at := range e.phrases(t.topic) {
		i := slices.IndexFunc(t.lessons, func(l lesson) bool { return l.phrase.equal(e.words[at.start:at.end]) })
		if i < 0 {
			unknown = append(unknown, at)
		} else {
			left = slices.DeleteFunc(left, func(s setting) bool { return s.value == t.lessons[i].value })
		}
	}
	// In a query with no known topic, such as "will it rain", the phrase that is left is probably the topic.
	hasTopic := !slices.Equal(e.phrases(t.topic), e.phrases(nil))
	if len(unknown) == 1 && len(left) == 1 && (hasTopic || left[0].direction != noDirection) {
		t.teach(e.words[unknown[0].start:unknown[0].end], left[0])
		e.implied = nil
	}
}

// learnDirections reports whether the example has one source and one target, both implied.
func (t *teacher) learnDirections(e *example, phrases []span) bool {
	var found []lesson
	for _, at := range phrases {
		direction := e.directionOf(at, phrases)
		for _, s := range e.implied {
			if direction != noDirection && s.direction == direction {
				found = append(found, lesson{e.words[at.start:at.end], s})
			}
		}
	}
	if len(found) != 2 || found[0].direction == found[1].direction {
		return false
	}
	t.lessons, e.implied = append(t.lessons, found...), nil
	return true
}
