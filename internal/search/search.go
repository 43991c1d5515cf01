package search

import (
	"math"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// A Query asks an index for its best documents.
type Query[T any] struct {
	Text     string // blank to browse
	Limit    int    // 0 for every hit
	MinScore float64
	// Private names the private namespaces that the caller sees. The others have no effect on the results.
	Private access.Patterns
	// Accept filters documents before the limit; nil accepts all. It is called only
	// for candidates, under the index's lock, and must not use the index.
	Accept func(T) bool
	// Collapse shows only the best of the hits with one Fingerprint, and Limit counts them once.
	Collapse bool
	// Distinct names documents that never collapse; nil names none. It is called as Accept is.
	Distinct func(T) bool
	// Vectors has a unit vector for each of QueryPassages(Text); nil means a lexical search.
	Vectors [][]float32
	// IgnoreLessons ranks as if no skill had been used.
	IgnoreLessons bool
	Explain       bool
}

// A Hit is a document's value, with its score from 0 to 1.
type Hit[T any] struct {
	Value       T
	Score       float64
	Explanation *api.Explanation // when the query asks
	Copies      []T              // the hits that were collapsed into this one, best first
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
		var found collapsed
		return x.hits(x.browse(&q, &found), &found, q.Explain, x.explainSignals)
	}

	r := parsedQueries.Get().(*parsedQuery)
	defer r.release()
	r.analyze(q.Text)

	x.mu.RLock()
	defer x.mu.RUnlock()
	if x.open(&r.view, q.Private); r.view.size == 0 {
		return nil
	}
	rk := ranker[T]{Index: x, parsedQuery: r, query: &q}
	rk.score()
	return x.hits(rk.rank(), &rk.collapsed, q.Explain, rk.explain)
}

func (x *Index[T]) hits(ranked []candidate, found *collapsed, explained bool, explain func(candidate) *api.Explanation) []Hit[T] {
	hits := make([]Hit[T], len(ranked))
	for i, c := range ranked {
		hits[i] = Hit[T]{Value: x.records[c.slot].value, Score: c.score}
		if found.copies != nil {
			hits[i].Copies = x.copiesOf(c.slot, found)
		}
		if explained {
			hits[i].Explanation = explain(c)
		}
	}
	return hits
}

// A ranker is one search in progress, under the index's read lock.
type ranker[T any] struct {
	*Index[T]
	*parsedQuery
	query *Query[T]

	keywordHits      []candidate // see bestKeywordHits
	keywordHitsKnown bool
	collapsed        collapsed
}

// score gives every document its raw score.
func (rk *ranker[T]) score() {
	rk.weighTerms()
	rk.scoreTerms()
	rk.scoreVectors()
	rk.addLifts()
	rk.markNames()
}

// rank selects the top hits. Reading a document's record costs a cache miss, so it first shortlists
// by raw score alone. Only if filters or health leave the results short does it go on to the rest,
// most of which fall below a rising threshold.
func (rk *ranker[T]) rank() []candidate {
	q := rk.query
	live, zombies := topK{size: max(q.Limit, strongMatchRank)}, topK{size: q.Limit}
	threshold := minRawScore(q.MinScore)
	consider := func(s slot) {
		c := rk.candidate(s)
		if c.relevance == 0 || c.score < q.MinScore || !live.admits(&c) {
			return
		}
		if c.zombie {
			if zombies.admits(&c) && rk.eligible(c.slot) {
				zombies.add(c)
			}
		} else if rk.eligible(c.slot) {
			live.add(c)
			threshold = max(threshold, minRawScore(live.minScore()))
		}
	}

	cutoff := rk.shortlist(threshold, live.size)
	for _, s := range rk.shortlisted {
		if rk.rawScores[s] >= max(cutoff, threshold) {
			consider(s)
		}
	}
	for s := 0; threshold < cutoff; s++ {
		if s = nextAtLeast(threshold, rk.rawScores, s); s == len(rk.rawScores) {
			break
		}
		if rk.rawScores[s] < cutoff {
			consider(slot(s))
		}
	}
	return merge(rk.promoteParts(live.ranked()), rk.demote(zombies.ranked()), q.Limit, q.MinScore)
}

// shortlist collects every slot that reaches the cutoff, and some that don't. The cutoff
// is a little below the raw score of the last hit wanted.
func (q *parsedQuery) shortlist(least rawScore, size int) (cutoff rawScore) {
	const maxPlaces, slack = 128, 32
	q.shortlisted, cutoff = q.shortlisted[:0], least
	var buffer [maxPlaces]rawScore
	best := buffer[:min(size, maxPlaces)] // in descending order
	for s := nextAtLeast(cutoff, q.rawScores, 0); s < len(q.rawScores); s = nextAtLeast(cutoff, q.rawScores, s+1) {
		q.shortlisted = append(q.shortlisted, slot(s))
		e, place := q.rawScores[s], len(best)-1
		if e <= best[place] {
			continue
		}
		for ; place > 0 && e > best[place-1]; place-- {
			best[place] = best[place-1]
		}
		best[place] = e
		last := best[len(best)-1]
		cutoff = max(cutoff, last-last/slack)
	}
	return cutoff
}

// candidate scores a document against the whole query.
func (rk *ranker[T]) candidate(s slot) candidate {
	e := rk.rawScores[s]
	if e&nameBits == 0 {
		c := rk.newCandidate(s, e.relevance(), rk.matches)
		if (c.zombie || c.negative != nil) && rk.ownScore(s) < e {
			// Use does not overrule the sweeper, or the publisher.
			return rk.newCandidate(s, rk.ownScore(s).relevance(), rk.matches)
		}
		return c
	}
	r := &rk.records[s]
	c := candidate{score: r.signals.Health, zombie: r.signals.Zombie, id: r.id, slot: s, relevance: 1, named: true}
	if !c.zombie {
		c.score = e.nameScore(r.signals.Health)
	}
	return c
}

// newCandidate applies health and negative intents to a relevance.
func (rk *ranker[T]) newCandidate(s slot, relevance float64, queryTerms []match) candidate {
	r := &rk.records[s]
	c := candidate{score: relevance * r.signals.Health, zombie: r.signals.Zombie, id: r.id, slot: s, relevance: relevance}
	if c.negative = r.disambiguation.closerNegative(queryTerms); c.negative != nil {
		c.score *= negativeFactor
	}
	return c
}

func (rk *ranker[T]) eligible(s slot) bool {
	return rk.query.accepts(&rk.records[s]) && !rk.losesToNearDuplicate(s) && !rk.isCopy(s)
}
