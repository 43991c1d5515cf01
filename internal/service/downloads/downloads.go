// Package downloads hands out the files of published packages, for every protocol.
//
// A package comes in two forms: the files exactly as they were uploaded, and an Export
// for clients that insist on the Agent Skills format. Both are fixed at publish, so
// what describes them is cached by digest. Their content stays in Postgres.
package downloads

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/service/browse"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/learning"
	"skillshub/internal/service/usage"
)

const (
	cachedPackages = 4096
	// A download is in memory about three times over: as read, as files and as a zip.
	memoryBudget, maxMemoryWait = bundle.MaxUnpacked + 16<<20, 20 * time.Second
)

// Options holds the service's dependencies.
type Options struct {
	Store    *postgres.Store
	Catalog  *catalog.Catalog
	Browse   *browse.Service
	Usage    *usage.Service
	Learning *learning.Service
	Now      func() time.Time
}

// Service reads packages.
type Service struct {
	Options
	packages *lru.Cache[string, *postgres.Package]
	installs *lru.Cache[install, struct{}]
	memory   *limits.Budget
}

// New returns a service with empty caches.
func New(options Options) *Service {
	// Both fail only for a size below 1.
	packages, _ := lru.New[string, *postgres.Package](cachedPackages)
	installs, _ := lru.New[install, struct{}](rememberedInstalls)
	return &Service{options, packages, installs, limits.NewBudget("downloads", memoryBudget, maxMemoryWait)}
}

// Export is the copy of a package that conforms to the Agent Skills format.
type Export = postgres.Export

// Item is one version of a package. It is shared, and must not be changed.
type Item struct {
	*catalog.Entry
	Release *skill.Release
	*postgres.Package
}

// Item returns one version of a package, or the current one for "".
func (s *Service) Item(ctx context.Context, caller access.Caller, id skill.ID, version string) (_ *Item, err error) {
	item := &Item{}
	if version == "" {
		item.Entry, item.Release, err = s.Catalog.Select(caller, id, skill.Range{})
	} else {
		item.Entry, item.Release, err = s.Catalog.FindReadable(caller, id, version)
	}
	if err != nil {
		return nil, err
	}
	if !item.Kind.Packaged() {
		return nil, api.Problemf(api.CodeNotFound,
			"%s is not a package, so it has no files to install: call it with POST /v1/skills/%[1]s/invoke", item.ID)
	}
	if err := s.loadPackages(ctx, []*Item{item}); err != nil {
		return nil, err
	}
	if item.Package == nil {
		return nil, api.Problemf(api.CodeNotFound, "%s was purged", item.ID)
	}
	return item, nil
}

// Items returns the version on offer of each entry that is a package, is not retired, and is visible to the caller.
func (s *Service) Items(ctx context.Context, caller access.Caller, entries []*catalog.Entry) ([]*Item, error) {
	var items []*Item
	for _, entry := range entries {
		if release := entry.SelectFor(caller, skill.Range{}); release != nil && entry.Installable() && entry.VisibleTo(caller) {
			items = append(items, &Item{Entry: entry, Release: release})
		}
	}
	if err := s.loadPackages(ctx, items); err != nil {
		return nil, err
	}
	loaded := items[:0]
	for _, item := range items {
		if item.Package != nil {
			loaded = append(loaded, item)
		}
	}
	return loaded, nil
}

// loadPackages sets each item's Package, from the cache if it can. It stays nil if the skill has just been purged.
func (s *Service) loadPackages(ctx context.Context, items []*Item) error {
	var rows []int64
	var digests []string
	for _, item := range items {
		if item.Package, _ = s.packages.Get(item.Release.Digest); item.Package == nil {
			rows, digests = append(rows, item.Row), append(digests, item.Release.Digest)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	packages, err := s.Store.Packages(ctx, rows, digests)
	for _, item := range items {
		if stored := packages[item.Release.Digest]; stored != nil {
			item.Package = stored
			s.packages.Add(item.Release.Digest, stored)
		}
	}
	return err
}

// Archive returns the zip of an item's Files, or of its Export's.
func (s *Service) Archive(ctx context.Context, files []api.File) ([]byte, error) {
	loaded, err := s.fetch(ctx, files)
	if err != nil {
		return nil, err
	}
	return loaded.Zip(), nil
}

// fetch reads files, and holds their share of the memory budget until ctx ends.
func (s *Service) fetch(ctx context.Context, files []api.File) (*bundle.Bundle, error) {
	var size int64
	for _, file := range files {
		size += file.Size
	}
	if err := s.memory.Take(ctx, size); err != nil {
		return nil, err
	}
	return s.Store.Bundle(ctx, files)
}

// Read returns the content of one of an item's files.
func (s *Service) Read(ctx context.Context, file api.File) ([]byte, error) {
	loaded, err := s.fetch(ctx, []api.File{file})
	if err != nil {
		return nil, err
	}
	return loaded.Files[0].Data, nil
}
