package search

import (
	"slices"
	"strings"

	"skillshub/internal/domain/access"
)

// A namespace is the documents that are shown or hidden together.
type namespace struct {
	name    string
	number  uint32 // its place in a view
	private bool
	slots   map[slot]struct{}
	used    useCount
}

// SetPrivate hides a namespace from every query that does not name it in Private, or shows it again.
// The name is spelled as in the documents' IDs, and need not have any documents yet.
func (x *Index[T]) SetPrivate(name string, private bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	n := x.namespace(name)
	if n.private == private {
		return
	}
	for s := range n.slots {
		x.unlist(s, n)
	}
	n.private = private
	for s := range n.slots {
		x.list(s, n)
	}
	if at := x.firstPrivateFrom(name); private {
		x.private = slices.Insert(x.private, at, n)
	} else {
		x.private = slices.Delete(x.private, at, at+1)
	}
}

// namespace adds one that is new, as public.
func (x *Index[T]) namespace(name string) *namespace {
	if x.namespaces[name] == nil {
		x.namespaces[name] = &namespace{name: name, number: uint32(len(x.namespaces)), slots: map[slot]struct{}{}}
	}
	return x.namespaces[name]
}

func (x *Index[T]) firstPrivateFrom(name string) int {
	at, _ := slices.BinarySearchFunc(x.private, name, func(n *namespace, name string) int { return strings.Compare(n.name, name) })
	return at
}

// A view is the part of the index that one caller sees. A search reads the index only through its view,
// so the results are those of an index that holds nothing else.
type view struct {
	size       int // in documents
	used       useCount
	everything bool // no document is hidden
	publicOnly bool
	patterns   string    // joined, for the cache
	granted    []bool    // by namespace number: the private ones that are seen
	buffer     []posting // holds the lists that join public and private postings
}

// open sets a view to what some patterns see. It costs the namespaces that they name, not all there are.
func (x *Index[T]) open(v *view, patterns access.Patterns) {
	v.size, v.used, v.buffer = x.publicSize, x.publicUsed, v.buffer[:0]
	if slices.Contains(patterns, access.Everywhere) {
		v.size, v.used = len(x.slots), x.used
	} else if v.size < len(x.slots) && len(patterns) > 0 {
		v.patterns = strings.Join(patterns, " ")
		v.granted = append(v.granted[:0], make([]bool, len(x.namespaces))...)
		for _, pattern := range patterns {
			exact, prefix := access.Expand(pattern)
			v.grant(x.namespaces[exact])
			for i := x.firstPrivateFrom(prefix); prefix != "" && i < len(x.private) && strings.HasPrefix(x.private[i].name, prefix); i++ {
				v.grant(x.private[i])
			}
		}
	}
	v.everything, v.publicOnly = v.size == len(x.slots), v.size == x.publicSize
}

func (v *view) grant(n *namespace) {
	if n != nil && n.private && !v.granted[n.number] {
		v.granted[n.number] = true
		v.size += len(n.slots)
		v.used.add(n.used)
	}
}

// sees takes the number of a namespace that has documents, or public.
func (v *view) sees(owner uint32) bool {
	return v.everything || owner == public || !v.publicOnly && v.granted[owner]
}

// postingsOf returns the visible postings of a term. They are valid until the view is opened again.
func (rk *ranker[T]) postingsOf(t term) []posting {
	list, v := rk.postings[t], &rk.view
	if v.everything {
		return list.all
	}
	shown := list.all[:list.public]
	if v.publicOnly || len(shown) == len(list.all) {
		return shown
	}
	granted := rk.grantedPostingsOf(t, list)
	switch {
	case len(granted) == 0:
		return shown
	case len(shown) == 0:
		return granted
	}
	start := len(v.buffer)
	v.buffer = append(append(v.buffer, shown...), granted...)
	return v.buffer[start:]
}

// grantedPostingsOf returns the private postings that the view sees.
func (rk *ranker[T]) grantedPostingsOf(t term, list postingList) []posting {
	key := grantedKey{rk.view.patterns, t}
	entry := rk.grantedCache.get(key)
	if entry.version != list.version {
		entry = grantedPostings{version: list.version}
		for _, p := range list.all[list.public:] {
			if rk.view.granted[rk.owners[p.slot()]] {
				entry.postings = append(entry.postings, p)
			}
		}
		rk.grantedCache.put(key, entry)
	}
	return entry.postings
}

// public is the owner of every public document. A private one's owner is the number of its namespace.
const public = ^uint32(0)

func (n *namespace) owner() uint32 {
	if n.private {
		return n.number
	}
	return public
}
