package search

import "slices"

// A posting packs a slot and an impact into four bytes, since a search spends
// most of its time reading them.
type posting uint32

func newPosting(s slot, impact uint8) posting { return posting(s)<<8 | posting(impact) }
func (p posting) slot() slot                  { return slot(p >> 8) }
func (p posting) impact() uint32              { return uint32(p & 0xff) }

// A postingList has the public documents first, so that a caller who sees only those needs no filter.
// There is no other order.
type postingList struct {
	all     []posting
	public  uint32 // how many are public
	version uint64 // changes with its private postings, and never repeats
}

// addPosting takes an entry of the record in slot s.
func (x *Index[T]) addPosting(s slot, e *entry, private bool) {
	list := x.postings[e.term]
	e.position = uint32(len(list.all))
	list.all = append(list.all, newPosting(s, e.impact))
	if private {
		list.version = x.nextVersion()
	} else {
		x.swapPosting(list, e, list.public)
		list.public++
	}
	x.postings[e.term] = list
}

// removePosting fills the gap from the end, so there are no tombstones to skip and nothing to compact later.
func (x *Index[T]) removePosting(e *entry) {
	list := x.postings[e.term]
	last := uint32(len(list.all) - 1)
	if last == 0 {
		delete(x.postings, e.term)
		return
	}
	if e.position < list.public {
		list.public--
		x.swapPosting(list, e, list.public)
	} else {
		list.version = x.nextVersion()
	}
	x.swapPosting(list, e, last)

	if list.all = list.all[:last]; len(list.all) < cap(list.all)/4 {
		list.all = slices.Clone(list.all)
	}
	x.postings[e.term] = list
}

func (x *Index[T]) nextVersion() uint64 {
	x.lastVersion++
	return x.lastVersion
}

// swapPosting exchanges an entry's posting with the one at another position.
func (x *Index[T]) swapPosting(list postingList, e *entry, position uint32) {
	if position == e.position {
		return
	}
	other := list.all[position]
	list.all[position], list.all[e.position] = list.all[e.position], other
	moved := x.records[other.slot()].entries.find(e.term)
	if moved == nil {
		moved = x.lessons[other.slot()].entries.find(e.term)
	}
	moved.position, e.position = e.position, position
}
