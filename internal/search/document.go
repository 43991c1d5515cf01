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
	usualLength float64
	texts       func(*Document) []string
}

var fields = []field{
	{1, 5, func(d *Document) []string { return []string{d.Name, d.Title} }},
	{1, 12, func(d *Document) []string { return []string{d.Description} }},
	{1, 6, func(d *Document) []string { return append([]string{d.Category}, d.Tags...) }},
	{2, 6, func(d *Document) []string { return d.Keywords }},
	{0.5, 40, func(d *Document) []string { return d.Intents }},
	{0.5, 40, func(d *Document) []string { return d.Examples }},
	{0.5, 30, func(d *Document) []string { return d.Params }},
	{1, 10, func(d *Document) []string { return d.Enums }},
	{0.25, 100, func(d *Document) []string { return []string{d.Usage} }},
}

var (
	saturation    = 1.2  // BM25's k1
	lengthPenalty = 0.75 // BM25's b
)

const fullImpact = math.MaxUint8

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
		weight := field.weight / (1 - lengthPenalty + lengthPenalty*length/field.usualLength)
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
