package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Use is a request that led to a successful call of a skill.
type Use struct {
	Request string
	Caller  string
	Weight  float64   // 1 when new, fading towards 0
	Vector  []float32 // of the request, or nil
}

// Lessons is what a skill's uses teach, ready for an index. It keeps no text.
type Lessons struct {
	entries entries // see asLearned
	uses    int
	vector  vector // the weighted sum of the requests' vectors
	// joinedLength is the length of that vector plus the document's own, or 0 if either is missing.
	joinedLength float32
}

const (
	// A skill keeps its commonest terms: baseTerms and termsPerUse for each use, up to maxLearnedTerms.
	baseTerms, termsPerUse, maxLearnedTerms = 36, 5, 512

	// These are BM25's k1, b and average length. The first is high, so that a term gains much from being used again.
	learnedSaturation, learnedLengthPenalty, learnedLength = 2.2, 0.4, 60

	// corroborated, as the fields of a learned entry, marks a term that several callers used.
	corroborated = 1
)

// asLearned returns the term that indexes the skills that were used for a request with t in it.
func (t term) asLearned() term { return (t * 0xc2b2ae3d27d4eb4f) &^ kindBits }

// isLearnable leaves out numbers, which in a request are parameter values.
func (t term) isLearnable() bool { return !t.isParticle() && !t.isNumber() }

// Study does the costly part of learning, and takes no lock. It returns nil for no uses.
// One caller's uses count as the square root of their number, so that many callers outweigh a busy one.
func Study(uses []Use) *Lessons {
	if len(uses) == 0 {
		return nil
	}
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)

	byCaller := map[string][]Use{}
	for _, use := range uses {
		byCaller[use.Caller] = append(byCaller[use.Caller], use)
	}
	tallies, own := map[term]tally{}, map[term]float64{}
	var sum []float32
	for _, caller := range slices.Sorted(maps.Keys(byCaller)) {
		clear(own)
		for _, use := range byCaller[caller] {
			for _, t := range a.phrase(use.Request) {
				if t.isLearnable() {
					own[t] += use.Weight
				}
			}
			sum = addScaled(sum, use.Vector, use.Weight/math.Sqrt(float64(len(byCaller[caller]))))
		}
		for t, weight := range own {
			tallies[t] = tally{tallies[t].weight + min(weight, math.Sqrt(weight)), tallies[t].callers + 1}
		}
	}
	kept := min(maxLearnedTerms, baseTerms+termsPerUse*len(uses))
	return &Lessons{entries: commonest(tallies, kept), uses: len(uses), vector: meanOf([][]float32{sum})}
}

// A tally is how much one term was used for a skill.
type tally struct {
	weight  float64
	callers int
}

// addScaled ignores a vector whose length is not that of the first.
func addScaled(sum, v []float32, factor float64) []float32 {
	if len(sum) == 0 {
		sum = make([]float32, len(v))
	}
	if len(v) == len(sum) {
		for i := range v {
			sum[i] += v[i] * float32(factor)
		}
	}
	return sum
}

// commonest weighs every term against the number of all, so a skill that was taught everything gains little from any.
func commonest(tallies map[term]tally, limit int) entries {
	terms := slices.SortedFunc(maps.Keys(tallies), func(a, b term) int {
		return cmp.Or(cmp.Compare(tallies[b].weight, tallies[a].weight), cmp.Compare(a, b))
	})
	length := 1 - learnedLengthPenalty + learnedLengthPenalty*max(1, float64(len(terms))/learnedLength)
	list := make(entries, min(len(terms), limit))
	for i := range list {
		used := tallies[terms[i]]
		weight := used.weight / length
		list[i] = entry{term: terms[i].asLearned(), impact: uint8(math.Ceil(fullImpact * weight / (weight + learnedSaturation)))}
		if used.callers > 1 {
			list[i].fields = corroborated
		}
	}
	slices.SortFunc(list, func(a, b entry) int { return cmp.Compare(a.term, b.term) })
	return list
}

// SetLessons replaces what a document has learned; nil forgets. Put and Update keep the lessons,
// and Delete drops them. It ignores an unknown ID.
func (x *Index[T]) SetLessons(id string, lessons *Lessons) {
	if lessons != nil {
		lessons = new(*lessons)
		lessons.entries = slices.Clone(lessons.entries)
	}

	x.mu.Lock()
	defer x.mu.Unlock()
	if s, ok := x.slots[id]; ok {
		n := x.namespace(namespaceOf(id))
		x.unlistLessons(s, n)
		x.lessons[s] = lessons
		x.listLessons(s, n)
	}
}

func (x *Index[T]) listLessons(s slot, n *namespace) {
	if l := x.lessons[s]; l != nil {
		for i := range l.entries {
			x.addPosting(s, &l.entries[i], n.private)
		}
		x.countUses(l, n, 1)
		l.join(&x.vectors[s])
	}
}

func (x *Index[T]) unlistLessons(s slot, n *namespace) {
	if l := x.lessons[s]; l != nil {
		for i := range l.entries {
			x.removePosting(&l.entries[i])
		}
		x.countUses(l, n, -1)
	}
}

// join is called whenever the lessons or the document's own vector change.
func (l *Lessons) join(own *vector) {
	l.joinedLength = 0
	if own.components != nil && len(own.components) == len(l.vector.components) {
		l.joinedLength = float32(math.Sqrt(float64(max(0, own.agreement+l.vector.agreement+2*own.cosine(&l.vector)))))
	}
}

// A useCount sums the uses of some documents.
type useCount struct {
	all    int
	single int // those that are a document's only one
}

func (c *useCount) add(other useCount) { c.all, c.single = c.all+other.all, c.single+other.single }

func (x *Index[T]) countUses(l *Lessons, n *namespace, sign int) {
	change := useCount{all: sign * l.uses}
	if l.uses == 1 {
		change.single = sign
	}
	n.used.add(change)
	x.used.add(change)
	if !n.private {
		x.publicUsed.add(change)
	}
}
