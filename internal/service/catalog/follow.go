package catalog

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/hookrule"
)

const (
	// pollInterval lets a write reach every replica within a second, even when notifications are lost.
	pollInterval  = 400 * time.Millisecond
	relistenAfter = time.Second
)

// Follower loads the snapshot and then follows the change log.
//
// The log only names what to read again, so applying a change twice, or late, is harmless.
// After a gap in the log, the whole snapshot is loaded again.
type Follower struct {
	store  *postgres.Store
	now    func() time.Time
	logger *slog.Logger
	// trackVectors is set, before the first Sync, on a hub that has an embedder.
	trackVectors bool

	snapshot atomic.Pointer[snapshot]
	// freshAt is when the last successful sync began, by the real clock.
	freshAt atomic.Pointer[time.Time]
	loads   atomic.Uint64

	syncing  sync.Mutex
	position postgres.Position
	// Syncs are numbered: begun is the latest to start, finished the latest to end, and result its error.
	begun    atomic.Uint64
	finished uint64
	result   error
}

// Ready reports whether the snapshot has been loaded.
func (f *Follower) Ready() bool { return f.freshAt.Load() != nil }

// Loads counts the full loads of the snapshot. After a database restore the same version may have
// other content, so a cache that is not keyed by digest must include this count in its key.
func (f *Follower) Loads() uint64 { return f.loads.Load() }

// Lag returns how long ago the snapshot was last known to be up to date.
func (f *Follower) Lag() time.Duration {
	if at := f.freshAt.Load(); at != nil {
		return time.Since(*at)
	}
	return 0
}

// Write commits a transaction, and brings it into the snapshot before it returns.
func (f *Follower) Write(ctx context.Context, work func(context.Context, *postgres.Tx) error) error {
	if err := f.store.Write(ctx, work); err != nil {
		return err
	}
	if err := f.Sync(ctx); err != nil {
		// The write is committed, so its caller must be told that it succeeded.
		f.logger.WarnContext(ctx, "a write is not in the snapshot yet", "error", err)
	}
	return nil
}

// Sync returns once the snapshot holds every write committed before the call.
// Callers that arrive together share one read of the log.
func (f *Follower) Sync(ctx context.Context) error {
	arrivedDuring := f.begun.Load()
	f.syncing.Lock()
	defer f.syncing.Unlock()
	if f.finished > arrivedDuring {
		return f.result
	}
	if f.Ready() {
		// Others wait on this read, so one caller's cancellation must not end it.
		ctx = context.WithoutCancel(ctx)
	}
	number, began := f.begun.Add(1), time.Now()
	f.finished, f.result = number, f.catchUp(ctx)
	if f.result == nil {
		f.freshAt.Store(&began)
	}
	return f.result
}

func (f *Follower) catchUp(ctx context.Context) error {
	if f.Ready() {
		err := f.applyLog(ctx, f.snapshot.Load(), &f.position)
		if !errors.Is(err, postgres.ErrLogGap) {
			return err
		}
		f.logger.Warn("loading the snapshot afresh", "cause", err)
	}
	var position postgres.Position
	loaded, err := f.load(ctx, &position)
	if err == nil {
		f.position = position
		f.loads.Add(1)
		f.snapshot.Store(loaded)
	}
	return err
}

// applyLog applies the changes after position to a snapshot, and advances position.
func (f *Follower) applyLog(ctx context.Context, s *snapshot, position *postgres.Position) error {
	changes, head, err := f.store.Feed.ChangesAfter(ctx, *position)
	if err != nil {
		return err
	}
	// Namespaces come first: they decide who sees the skills.
	if keys := changes.Keys(postgres.NamespaceChanged); len(keys) > 0 {
		err = f.readNamespaces(ctx, s, keys)
	}
	if keys := changes.Keys(postgres.ToolsetChanged); err == nil && len(keys) > 0 {
		err = f.readToolsets(ctx, s, keys)
	}
	if ids := changes.Keys(postgres.TokenChanged); err == nil && len(ids) > 0 {
		err = f.readTokens(ctx, s, ids)
	}
	if ids := changes.Keys(postgres.SessionEnded); err == nil && len(ids) > 0 {
		err = f.readEndedSessions(ctx, s, ids)
	}
	if err == nil && len(changes[postgres.SettingsChanged]) > 0 {
		err = f.readSettings(ctx, s)
	}
	keys, today := changes.Keys(postgres.SkillChanged), health.DayOf(f.now())
	if !today.Equal(s.day) {
		// The health window moves at midnight, and the log has no entry for that.
		for _, entry := range s.scan("", "", math.MaxInt, func(entry *Entry) bool { return entry.Health.Calls > 0 }) {
			keys = append(keys, entry.key)
		}
	}
	if err == nil {
		err = f.applySkills(ctx, s, keys, changes.Keys(postgres.HooksChanged), head)
	}
	if errors.Is(err, errHooksChanged) {
		return f.applyLog(ctx, s, position)
	} else if err == nil {
		s.backlog.recheck(changes.Keys(postgres.VectorsChanged))
		s.unstudied.add(changes.Keys(postgres.UsesChanged)...)
		*position, s.day = head, today
	}
	return err
}

var errHooksChanged = errors.New("the hooks changed during the read")

// applySkills reads the changed skills and hooks, and then swaps both in at once.
func (f *Follower) applySkills(ctx context.Context, s *snapshot, keys, hookNames []string, head postgres.Position) error {
	withHooks := len(hookNames) > 0
	if len(keys) == 0 && !withHooks {
		return nil
	}
	skills, err := f.readSkillsByKey(ctx, s, keys)
	var hooks []*hookrule.Hook
	if err == nil && withHooks {
		hooks, err = f.store.Feed.HooksNamed(ctx, hookNames)
	}
	if err != nil {
		return err
	}
	// If a plugin was switched during these reads, they hold part of each of its versions.
	if withHooks || slices.ContainsFunc(skills, func(read skillWithHealth) bool { return read.Plugin != "" }) {
		if later, _, err := f.store.Feed.ChangesAfter(ctx, head); err != nil {
			return err
		} else if len(later[postgres.HooksChanged]) > 0 {
			return errHooksChanged
		}
	}
	if withHooks {
		set := s.hooks.Load().Replace(hookNames, hooks)
		s.switching.Lock()
		defer s.switching.Unlock()
		s.hooks.Store(set)
	}
	return s.putSkills(skills)
}

// Follow keeps the snapshot fresh until ctx ends.
func (f *Follower) Follow(ctx context.Context) {
	woken := make(chan struct{}, 1)
	var listening sync.WaitGroup
	defer listening.Wait()
	listening.Go(func() { f.listen(ctx, woken) })

	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	connected := true
	for {
		select {
		case <-ctx.Done():
			return
		case <-woken:
		case <-poll.C:
		}
		err := f.Sync(ctx)
		if err != nil && connected {
			f.logger.Warn("cannot reach the database; answering reads from the snapshot", "error", err)
		} else if err == nil && !connected {
			f.logger.Info("the database can be reached again")
		}
		connected = err == nil
	}
}

func (f *Follower) listen(ctx context.Context, woken chan<- struct{}) {
	for {
		err := f.store.Listen(ctx, func() {
			select {
			case woken <- struct{}{}:
			default:
			}
		})
		select {
		case <-ctx.Done():
			return
		case <-time.After(relistenAfter):
			f.logger.Debug("listening for changes again", "cause", err)
		}
	}
}
