package catalog

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/hookrule"
)

// batchSize bounds the rows that are in flight, whatever the catalog's size.
const batchSize = 1000

// load builds a snapshot from nothing. It notes the log's head first and replays
// from there, which mends whatever changed while it read.
func (c *Catalog) load(ctx context.Context, position *postgres.Position) (s *snapshot, err error) {
	s = newSnapshot()
	s.day = health.DayOf(c.now())
	s.unembedded.tracking = c.EmbedQuery != nil
	if *position, err = c.store.Feed.ChangeHead(ctx); err != nil {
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
	hooks, err := c.store.Feed.Hooks(ctx, "")
	if err != nil {
		return nil, err
	}
	s.hooks.Store(hookrule.NewSet(hooks))

	batches, batchCtx := errgroup.WithContext(ctx)
	batches.SetLimit(runtime.GOMAXPROCS(0))
	for after := int64(0); ; {
		var rows []int64
		if rows, err = c.store.Feed.RowsAfter(batchCtx, after, batchSize); err != nil || len(rows) == 0 {
			break
		}
		after = rows[len(rows)-1]
		batches.Go(func() error {
			skills, err := c.readSkills(batchCtx, rows)
			return cmp.Or(err, s.putSkills(skills))
		})
	}
	if batchErr := batches.Wait(); batchErr != nil {
		return nil, batchErr
	}
	if err != nil {
		return nil, err
	}
	return s, c.applyLog(ctx, s, position)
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

// recorded is a skill with its health.
type recorded struct {
	postgres.Stored
	health api.Health
}

func (c *Catalog) readSkillsByKey(ctx context.Context, keys []string) (all []recorded, err error) {
	for batch := range slices.Chunk(keys, batchSize) {
		rows, err := c.store.Feed.RowsOf(ctx, batch)
		if err != nil {
			return nil, err
		}
		skills, err := c.readSkills(ctx, rows)
		if err != nil {
			return nil, err
		}
		all = append(all, skills...)
	}
	return all, nil
}

func (c *Catalog) readSkills(ctx context.Context, rows []int64) ([]recorded, error) {
	skills, err := c.store.Feed.Skills(ctx, rows)
	if err != nil {
		return nil, err
	}
	tallies, err := c.recentTallies(ctx, skills)
	if err != nil {
		return nil, err
	}
	read := make([]recorded, len(skills))
	for i, stored := range skills {
		if read[i] = (recorded{stored, health.Summarize(tallies[stored.Row], stored.LastUsed)}); stored.Down {
			read[i].health = health.MarkDown(read[i].health)
		}
	}
	return read, nil
}

func (s *snapshot) putSkills(skills []recorded) error {
	for _, read := range skills {
		if err := s.putSkill(read.Stored, read.health); err != nil {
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
