// Package catalog holds one replica's in-memory snapshot of the registry, so that reads need no database.
//
// A Follower keeps the snapshot up to date, and a Catalog looks things up in it. A method that takes a
// caller returns only what that caller may see. Packages browse and discovery build the API's replies from it.
package catalog

import (
	"context"
	"log/slog"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
)

// compiledManifests is how many compiled manifests are cached.
const compiledManifests = 4096

// Catalog looks up skills, namespaces, tokens and settings in its follower's snapshot.
type Catalog struct {
	*Follower
	manifests *lru.Cache[string, *manifest.Manifest]
}

// New returns a catalog that is empty, and not Ready until its first Sync.
func New(store *postgres.Store, now func() time.Time, logger *slog.Logger) *Catalog {
	c := &Catalog{Follower: &Follower{store: store, now: now, logger: logger}}
	c.manifests, _ = lru.New[string, *manifest.Manifest](compiledManifests) // fails only for a size below 1
	c.snapshot.Store(newSnapshot())
	return c
}

// Spec returns a release's manifest. For the current one it does not compile the schemas.
func (c *Catalog) Spec(ctx context.Context, entry *Entry, release *skill.Release) (*api.Spec, error) {
	if release == entry.Current {
		spec, err := manifest.Load(entry.Manifest)
		return &spec, err
	}
	compiled, err := c.Compiled(ctx, entry, release)
	if err != nil {
		return nil, err
	}
	return &compiled.Spec, nil
}

// Compiled returns a release's manifest, ready to check a call.
func (c *Catalog) Compiled(ctx context.Context, entry *Entry, release *skill.Release) (*manifest.Manifest, error) {
	if compiled, found := c.manifests.Get(release.Digest); found {
		return compiled, nil
	}
	compact := entry.Manifest
	if release != entry.Current {
		content, err := c.store.Content(ctx, entry.Skill, release)
		if err != nil {
			return nil, err
		}
		compact = content.Manifest
	}
	compiled, err := manifest.Compile(compact)
	if err == nil {
		c.manifests.Add(release.Digest, compiled)
	}
	return compiled, err
}
