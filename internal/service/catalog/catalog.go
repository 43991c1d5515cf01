// Package catalog is one replica's snapshot of the registry, and the reads that
// it answers without Postgres.
//
// The snapshot is loaded at start and follows the change log, which only names
// what to read again. Applying a change twice, or late, is therefore harmless.
// It is loaded again whenever the log does not lead on from where it stood.
// Reads that take a caller show only what that caller may see.
package catalog

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/format/manifest"
)

// Catalog holds the snapshot, and keeps it fresh.
type Catalog struct {
	// EmbedQuery turns on hybrid search, if it is set before the first Sync. It
	// returns nil whenever a query must be answered by its words alone.
	EmbedQuery func(ctx context.Context, query string) [][]float32

	store   *postgres.Store
	policy  health.Policy
	now     func() time.Time
	metrics *metrics.Set
	logger  *slog.Logger

	manifests *lru.Cache[string, *manifest.Manifest]

	snapshot atomic.Pointer[snapshot]
	// freshAt is when the last sync that succeeded began, by the real clock.
	freshAt atomic.Pointer[time.Time]
	loads   atomic.Uint64

	syncing  sync.Mutex
	position postgres.Position
	// begun and finished number the syncs, and result is the last one's.
	begun    atomic.Uint64
	finished uint64
	result   error
}

// New returns a catalog that is empty, and not Ready until its first Sync.
func New(store *postgres.Store, policy health.Policy, now func() time.Time, set *metrics.Set, logger *slog.Logger) *Catalog {
	c := &Catalog{store: store, policy: policy, now: now, metrics: set, logger: logger}
	c.manifests, _ = lru.New[string, *manifest.Manifest](compiledManifests) // fails only for a size below 1
	c.snapshot.Store(newSnapshot())
	return c
}

// Ready reports whether the snapshot has been loaded.
func (c *Catalog) Ready() bool { return c.freshAt.Load() != nil }

// Loads counts the times that the snapshot was loaded afresh. After a restore a
// version's name may stand for other content, so a cache that is not keyed by
// digest must have this in its key.
func (c *Catalog) Loads() uint64 { return c.loads.Load() }

// Lag returns how long ago the snapshot was last known to be complete.
func (c *Catalog) Lag() time.Duration {
	if at := c.freshAt.Load(); at != nil {
		return time.Since(*at)
	}
	return 0
}

// Write commits a transaction, and brings it into the snapshot before it returns.
func (c *Catalog) Write(ctx context.Context, work func(context.Context, *postgres.Tx) error) error {
	if err := c.store.Write(ctx, work); err != nil {
		return err
	}
	if err := c.Sync(ctx); err != nil {
		// The write stands, so its caller must hear that it succeeded.
		c.logger.WarnContext(ctx, "a write is not in the snapshot yet", "error", err)
	}
	return nil
}
