package suggest

import "slices"

// fromLessons returns the taught values that a request gives.
func (t *teacher) fromLessons(asked *Sentence) values {
	mentions := t.mentionsIn(asked)
	places := make([]span, len(mentions))
	for i, m := range mentions {
		places[i] = m.span
	}

	var settings []setting
	var unclear []string // the subjects that have a value whose parameter is not known
	for _, m := range mentions {
		if asked.isDenied(m.start) || !t.standsAlone(asked, m.span, places) {
			continue
		}
		if p := t.parameterFor(m.setting, asked.directionOf(m.span, places)); p == nil || asked.isOneOption(m.span) {
			unclear = append(unclear, m.subject)
		} else {
			settings = append(settings, setting{p, m.value})
		}
	}
	return unambiguous(slices.DeleteFunc(settings, func(s setting) bool { return slices.Contains(unclear, s.subject) }))
}

// mentionsIn leaves out a phrase that is part of a longer one.
func (t *teacher) mentionsIn(asked *Sentence) (mentions []mention) {
	for _, l := range t.lessons {
		for _, at := range asked.findLoosely(l.phrase) {
			if asked.isDistinctive(at) {
				mentions = append(mentions, mention{l.setting, at})
			}
		}
		if len(mentions) > maxMentions {
			return nil
		}
	}
	return slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool {
		return slices.ContainsFunc(mentions, func(other mention) bool { return other.contains(m.span) && other.span != m.span })
	})
}

// standsAlone is false beside an unknown word, which may change the meaning: a Canadian dollar is no dollar.
func (t *teacher) standsAlone(asked *Sentence, at span, mentions []span) bool {
	isKnown := func(i int) bool {
		return asked.words[i].grammar || asked.words[i].isNumber() || asked.isIn(t.topic, i) || multipliers[asked.at(i)] ||
			timeUnits[asked.at(i)] != "" || slices.ContainsFunc(mentions, func(m span) bool { return m.contains(span{i, i + 1}) })
	}
	isJoined := func(gap string) bool { return gap == "" || gap == " " || gap == "-" }
	return (at.start == 0 || !isJoined(asked.words[at.start].before) || isKnown(at.start-1)) &&
		(at.end == len(asked.words) || !isJoined(asked.words[at.end].before) || isKnown(at.end))
}

// parameterFor returns the parameter that takes a taught value, or nil if that is in doubt.
func (t *teacher) parameterFor(s setting, direction direction) *parameter {
	if s.direction == noDirection {
		if slices.ContainsFunc(t.parameters, func(other *parameter) bool { return s.hasRival(other, s.value) }) {
			return nil
		}
		return s.parameter
	}
	for _, p := range t.parameters {
		if direction != noDirection && p.direction == direction && p.subject == s.subject && p.allows(s.value) {
			return p
		}
	}
	return nil
}

// isDenied is isNegated, but it looks past any grammar, as in 不要换成日元.
func (w words) isDenied(at int) bool {
	for i := at - 1; i >= 0 && w[i].grammar; i-- {
		if negations[w[i].folded] {
			return true
		}
	}
	return w.isNegated(at)
}

func (w words) isOneOption(at span) bool {
	return w.lengthBefore(at.start, alternatives) > 0 || w.lengthAt(at.end, alternatives) > 0
}
