package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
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
	name   string
	weight float64
	// usualLength, in distinct words, stands where BM25 has the catalog's average.
	// Being fixed, it lets a term's impact be worked out from its document alone.
	usualLength   float64
	lengthPenalty float64 // BM25's b
	spells        bool    // its words mend typos and complete prefixes
	texts         func(*Document) []string
}

// fields are in order of authority: the first that holds a term sets its worth.
var fields = []field{
	{name: "name", weight: 2.6, usualLength: 3, lengthPenalty: 0.4, spells: true,
		texts: func(d *Document) []string { return []string{d.Name} }},
	{name: "description", weight: 1, usualLength: 12, lengthPenalty: 0.25, spells: true,
		texts: func(d *Document) []string { return []string{d.Description} }},
	{name: "title", weight: 1, usualLength: 4, lengthPenalty: 0.5, spells: true,
		texts: func(d *Document) []string { return []string{d.Title} }},
	{name: "keywords", weight: 1, usualLength: 6, lengthPenalty: 0.5, spells: true,
		texts: func(d *Document) []string { return d.Keywords }},
	{name: "tags", weight: 0.7, usualLength: 6, lengthPenalty: 0.5, spells: true,
		texts: func(d *Document) []string { return append([]string{d.Category}, d.Tags...) }},
	{name: "enums", weight: 0.45, usualLength: 13, lengthPenalty: 0.25,
		texts: func(d *Document) []string { return d.Enums }},
	{name: "params", weight: 0.8, usualLength: 20, lengthPenalty: 0.6,
		texts: func(d *Document) []string { return d.Params }},
	{name: "intents", weight: 0.42, usualLength: 30, lengthPenalty: 0.25, spells: true,
		texts: func(d *Document) []string { return d.Intents }},
	{name: "examples", weight: 0.42, usualLength: 30, lengthPenalty: 0.25,
		texts: func(d *Document) []string { return d.Examples }},
	{name: "usage", weight: 0.25, usualLength: 100, lengthPenalty: 0.75,
		texts: func(d *Document) []string { return []string{d.Usage} }},
}

const (
	saturation = 1.1 // BM25's k1
	fullImpact = math.MaxUint8
)

// impactAt is what a term is worth in a field of that many words.
func (f *field) impactAt(length float64) uint8 {
	weight := f.weight / (1 - f.lengthPenalty + f.lengthPenalty*length/f.usualLength)
	return uint8(math.Ceil(fullImpact * weight / (weight + saturation)))
}

// Analyzed is a document that is ready for an index. It is never changed.
type Analyzed struct {
	id       string
	entries  []entry   // sorted by term
	words    string    // for the vocabulary, distinct and parted by spaces
	boundary *boundary // nil without keywords or negative intents
}

// An entry says how much a document is about a term.
type entry struct {
	term     term
	position uint32 // in the term's postings, once the document is in an index
	fields   uint16 // a bit for each that holds the term
	impact   uint8  // out of fullImpact
}

// Analyze does the costly part of indexing. It takes no lock, so a large
// catalog can be analysed on every core.
func Analyze(doc Document) *Analyzed {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)

	entries := make([]entry, 0, 128)
	tokens := make([]token, 0, 64)
	var words []string
	for i, field := range fields {
		tokens = tokens[:0]
		for _, text := range field.texts(&doc) {
			for _, t := range a.tokenize(text) {
				if !t.searchable() {
					continue
				}
				tokens = append(tokens, t)
				if field.spells && a.isSpelled(t) {
					words = append(words, a.spelling(t.start, t.end))
				}
			}
		}
		slices.SortFunc(tokens, func(a, b token) int { return cmp.Compare(a.term, b.term) })
		length, first := 0.0, len(entries)
		for j, t := range tokens {
			if j == 0 || t.term != tokens[j-1].term {
				entries = append(entries, entry{term: t.term, fields: 1 << i})
				length += t.length()
			}
		}
		impact := field.impactAt(length)
		for j := first; j < len(entries); j++ {
			entries[j].impact = impact
		}
	}

	id, _ := a.nameTerms(doc.ID)
	name, looseName := a.nameTerms(doc.Name)
	entries = append(entries, entry{term: id}, entry{term: name}, entry{term: looseName})
	boundary := a.boundaryOf(&doc)
	for _, t := range boundary.keywordTerms() {
		entries = append(entries, entry{term: t})
	}
	slices.Sort(words)
	return &Analyzed{
		id: doc.ID, entries: firstUses(entries), boundary: boundary,
		words: strings.Join(slices.Compact(words), " "),
	}
}

// length is in words. Unspaced text is measured by its pairs, two to a word.
func (t token) length() float64 {
	switch {
	case t.term.isPair():
		return 0.5
	case t.end-t.start == 1 || t.compound:
		return 0
	}
	return 1
}

// firstUses keeps one entry for each term, with the impact of the first field
// that holds it. Saying a word again, there or anywhere after, adds nothing.
func firstUses(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int {
		if a.term != b.term {
			return cmp.Compare(a.term, b.term)
		}
		return cmp.Compare(a.fields, b.fields)
	})
	kept := entries[:0]
	for _, e := range entries {
		if last := len(kept) - 1; last >= 0 && kept[last].term == e.term {
			kept[last].fields |= e.fields
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}
