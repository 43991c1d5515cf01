package search

import (
	"slices"
	"sync"

	"github.com/google/btree"
)

// Signals are the ranking factors that don't depend on the query.
type Signals struct {
	Health float64 // a multiplier from 0 to 1; 1 for a skill with no calls
	Zombie bool
	// Deprecated only decides which of two equal copies is shown.
	Deprecated bool
}

// An Index holds up to 16 million documents, each with a value that searches
// return. It is safe for concurrent use.
type Index[T any] struct {
	mu          sync.RWMutex
	records     []record[T] // by slot
	vectors     []vector    // by slot, apart from the records so that a scan reads little else
	owners      []uint32    // by slot, for the same reason
	lessons     []*Lessons  // by slot; nil for a document that was never used
	slots       map[string]slot
	freeSlots   []slot
	postings    map[term]postingList
	browseOrder *btree.BTreeG[candidate] // in the order of browsing
	vocabulary  vocabulary
	copies      map[Fingerprint][]slot

	namespaces   map[string]*namespace
	private      []*namespace // sorted by name
	publicSize   int          // in documents
	used         useCount
	publicUsed   useCount
	lastVersion  uint64 // of any postingList
	grantedCache grantedCache
}

// A slot is a document's number in the index. It is reused after a delete.
type slot uint32

type record[T any] struct {
	id             string
	signals        Signals
	entries        entries // sorted by term; nil in a free slot
	value          T
	words          string // as in Analyzed
	disambiguation *disambiguation
	copied         bool // another record has its content
	content        Fingerprint
}

// NewIndex returns an empty index.
func NewIndex[T any]() *Index[T] {
	return &Index[T]{
		slots: map[string]slot{}, postings: map[term]postingList{}, namespaces: map[string]*namespace{},
		browseOrder: newBrowseOrder(), vocabulary: newVocabulary(), copies: map[Fingerprint][]slot{},
	}
}

// Put adds a document, or replaces the one with its ID. A search sees the old
// one or the new one, never both or neither.
func (x *Index[T]) Put(doc *Analyzed, value T, signals Signals) {
	entries := slices.Clone(doc.entries)

	x.mu.Lock()
	defer x.mu.Unlock()
	lessons := x.remove(doc.id)
	s, n := x.takeSlot(), x.namespace(namespaceOf(doc.id))
	x.slots[doc.id], n.slots[s] = s, struct{}{}
	x.records[s] = record[T]{doc.id, signals, entries, value, doc.words, doc.disambiguation, false, doc.content}
	x.addCopy(s)
	x.lessons[s] = lessons
	x.browseOrder.ReplaceOrInsert(x.browseItem(s))
	x.list(s, n)
}

// Update changes a document's value and signals, and keeps its text. It
// ignores an unknown ID.
func (x *Index[T]) Update(id string, value T, signals Signals) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if s, ok := x.slots[id]; ok {
		x.browseOrder.Delete(x.browseItem(s))
		x.records[s].value, x.records[s].signals = value, signals
		x.browseOrder.ReplaceOrInsert(x.browseItem(s))
	}
}

// SetVectors gives a document a unit vector for each of its Passages. Put drops
// them, and Update keeps them. It ignores an unknown ID.
func (x *Index[T]) SetVectors(id string, vectors [][]float32) {
	mean := meanOf(vectors)

	x.mu.Lock()
	defer x.mu.Unlock()
	if s, ok := x.slots[id]; ok {
		x.vectors[s] = mean
		if l := x.lessons[s]; l != nil {
			l.join(&mean)
		}
	}
}

// Delete removes a document. It ignores an unknown ID.
func (x *Index[T]) Delete(id string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(id)
}

func (x *Index[T]) takeSlot() slot {
	if last := len(x.freeSlots) - 1; last >= 0 {
		s := x.freeSlots[last]
		x.freeSlots = x.freeSlots[:last]
		return s
	}
	x.records, x.owners = append(x.records, record[T]{}), append(x.owners, public)
	x.vectors, x.lessons = append(x.vectors, vector{}), append(x.lessons, nil)
	return slot(len(x.records) - 1)
}

// remove returns what the document had learned.
func (x *Index[T]) remove(id string) *Lessons {
	s, ok := x.slots[id]
	if !ok {
		return nil
	}
	n, lessons := x.namespace(namespaceOf(id)), x.lessons[s]
	x.unlist(s, n)
	x.removeCopy(s)
	x.browseOrder.Delete(x.browseItem(s))
	x.records[s], x.vectors[s], x.lessons[s] = record[T]{}, vector{}, nil
	x.freeSlots = append(x.freeSlots, s)
	delete(x.slots, id)
	delete(n.slots, s)
	return lessons
}

// list adds a record to everything that depends on whether its namespace is private.
func (x *Index[T]) list(s slot, n *namespace) {
	r := &x.records[s]
	for i := range r.entries {
		x.addPosting(s, &r.entries[i], n.private)
	}
	x.listLessons(s, n)
	x.owners[s] = n.owner()
	x.vocabulary.add(r.words, n.owner())
	if !n.private {
		x.publicSize++
	}
}

// unlist undoes list.
func (x *Index[T]) unlist(s slot, n *namespace) {
	r := &x.records[s]
	for i := range r.entries {
		x.removePosting(&r.entries[i])
	}
	x.unlistLessons(s, n)
	x.owners[s] = public
	x.vocabulary.remove(r.words, n.owner())
	if !n.private {
		x.publicSize--
	}
}
