package search

import (
	"cmp"
	"slices"
	"strings"
)

// A boundary is what a skill says of where it stops: the requests that it is not
// for, and the keywords that part it from its twins.
type boundary struct {
	negatives []statement
	positives [][]term // each text that a negative is weighed against

	keywords [][]term
	// name and gist are the terms of the name and the description, less keywords.
	name, gist []term
}

// A statement is a negative intent.
type statement struct {
	text  string
	terms []term
}

func (a *analyzer) boundaryOf(doc *Document) *boundary {
	if len(doc.Negatives) == 0 && len(doc.Keywords) == 0 {
		return nil
	}
	b := new(boundary)
	for _, text := range doc.Negatives {
		b.negatives = append(b.negatives, statement{text, a.phrase(text)})
	}
	if len(b.negatives) > 0 {
		about := slices.Concat([]string{doc.Name, doc.Title, doc.Description}, doc.Keywords, doc.Tags)
		b.positives = append(b.positives, a.phrase(strings.Join(about, " ")))
		for _, text := range slices.Concat(doc.Intents, doc.Examples) {
			b.positives = append(b.positives, a.phrase(text))
		}
	}

	for _, text := range doc.Keywords {
		if keyword := a.phrase(text); len(keyword) > 0 {
			b.keywords = append(b.keywords, keyword)
		}
	}
	if len(b.keywords) > 0 {
		declared := distinct(slices.Concat(b.keywords...))
		isNoise := func(t term) bool { return t.isPair() || t.isParticle() || holds(declared, t) }
		b.name = slices.DeleteFunc(a.phrase(doc.Name), isNoise)
		b.gist = slices.DeleteFunc(a.phrase(cmp.Or(doc.Description, doc.Title, doc.Name)), isNoise)
	}
	return b
}

const (
	// negativeFactor puts a good match below an ordinary one.
	negativeFactor = 0.25
	// particleWeight is in the units of rarity, and only settles a tie.
	particleWeight = 0.01
)

// nearerNegative gives a negative intent that is nearer to the request than any
// positive text is, or nil. Nearer means that it holds more of the request's
// weight, or as much and the request says all of it. Words that both sides hold
// thus decide nothing: "weather" is no nearer to "past weather" than to the
// description of a forecast.
func (b *boundary) nearerNegative(asked []match) *statement {
	if b == nil {
		return nil
	}
	var total float64
	for i := range asked {
		total += asked[i].weight
	}
	var nearest *statement
	var best nearness
	for i := range b.negatives {
		n := nearnessOf(b.negatives[i].terms, asked)
		// A stray word in common is not nearness.
		if (n.share >= 0.5 || n.weight >= total/2) && n.weight > particleWeight && n.exceeds(best) {
			nearest, best = &b.negatives[i], n
		}
	}
	if nearest == nil || slices.ContainsFunc(b.positives, func(p []term) bool { return !best.exceeds(nearnessOf(p, asked)) }) {
		return nil
	}
	return nearest
}

type nearness struct {
	weight float64 // of the request's terms that a text holds
	share  float64 // of the text's terms that the request holds
}

func nearnessOf(text []term, asked []match) (n nearness) {
	shared := 0
	for i := range asked {
		if holds(text, asked[i].term) {
			n.weight += max(asked[i].weight, particleWeight)
			shared++
		}
	}
	n.share = float64(shared) / float64(max(1, len(text)))
	return n
}

func (n nearness) exceeds(other nearness) bool {
	return n.weight > other.weight || n.weight == other.weight && n.share == 1 && other.share < 1
}
