package task

import (
	"context"
	"iter"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/service/background"
)

const (
	// watchInterval is how often a replica asks which of its watched tasks have changed. It
	// asks the database, because any replica may be the one that polls the skill.
	watchInterval = 100 * time.Millisecond
	// minEventGap merges changes that follow each other closely.
	minEventGap = 250 * time.Millisecond
)

// watcher waits for a task to leave a revision.
type watcher struct {
	caller   access.Caller
	taskID   string
	revision int64
	wake     chan struct{}
}

// Watch yields a task's envelope at once and at each change, until the task, ctx or the caller's token ends.
func (s *Service) Watch(ctx context.Context, caller access.Caller, id string) iter.Seq2[api.GatewayReply, error] {
	return func(yield func(api.GatewayReply, error) bool) {
		for seen := int64(0); ; {
			task, err := s.find(ctx, caller, id)
			if err != nil {
				yield(api.GatewayReply{}, err)
				return
			}
			if task.Revision != seen {
				if reply, err := Envelope(*task); !yield(reply, err) || err != nil {
					return
				}
			}
			if seen = task.Revision; task.Ended || !s.awaitChange(ctx, caller, task) || !s.Auth.Stands(caller) {
				return
			}
		}
	}
}

// awaitChange reports false if ctx ended first.
func (s *Service) awaitChange(ctx context.Context, caller access.Caller, task *postgres.Task) bool {
	if !background.Sleep(ctx, minEventGap) {
		return false
	}
	w := &watcher{caller, task.ID, task.Revision, make(chan struct{})}
	s.watchers.Store(w, nil)
	defer s.watchers.Delete(w)
	select {
	case <-w.wake:
		return true
	case <-ctx.Done():
		return false
	}
}

// wakeWatchers makes one query for all of them. If that fails it wakes them all, so that each finds out for itself.
func (s *Service) wakeWatchers(ctx context.Context) error {
	var watchers []*watcher
	var ids []string
	for key := range s.watchers.Range {
		w := key.(*watcher)
		watchers, ids = append(watchers, w), append(ids, w.taskID)
	}
	if len(ids) == 0 {
		return nil
	}
	revisions, err := s.Store.TaskRevisions(ctx, ids)
	for _, w := range watchers {
		if revisions[w.taskID] != w.revision || !s.Auth.Stands(w.caller) {
			s.watchers.Delete(w)
			close(w.wake)
		}
	}
	return err
}
