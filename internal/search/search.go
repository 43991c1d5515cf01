package search

import (
	"math"
	"strings"

	"skillshub/api"
)

// A Query asks an index for its best documents.
type Query[T any] struct {
	Text     string // blank to browse
	Limit    int    // 0 for every hit
	MinScore float64
	// Accept filters documents before the limit; nil accepts all. It is asked
	// only about contenders, under the index's lock, and must not use the index.
	Accept func(T) bool
	// Vectors has a unit vector for each of QueryPassages(Text); nil ranks by words alone.
	Vectors [][]float32
	Explain bool
}

// A Hit is a document's value, with its score from 0 to 1.
type Hit[T any] struct {
	Value       T
	Score       float64
	Explanation *api.Explanation // when the query asks
}

func (q *Query[T]) accepts(r *record[T]) bool { return q.Accept == nil || q.Accept(r.value) }

// Search gives the best hits first. Blank text browses: live skills come before
// zombies, then by health and by ID, and the score is the health.
func (x *Index[T]) Search(q Query[T]) []Hit[T] {
	if q.Limit <= 0 {
		q.Limit = math.MaxInt
	}
	if strings.TrimSpace(q.Text) == "" {
		x.mu.RLock()
		defer x.mu.RUnlock()
		return x.hits(x.browse(&q), q.Explain, x.explainStanding)
	}

	r := requests.Get().(*request)
	defer r.release()
	r.analyze(q.Text)

	x.mu.RLock()
	defer x.mu.RUnlock()
	if len(x.slots) == 0 {
		return nil
	}
	k := contest[T]{Index: x, request: r, query: &q}
	k.weighWords()
	k.gatherWords()
	k.gatherMeaning()
	k.markNames()
	return x.hits(k.rank(), q.Explain, k.explain)
}

func (x *Index[T]) hits(ranked []contender, explained bool, explain func(contender) *api.Explanation) []Hit[T] {
	hits := make([]Hit[T], len(ranked))
	for i, c := range ranked {
		hits[i] = Hit[T]{Value: x.records[c.slot].value, Score: c.score}
		if explained {
			hits[i].Explanation = explain(c)
		}
	}
	return hits
}

// A contest is one search in progress, under the index's read lock.
type contest[T any] struct {
	*Index[T]
	*request
	query *Query[T]

	chosen      []contender // see chosenByKeyword
	chosenKnown bool
}

// rank picks the winners. Reading a document's record costs a cache miss, so it
// first shortlists by evidence alone. Only if filters or health leave places
// open does it go on to the rest, most of which fall below a rising bar.
func (k *contest[T]) rank() []contender {
	q := k.query
	live, zombies := podium{places: max(q.Limit, clearPlace)}, podium{places: q.Limit}
	bar := evidenceFor(q.MinScore)
	consider := func(s slot) {
		c := k.contender(s)
		if c.score < q.MinScore || !live.admits(&c) {
			return
		}
		if c.zombie {
			if zombies.admits(&c) && k.eligible(c.slot) {
				zombies.add(c)
			}
		} else if k.eligible(c.slot) {
			live.add(c)
			bar = max(bar, evidenceFor(live.scoreToMatch()))
		}
	}

	cut := k.shortlist(bar, live.places)
	for _, s := range k.shortlisted {
		if k.evidence[s] >= max(cut, bar) {
			consider(s)
		}
	}
	for s := 0; bar < cut; s++ {
		if s = nextReaching(bar, k.evidence, s); s == len(k.evidence) {
			break
		}
		if k.evidence[s] < cut {
			consider(slot(s))
		}
	}
	return merge(k.answerParts(live.ranked()), k.demote(zombies.ranked()), q.Limit, q.MinScore)
}

// shortlist gathers every slot that reaches the cut, and some that don't. The cut
// lies a little below the evidence that would take the last place.
func (r *request) shortlist(least evidence, places int) (cut evidence) {
	const mostPlaces, slack = 128, 32
	r.shortlisted, cut = r.shortlisted[:0], least
	var buffer [mostPlaces]evidence
	best := buffer[:min(places, mostPlaces)] // falling
	for s := nextReaching(cut, r.evidence, 0); s < len(r.evidence); s = nextReaching(cut, r.evidence, s+1) {
		r.shortlisted = append(r.shortlisted, slot(s))
		e, place := r.evidence[s], len(best)-1
		if e <= best[place] {
			continue
		}
		for ; place > 0 && e > best[place-1]; place-- {
			best[place] = best[place-1]
		}
		best[place] = e
		last := best[len(best)-1]
		cut = max(cut, last-last/slack)
	}
	return cut
}

// contender scores a document against the whole request.
func (k *contest[T]) contender(s slot) contender {
	e := k.evidence[s]
	if e&nameBits == 0 {
		return k.judge(s, e.relevance(), k.matches)
	}
	r := &k.records[s]
	c := contender{score: r.standing.Health, zombie: r.standing.Zombie, id: r.id, slot: s, relevance: 1, named: true}
	if !c.zombie {
		c.score = e.nameScore(r.standing.Health)
	}
	return c
}

// judge applies health and negative intents to a relevance.
func (k *contest[T]) judge(s slot, relevance float64, asked []match) contender {
	r := &k.records[s]
	c := contender{score: relevance * r.standing.Health, zombie: r.standing.Zombie, id: r.id, slot: s, relevance: relevance}
	if c.negative = r.boundary.nearerNegative(asked); c.negative != nil {
		c.score *= negativeFactor
	}
	return c
}

func (k *contest[T]) eligible(s slot) bool {
	return k.query.accepts(&k.records[s]) && !k.losesToTwin(s)
}
