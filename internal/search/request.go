package search

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// A request is an analysed query, with the buffers that answering it needs.
type request struct {
	*analyzer
	spelled, loose term
	terms          []term     // sorted
	matches        []match    // one for each term
	scale          float64    // turns a match's weight into evidence
	evidence       []evidence // by slot
	shortlisted    []slot

	partMatches  []match
	partEvidence []evidence // by slot; all zero between uses

	cosines  []float32 // by slot; empty when ranking by words alone
	baseline float64   // the cosine of an unrelated skill
}

// A match is one term of a request.
type match struct {
	term     term
	weight   float64
	postings []posting
	token    int32  // its first use
	parts    uint32 // a bit for each part that uses it
	repeated bool
	readAs   string // the word that stands in for the one typed, if any
}

const (
	// numberWeight is low because a number in a request is rare, yet nearly always
	// a value to pass and not the subject.
	numberWeight  = 0.15
	lightWeight   = 0.4 // see lightWords
	unknownWeight = 0.8
	// repeatedWeight is the same for two uses as for twenty: a long request
	// repeats its filler more than its subject.
	repeatedWeight = 1.4
	// longestName is in characters, with room for an ID typed with extra spaces.
	longestName = 160
)

var requests = sync.Pool{New: func() any { return &request{analyzer: newAnalyzer()} }}

func (r *request) release() {
	// A pooled request must not keep postings alive.
	clear(r.matches)
	clear(r.partMatches[:cap(r.partMatches)])
	requests.Put(r)
}

func (r *request) analyze(text string) {
	tokens := r.tokenize(strings.TrimSpace(text))
	r.spelled, r.loose = noTerm, noTerm
	if len(r.characters) <= longestName {
		r.spelled, r.loose = r.asName()
	}

	r.terms, r.matches = r.terms[:0], r.matches[:0]
	for _, t := range tokens {
		if t.term != pause {
			r.terms = append(r.terms, t.term)
		}
	}
	r.terms = distinct(r.terms)
	r.terms = r.terms[:min(len(r.terms), mostTerms)]
	for _, t := range r.terms {
		r.matches = append(r.matches, match{term: t})
	}
	eachPart(tokens, func(part, first, end int) {
		for i := first; i < end; i++ {
			if at, found := r.find(tokens[i].term); found {
				m := &r.matches[at]
				if m.repeated = m.parts != 0; !m.repeated {
					m.token = int32(i)
				}
				m.parts |= 1 << part
			}
		}
	})
}

// find gives a term's place among the matches, and whether it is there.
func (r *request) find(t term) (int, bool) { return slices.BinarySearch(r.terms, t) }

// weighWords looks up each term. One that nothing holds still lengthens the
// query, nearly as much as the rarest that something does: it goes unanswered.
func (k *contest[T]) weighWords() {
	for i := range k.matches {
		m := &k.matches[i]
		if m.term.isParticle() {
			continue
		}
		m.postings = k.postings[m.term]
		m.weight = rarity(max(1, len(m.postings)), len(k.slots))
		switch {
		case m.term.isNumber():
			m.weight *= numberWeight
		case lightWords[m.term]:
			m.weight *= lightWeight
		case m.postings == nil:
			m.weight *= unknownWeight
		}
		if m.repeated {
			m.weight *= repeatedWeight
		}
	}
	k.mendSpelling()
	k.scale = scaleOf(k.matches)
}

// scaleOf divides by the Euclidean length of the weights, which puts short and
// long queries on one scale.
func scaleOf(matches []match) float64 {
	var squares float64
	for i := range matches {
		squares += matches[i].weight * matches[i].weight
	}
	if squares == 0 {
		return 0
	}
	return weightScale / math.Sqrt(squares)
}

func (m *match) scaled(scale float64) uint32 { return uint32(math.Ceil(m.weight * scale)) }

// gatherWords fills the evidence of every slot.
func (k *contest[T]) gatherWords() {
	k.evidence = slices.Grow(k.evidence[:0], len(k.records))[:len(k.records)]
	clear(k.evidence)
	for i := range k.matches {
		accumulate(k.evidence, k.matches[i].postings, k.matches[i].scaled(k.scale))
	}
}

// evidenceOf is what gatherWords would give one document for these matches.
func (r *record[T]) evidenceOf(matches []match, scale float64) (sum evidence) {
	for i := range matches {
		if e := r.entry(matches[i].term); e != nil {
			sum += evidence(matches[i].scaled(scale) * uint32(e.impact))
		}
	}
	return sum
}

func (k *contest[T]) markNames() {
	for _, p := range k.postings[k.loose] {
		k.evidence[p.slot()] |= looseName
	}
	for _, p := range k.postings[k.spelled] {
		k.evidence[p.slot()] |= nameBits
	}
}
