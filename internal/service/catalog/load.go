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

// batchSize bounds the rows held in memory during a load, whatever the catalog's size.
const batchSize = 1000

// load builds a snapshot from nothing. It notes the log's head first and replays
// from there, to pick up whatever changed while it read.
func (f *Follower) load(ctx context.Context, position *postgres.Position) (s *snapshot, err error) {
	s = newSnapshot()
	s.day = health.DayOf(f.now())
	s.backlog.tracking = f.trackVectors
	if *position, err = f.store.Feed.ChangeHead(ctx); err != nil {
		return nil, err
	}
	if err := f.readNamespaces(ctx, s, nil); err != nil {
		return nil, err
	}
	if err := f.readToolsets(ctx, s, nil); err != nil {
		return nil, err
	}
	if err := f.readTokens(ctx, s, nil); err != nil {
		return nil, err
	}
	if err := f.readEndedSessions(ctx, s, nil); err != nil {
		return nil, err
	}
	if err := f.readSettings(ctx, s); err != nil {
		return nil, err
	}
	hooks, err := f.store.Feed.Hooks(ctx, "")
	if err != nil {
		return nil, err
	}
	s.hooks.Store(hookrule.NewSet(hooks))

	batches, batchCtx := errgroup.WithContext(ctx)
	batches.SetLimit(runtime.GOMAXPROCS(0))
	for after := int64(0); ; {
		var rows []int64
		if rows, err = f.store.Feed.RowsAfter(batchCtx, after, batchSize); err != nil || len(rows) == 0 {
			break
		}
		after = rows[len(rows)-1]
		batches.Go(func() error {
			skills, err := f.readSkills(batchCtx, rows, nil)
			return cmp.Or(err, s.putSkills(skills))
		})
	}
	if batchErr := batches.Wait(); batchErr != nil {
		return nil, batchErr
	}
	if err != nil {
		return nil, err
	}
	return s, f.applyLog(ctx, s, position)
}

func (f *Follower) readNamespaces(ctx context.Context, s *snapshot, keys []string) error {
	namespaces, err := f.store.Feed.Namespaces(ctx, keys)
	if err != nil {
		return err
	}
	keyrings, err := f.store.Feed.Keyrings(ctx, keys)
	if err == nil {
		s.putNamespaces(namespaces, keyrings)
	}
	return err
}

func (f *Follower) readTokens(ctx context.Context, s *snapshot, ids []string) error {
	tokens, err := f.store.Feed.Tokens(ctx, ids)
	if err == nil {
		s.replaceTokens(ids, tokens)
	}
	return err
}

func (f *Follower) readSettings(ctx context.Context, s *snapshot) error {
	settings, err := f.store.Feed.Settings(ctx)
	if err == nil {
		s.settings.Store(settings)
	}
	return err
}

type skillWithHealth struct {
	postgres.Stored
	health api.Health
}

func (f *Follower) readSkillsByKey(ctx context.Context, s *snapshot, keys []string) (all []skillWithHealth, err error) {
	known := postgres.Known{}
	for _, key := range keys {
		if entry := s.entry(key); entry != nil {
			known[entry.Row] = entry.Skill
		}
	}
	for batch := range slices.Chunk(keys, batchSize) {
		rows, err := f.store.Feed.RowsOf(ctx, batch)
		if err != nil {
			return nil, err
		}
		skills, err := f.readSkills(ctx, rows, known)
		if err != nil {
			return nil, err
		}
		all = append(all, skills...)
	}
	return all, nil
}

func (f *Follower) readSkills(ctx context.Context, rows []int64, known postgres.Known) ([]skillWithHealth, error) {
	skills, err := f.store.Feed.SkillsAgain(ctx, rows, known)
	if err != nil {
		return nil, err
	}
	var used []int64
	for _, stored := range skills {
		if !stored.LastUsed.IsZero() {
			used = append(used, stored.Row)
		}
	}
	var tallies map[int64][]health.Tally
	if len(used) > 0 {
		if tallies, err = f.store.Feed.Tallies(ctx, used, health.WindowStart(f.now())); err != nil {
			return nil, err
		}
	}
	read := make([]skillWithHealth, len(skills))
	for i, stored := range skills {
		if read[i] = (skillWithHealth{stored, health.Summarize(tallies[stored.Row], stored.LastUsed)}); stored.Down {
			read[i].health = health.MarkDown(read[i].health)
		}
	}
	return read, nil
}

func (s *snapshot) putSkills(skills []skillWithHealth) error {
	for _, read := range skills {
		if err := s.putSkill(read.Stored, read.health); err != nil {
			return err
		}
	}
	return nil
}
