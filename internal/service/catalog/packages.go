package catalog

import (
	"context"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/search"
)

// Installable reports whether the entry is a package in service with a version on offer.
func (e *Entry) Installable() bool { return e.Kind.Packaged() && e.discoverable() }

// Named returns the skills of one name in the namespaces that the caller sees, in
// order. It costs one look-up a namespace, however many skills there are.
func (c *Catalog) Named(caller access.Caller, name string) (entries []*Entry) {
	s, suffix, probe := c.snapshot.Load(), "/"+skill.Fold(name), &Entry{}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for namespace := range s.namespaces {
		probe.key = namespace + suffix
		if entry, found := s.entries.Get(probe); found && caller.Sees(entry.Settings()) {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return strings.Compare(a.key, b.key) })
	return entries
}

// Packages returns every installable skill that the caller sees, by name.
func (c *Catalog) Packages(caller access.Caller) (entries []*Entry) {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.entries.Ascend(func(entry *Entry) bool {
		if entry.Installable() && caller.Sees(entry.Settings()) {
			entries = append(entries, entry)
		}
		return true
	})
	return entries
}

// DiscoverPackages ranks as Discover does, among packages of either kind.
func (c *Catalog) DiscoverPackages(ctx context.Context, caller access.Caller, text string, limit int) (matches []Match, err error) {
	if err := checkDiscovery(&api.DiscoverRequest{Query: text, Limit: &limit}); err != nil {
		return nil, err
	}
	query := search.Query[*Entry]{
		Text: text, Limit: limit,
		Accept: func(entry *Entry) bool { return entry.Kind.Packaged() && caller.Sees(entry.Settings()) },
	}
	if c.EmbedQuery != nil {
		query.Vectors = c.EmbedQuery(ctx, text)
	}
	for _, hit := range c.snapshot.Load().index.Search(query) {
		matches = append(matches, Match{Entry: hit.Value, Score: hit.Score})
	}
	return matches, nil
}
