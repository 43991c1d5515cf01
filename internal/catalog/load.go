package catalog

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"skillshub/internal/health"
	"skillshub/internal/postgres"
)

// batchSize bounds the rows that are in flight, whatever the catalog's size.
const batchSize = 1000

// load builds a snapshot from nothing. It notes the log's head first and replays
// from there, which mends whatever changed while it read.
func (c *Catalog) load(ctx context.Context) (s *snapshot, err error) {
	s = newSnapshot()
	s.day = health.DayOf(c.now())
	s.unembedded.tracking = c.EmbedQuery != nil
	if s.position, err = c.store.Feed.ChangeHead(ctx); err != nil {
		return nil, err
	}
	if err := c.readNamespaces(ctx, s, nil); err != nil {
		return nil, err
	}
	if err := c.readTokens(ctx, s, nil); err != nil {
		return nil, err
	}
	if err := c.readSettings(ctx, s); err != nil {
		return nil, err
	}

	batches, batchCtx := errgroup.WithContext(ctx)
	batches.SetLimit(runtime.GOMAXPROCS(0))
	for after := int64(0); ; {
		var rows []int64
		if rows, err = c.store.Feed.RowsAfter(batchCtx, after, batchSize); err != nil || len(rows) == 0 {
			break
		}
		after = rows[len(rows)-1]
		batches.Go(func() error { return c.readSkills(batchCtx, s, rows) })
	}
	if batchErr := batches.Wait(); batchErr != nil {
		return nil, batchErr
	}
	if err != nil {
		return nil, err
	}
	return s, c.applyLog(ctx, s)
}

func (c *Catalog) readNamespaces(ctx context.Context, s *snapshot, keys []string) error {
	namespaces, err := c.store.Feed.Namespaces(ctx, keys)
	if err != nil {
		return err
	}
	keyrings, err := c.store.Feed.Keyrings(ctx, keys)
	if err == nil {
		s.putNamespaces(namespaces, keyrings)
	}
	return err
}

func (c *Catalog) readTokens(ctx context.Context, s *snapshot, ids []string) error {
	tokens, err := c.store.Feed.Tokens(ctx, ids)
	if err == nil {
		s.replaceTokens(ids, tokens)
	}
	return err
}

func (c *Catalog) readSettings(ctx context.Context, s *snapshot) error {
	settings, err := c.store.Feed.Settings(ctx)
	if err == nil {
		s.settings.Store(settings)
	}
	return err
}

func (c *Catalog) readSkillsByKey(ctx context.Context, s *snapshot, keys []string) error {
	for batch := range slices.Chunk(keys, batchSize) {
		rows, err := c.store.Feed.RowsOf(ctx, batch)
		if err != nil {
			return err
		}
		if err := c.readSkills(ctx, s, rows); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) readSkills(ctx context.Context, s *snapshot, rows []int64) error {
	skills, err := c.store.Feed.Skills(ctx, rows)
	if err != nil {
		return err
	}
	tallies, err := c.recentTallies(ctx, skills)
	if err != nil {
		return err
	}
	for _, stored := range skills {
		record := health.Summarize(tallies[stored.Row], stored.LastUsed)
		if stored.Down {
			record = health.MarkDown(record)
		}
		if err := s.putSkill(stored, record); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) recentTallies(ctx context.Context, skills []postgres.Stored) (map[int64][]health.Tally, error) {
	var used []int64
	for _, stored := range skills {
		if !stored.LastUsed.IsZero() {
			used = append(used, stored.Row)
		}
	}
	if len(used) == 0 {
		return nil, nil
	}
	return c.store.Feed.Tallies(ctx, used, health.WindowStart(c.now()))
}
