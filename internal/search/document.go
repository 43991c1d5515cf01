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
	// Content tells which documents are copies of each other.
	Content Fingerprint

	Name, Title, Description, Category, Usage string

	Tags, Keywords, Intents, Examples []string
	Negatives                         []string // what the skill is not for; never matched
	Params                            []string // names and descriptions
	Enums                             []string
}

func namespaceOf(id string) string {
	name, _, _ := strings.Cut(id, "/")
	return name
}

// A field is a group of texts that share a weight and a length.
type field struct {
	name   string
	weight float64
	// averageLength, in distinct words, replaces BM25's average field length.
	// It is fixed, so that a term's impact depends on its own document alone.
	averageLength float64
	lengthPenalty float64 // BM25's b
	spellChecked  bool    // its words are used to correct typos and complete prefixes
	texts         func(*Document) []string
}

// fields are in order of priority: a term's impact comes from the first field that contains it.
var fields = []field{
	{name: "name", weight: 2.6, averageLength: 3, lengthPenalty: 0.4, spellChecked: true,
		texts: func(d *Document) []string { return []string{d.Name} }},
	{name: "description", weight: 1, averageLength: 12, lengthPenalty: 0.25, spellChecked: true,
		texts: func(d *Document) []string { return []string{d.Description} }},
	{name: "title", weight: 1, averageLength: 4, lengthPenalty: 0.5, spellChecked: true,
		texts: func(d *Document) []string { return []string{d.Title} }},
	{name: "keywords", weight: 1, averageLength: 6, lengthPenalty: 0.5, spellChecked: true,
		texts: func(d *Document) []string { return d.Keywords }},
	{name: "tags", weight: 0.7, averageLength: 6, lengthPenalty: 0.5, spellChecked: true,
		texts: func(d *Document) []string { return append([]string{d.Category}, d.Tags...) }},
	{name: "enums", weight: 0.45, averageLength: 13, lengthPenalty: 0.25,
		texts: func(d *Document) []string { return d.Enums }},
	{name: "params", weight: 0.8, averageLength: 20, lengthPenalty: 0.6,
		texts: func(d *Document) []string { return d.Params }},
	{name: "namespace", weight: 0.7, averageLength: 2, lengthPenalty: 0.25, spellChecked: true,
		texts: func(d *Document) []string { return []string{namespaceOf(d.ID)} }},
	{name: "intents", weight: 0.42, averageLength: 30, lengthPenalty: 0.25, spellChecked: true,
		texts: func(d *Document) []string { return d.Intents }},
	{name: "examples", weight: 0.42, averageLength: 30, lengthPenalty: 0.25,
		texts: func(d *Document) []string { return d.Examples }},
	{name: "usage", weight: 0.25, averageLength: 100, lengthPenalty: 0.75,
		texts: func(d *Document) []string { return []string{d.Usage} }},
}

const (
	saturation = 1.1 // BM25's k1
	fullImpact = math.MaxUint8
)

// impactAt returns a term's impact, its quantized BM25 weight, in a field of that many words.
func (f *field) impactAt(length float64) uint8 {
	weight := f.weight / (1 - f.lengthPenalty + f.lengthPenalty*length/f.averageLength)
	return uint8(math.Ceil(fullImpact * weight / (weight + saturation)))
}

// Analyzed is a document that is ready for an index. It is never changed.
type Analyzed struct {
	id             string
	content        Fingerprint
	entries        []entry         // sorted by term
	words          string          // for the vocabulary, distinct and separated by spaces
	disambiguation *disambiguation // nil without keywords or negative intents
}

// An entry is one term of a document, in the forward index.
type entry struct {
	term     term
	position uint32 // in the term's postings, once the document is in an index
	fields   uint16 // a bit for each field that contains the term
	impact   uint8  // out of fullImpact
}

// entries are sorted by term.
type entries []entry

// find returns nil for a term that is not there.
func (list entries) find(t term) *entry {
	i, found := slices.BinarySearchFunc(list, t, func(e entry, t term) int { return cmp.Compare(e.term, t) })
	if !found {
		return nil
	}
	return &list[i]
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
				if field.spellChecked && a.isCorrectable(t) {
					words = append(words, a.textOf(t.start, t.end))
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
	disambiguation := a.disambiguationOf(&doc)
	for _, t := range disambiguation.keywordTerms() {
		entries = append(entries, entry{term: t})
	}
	slices.Sort(words)
	return &Analyzed{
		id: doc.ID, content: doc.Content, entries: dedupeEntries(entries), disambiguation: disambiguation,
		words: strings.Join(slices.Compact(words), " "),
	}
}

// length is in words. CJK text is measured in bigrams, two to a word.
func (t token) length() float64 {
	switch {
	case t.term.isPair():
		return 0.5
	case t.end-t.start == 1 || t.compound:
		return 0
	}
	return 1
}

// dedupeEntries keeps one entry for each term, with the impact of the first field that contains it.
// Repeating a word therefore never raises a score.
func dedupeEntries(entries []entry) []entry {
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
