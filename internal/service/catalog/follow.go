package catalog

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/hookrule"
)

const (
	// pollInterval keeps the promise of one second when notifications are lost.
	pollInterval  = 400 * time.Millisecond
	relistenAfter = time.Second
)

// Sync returns once the snapshot holds every write committed before the call.
// Callers that arrive together share one read of the log.
func (c *Catalog) Sync(ctx context.Context) error {
	arrivedDuring := c.begun.Load()
	c.syncing.Lock()
	defer c.syncing.Unlock()
	if c.finished > arrivedDuring {
		return c.result
	}
	if c.Ready() {
		// Others wait on this read, so one caller's hanging up must not end it.
		ctx = context.WithoutCancel(ctx)
	}
	number, began := c.begun.Add(1), time.Now()
	c.finished, c.result = number, c.catchUp(ctx)
	if c.result == nil {
		c.freshAt.Store(&began)
	}
	return c.result
}

func (c *Catalog) catchUp(ctx context.Context) error {
	if c.Ready() {
		err := c.applyLog(ctx, c.snapshot.Load(), &c.position)
		if !errors.Is(err, postgres.ErrLogGap) {
			return err
		}
		c.logger.Warn("loading the snapshot afresh", "cause", err)
	}
	var position postgres.Position
	loaded, err := c.load(ctx, &position)
	if err == nil {
		c.position = position
		c.loads.Add(1)
		c.snapshot.Store(loaded)
	}
	return err
}

// applyLog brings a snapshot on from its position, which it then moves.
func (c *Catalog) applyLog(ctx context.Context, s *snapshot, position *postgres.Position) error {
	changes, head, err := c.store.Feed.ChangesAfter(ctx, *position)
	if err != nil {
		return err
	}
	// Namespaces come first: they decide who sees the skills.
	if keys := changes.Keys(postgres.NamespaceChanged); len(keys) > 0 {
		err = c.readNamespaces(ctx, s, keys)
	}
	if ids := changes.Keys(postgres.TokenChanged); err == nil && len(ids) > 0 {
		err = c.readTokens(ctx, s, ids)
	}
	if err == nil && len(changes[postgres.SettingsChanged]) > 0 {
		err = c.readSettings(ctx, s)
	}
	keys, today := changes.Keys(postgres.SkillChanged), health.DayOf(c.now())
	if !today.Equal(s.day) {
		// The health window has moved on, with no write to say so.
		keys = append(keys, s.keysWithCalls()...)
	}
	if err == nil {
		err = c.applySkills(ctx, s, keys, len(changes[postgres.HooksChanged]) > 0, head)
	}
	if errors.Is(err, errOvertaken) {
		return c.applyLog(ctx, s, position)
	} else if err == nil {
		s.unembedded.recheck(changes.Keys(postgres.VectorsChanged))
		*position, s.day = head, today
	}
	return err
}

var errOvertaken = errors.New("the hooks changed during the read")

// applySkills reads first, and then switches skills and hooks at one moment.
func (c *Catalog) applySkills(ctx context.Context, s *snapshot, keys []string, withHooks bool, head postgres.Position) error {
	if len(keys) == 0 && !withHooks {
		return nil
	}
	skills, err := c.readSkillsByKey(ctx, keys)
	var hooks []*hookrule.Hook
	if err == nil && withHooks {
		hooks, err = c.store.Feed.Hooks(ctx, "")
	}
	if err != nil {
		return err
	}
	// A plugin that was switched meanwhile would show half in what was read.
	if withHooks || slices.ContainsFunc(skills, func(read recorded) bool { return read.Plugin != "" }) {
		if later, _, err := c.store.Feed.ChangesAfter(ctx, head); err != nil {
			return err
		} else if len(later[postgres.HooksChanged]) > 0 {
			return errOvertaken
		}
	}
	if withHooks {
		set := hookrule.NewSet(hooks)
		s.switching.Lock()
		defer s.switching.Unlock()
		s.hooks.Store(set)
	}
	return s.putSkills(skills)
}

// Follow keeps the snapshot fresh until ctx ends.
func (c *Catalog) Follow(ctx context.Context) {
	woken := make(chan struct{}, 1)
	var listening sync.WaitGroup
	defer listening.Wait()
	listening.Go(func() { c.listen(ctx, woken) })

	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	inTouch := true
	for {
		select {
		case <-ctx.Done():
			return
		case <-woken:
		case <-poll.C:
		}
		err := c.Sync(ctx)
		if err != nil && inTouch {
			c.logger.Warn("out of touch with the database; answering reads from the snapshot", "error", err)
		} else if err == nil && !inTouch {
			c.logger.Info("back in touch with the database")
		}
		inTouch = err == nil
	}
}

func (c *Catalog) listen(ctx context.Context, woken chan<- struct{}) {
	for {
		err := c.store.Listen(ctx, func() {
			select {
			case woken <- struct{}{}:
			default:
			}
		})
		select {
		case <-ctx.Done():
			return
		case <-time.After(relistenAfter):
			c.logger.Debug("listening for changes again", "cause", err)
		}
	}
}
