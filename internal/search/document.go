package search

import (
	"cmp"
	"math"
	"slices"
)

// A Document is the text by which a skill is found.
type Document struct {
	ID string // "namespace/name", unique in an index

	Name, Title, Description, Category, Usage string

	Tags, Keywords, Intents, Examples []string
	Negatives                         []string // what the skill is not for; never matched
	Params                            []string // names and descriptions
	Enums                             []string
}

// A field is a group of texts that share a weight and a length.
type field struct {
	weight float64
	// usualLength, in words, stands where BM25 has the catalog's average. Being
	// fixed, it lets a term's impact be worked out once, from its document alone.
	usualLength   float64
	lengthPenalty float64 // BM25's b
	// once is for lists, where a word comes again because the items resemble each
	// other, and not because the skill is more about it.
	once  bool
	texts func(*Document) []string
}

var fields = []field{
	{weight: 1.4, usualLength: 5, lengthPenalty: 0.75,
		texts: func(d *Document) []string { return []string{d.Name, d.Title} }},
	{weight: 1, usualLength: 12, lengthPenalty: 0.6,
		texts: func(d *Document) []string { return []string{d.Description} }},
	{weight: 2, usualLength: 6, lengthPenalty: 0.75, once: true,
		texts: func(d *Document) []string { return d.Keywords }},
	{weight: 1, usualLength: 6, lengthPenalty: 0.75, once: true,
		texts: func(d *Document) []string { return append([]string{d.Category}, d.Tags...) }},
	{weight: 0.5, usualLength: 40, lengthPenalty: 0.75,
		texts: func(d *Document) []string { return d.Intents }},
	{weight: 0.5, usualLength: 40, lengthPenalty: 0.75,
		texts: func(d *Document) []string { return d.Examples }},
	{weight: 0.7, usualLength: 30, lengthPenalty: 0.9, once: true,
		texts: func(d *Document) []string { return d.Params }},
	{weight: 0.7, usualLength: 10, lengthPenalty: 0.75, once: true,
		texts: func(d *Document) []string { return d.Enums }},
	{weight: 0.25, usualLength: 100, lengthPenalty: 0.75, once: true,
		texts: func(d *Document) []string { return []string{d.Usage} }},
}

// weightAt is what one use of a term is worth in a field of that many words.
func (f *field) weightAt(length float64) float64 {
	return f.weight / (1 - f.lengthPenalty + f.lengthPenalty*length/f.usualLength)
}

const (
	saturation = 1.4 // BM25's k1
	fullImpact = math.MaxUint8
)

// Analyzed is a document that is ready for an index. It is never changed.
type Analyzed struct {
	id      string
	entries []entry // sorted by term
}

// An entry says how much a document is about a term.
type entry struct {
	term     term
	position uint32 // in the term's postings, once the document is in an index
	impact   uint8  // BM25's saturated frequency, out of fullImpact
}

// An occurrence is one use of a term, weighted by its field.
type occurrence struct {
	term   term
	weight float64
}

// Analyze does the costly part of indexing. It takes no lock, so a large
// catalog can be analysed on every core.
func Analyze(doc Document) *Analyzed {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)

	occurrences := make([]occurrence, 0, 128)
	terms := make([]term, 0, 64)
	for _, field := range fields {
		terms = terms[:0]
		var length, words float64
		for _, text := range field.texts(&doc) {
			terms, words = a.appendTerms(terms, text)
			length += words
		}
		if field.once {
			terms = distinct(terms)
		}
		weight := field.weightAt(length)
		for _, t := range terms {
			occurrences = append(occurrences, occurrence{t, weight})
		}
	}

	id, _ := a.nameTerms(doc.ID)
	name, looseName := a.nameTerms(doc.Name)
	occurrences = append(occurrences, occurrence{term: id}, occurrence{term: name}, occurrence{term: looseName})
	return &Analyzed{id: doc.ID, entries: entriesOf(occurrences)}
}

// entriesOf sums each term's weights over all fields and only then saturates
// them, so that saying a word everywhere soon stops paying.
func entriesOf(occurrences []occurrence) []entry {
	slices.SortFunc(occurrences, func(a, b occurrence) int { return cmp.Compare(a.term, b.term) })
	entries := make([]entry, 0, len(occurrences))
	var frequency float64
	for i, o := range occurrences {
		frequency += o.weight
		if i+1 == len(occurrences) || occurrences[i+1].term != o.term {
			impact := math.Ceil(fullImpact * frequency / (frequency + saturation))
			entries = append(entries, entry{term: o.term, impact: uint8(impact)})
			frequency = 0
		}
	}
	return entries
}
