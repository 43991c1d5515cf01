package search

import (
	"cmp"
	"slices"
	"strings"
)

// A disambiguation is what tells a skill from similar ones: its negative intents, which are
// requests that it is not for, and the keywords that set it apart from its near-duplicates.
type disambiguation struct {
	negatives []negativeIntent
	positives [][]term // each text that a negative is compared with

	keywords [][]term
	// name and description hold the terms of those fields, without the keywords.
	name, description []term
}

type negativeIntent struct {
	text  string
	terms []term
}

func (a *analyzer) disambiguationOf(doc *Document) *disambiguation {
	if len(doc.Negatives) == 0 && len(doc.Keywords) == 0 {
		return nil
	}
	d := new(disambiguation)
	for _, text := range doc.Negatives {
		d.negatives = append(d.negatives, negativeIntent{text, a.phrase(text)})
	}
	if len(d.negatives) > 0 {
		about := slices.Concat([]string{namespaceOf(doc.ID), doc.Name, doc.Title, doc.Description}, doc.Keywords, doc.Tags)
		d.positives = append(d.positives, a.phrase(strings.Join(about, " ")))
		for _, text := range slices.Concat(doc.Intents, doc.Examples) {
			d.positives = append(d.positives, a.phrase(text))
		}
	}

	for _, text := range doc.Keywords {
		if keyword := a.phrase(text); len(keyword) > 0 {
			d.keywords = append(d.keywords, keyword)
		}
	}
	if len(d.keywords) > 0 {
		declared := distinct(slices.Concat(d.keywords...))
		isNoise := func(t term) bool { return t.isPair() || t.isParticle() || containsTerm(declared, t) }
		d.name = slices.DeleteFunc(a.phrase(doc.Name), isNoise)
		d.description = slices.DeleteFunc(a.phrase(cmp.Or(doc.Description, doc.Title, doc.Name)), isNoise)
	}
	return d
}

const (
	// negativeFactor puts a good match below an ordinary one.
	negativeFactor = 0.25
	// particleWeight is on the scale of idf, and so small that it only breaks ties.
	particleWeight = 0.01
)

// closerNegative returns a negative intent that is more similar to the query than any positive text is, or nil.
// A text is more similar if it matches more of the query's weight, or the same weight while the query contains all of it.
// So words that both sides share decide nothing: "weather" is no closer to "past weather" than to a forecast's description.
func (d *disambiguation) closerNegative(queryTerms []match) *negativeIntent {
	if d == nil {
		return nil
	}
	var nearest *negativeIntent
	var best similarity
	for i := range d.negatives {
		n := similarityOf(d.negatives[i].terms, queryTerms)
		if n.weight > particleWeight && n.exceeds(best) && !n.isIncidental(queryTerms) {
			nearest, best = &d.negatives[i], n
		}
	}
	asClose := func(positive []term) bool { return !best.exceeds(similarityOf(positive, queryTerms)) }
	if nearest == nil || slices.ContainsFunc(d.positives, asClose) {
		return nil
	}
	return nearest
}

type similarity struct {
	weight float64 // of the query's terms that are in the text
	share  float64 // of the text's terms that are in the query
}

func similarityOf(text []term, queryTerms []match) (n similarity) {
	shared := 0
	for _, t := range text {
		if m := matchFor(queryTerms, t); m != nil {
			n.weight += max(m.weight, particleWeight)
			shared++
		}
	}
	n.share = float64(shared) / float64(max(1, len(text)))
	return n
}

// isIncidental reports whether the shared words are less than half of the text, and of the query's weight.
func (n similarity) isIncidental(queryTerms []match) bool {
	if n.share >= 0.5 {
		return false
	}
	var total float64
	for i := 0; i < len(queryTerms) && total <= 2*n.weight; i++ {
		total += queryTerms[i].weight
	}
	return total > 2*n.weight
}

func (n similarity) exceeds(other similarity) bool {
	return n.weight > other.weight || n.weight == other.weight && n.share == 1 && other.share < 1
}
