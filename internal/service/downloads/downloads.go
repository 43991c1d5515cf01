// Package downloads hands out the files of published packages, to every front.
//
// A package has two faces: the files exactly as they were uploaded, and an Export
// for clients that hold to the Agent Skills format. Both are fixed at publish, so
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
	"skillshub/internal/service/usage"
)

const (
	cachedPackages = 4096
	// A download is in memory about three times over: as read, as files and as a zip.
	downloadRoom, downloadPatience = bundle.MaxUnpacked + 16<<20, 20 * time.Second
)

// Options holds what the shelf works with.
type Options struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Browse  *browse.Service
	Usage   *usage.Service
	Now     func() time.Time
}

// Service reads packages.
type Service struct {
	Options
	packages  *lru.Cache[string, *postgres.Package]
	installs  *lru.Cache[install, struct{}]
	downloads *limits.Budget
}

// New returns a shelf.
func New(options Options) *Service {
	// Both fail only for a size below 1.
	packages, _ := lru.New[string, *postgres.Package](cachedPackages)
	installs, _ := lru.New[install, struct{}](rememberedInstalls)
	return &Service{options, packages, installs, limits.NewBudget("downloads", downloadRoom, downloadPatience)}
}

// Export is a package's conforming copy.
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
		return nil, api.Problemf(api.CodeNotFound, "%s is an endpoint, and has no files to install: call it with POST /v1/skills/%[1]s/invoke", item.ID)
	}
	if err := s.fill(ctx, []*Item{item}); err != nil {
		return nil, err
	}
	if item.Package == nil {
		return nil, api.Problemf(api.CodeNotFound, "%s was purged", item.ID)
	}
	return item, nil
}

// Items returns the current version of each entry that is a package in service,
// and that the caller may see.
func (s *Service) Items(ctx context.Context, caller access.Caller, entries []*catalog.Entry) ([]*Item, error) {
	var items []*Item
	for _, entry := range entries {
		if entry.Kind.Packaged() && entry.Current != nil && entry.State != api.StateRetired && caller.Sees(entry.Settings()) {
			items = append(items, &Item{Entry: entry, Release: entry.Current})
		}
	}
	if err := s.fill(ctx, items); err != nil {
		return nil, err
	}
	whole := items[:0]
	for _, item := range items {
		if item.Package != nil {
			whole = append(whole, item)
		}
	}
	return whole, nil
}

// fill leaves an item without its Package only if it was purged just now.
func (s *Service) fill(ctx context.Context, items []*Item) error {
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
	filled, err := s.fetch(ctx, files)
	if err != nil {
		return nil, err
	}
	return filled.Zip(), nil
}

// fetch holds room for the files until ctx ends.
func (s *Service) fetch(ctx context.Context, files []api.File) (*bundle.Bundle, error) {
	var size int64
	for _, file := range files {
		size += file.Size
	}
	if err := s.downloads.Take(ctx, size); err != nil {
		return nil, err
	}
	return s.Store.Bundle(ctx, files)
}

// Read returns the content of one of an item's files.
func (s *Service) Read(ctx context.Context, file api.File) ([]byte, error) {
	filled, err := s.fetch(ctx, []api.File{file})
	if err != nil {
		return nil, err
	}
	return filled.Files[0].Data, nil
}
