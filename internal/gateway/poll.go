package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"skillshub/api"
	"skillshub/internal/access"
	"skillshub/internal/health"
	"skillshub/internal/postgres"
	"skillshub/internal/skill"
	"skillshub/internal/skillcall"
)

const (
	takeInterval = 200 * time.Millisecond
	maxPolls     = 256
	pollTimeout  = 5 * time.Second
	// pollLease is how long a task waits if the replica that took it dies. A
	// River job would wait minutes for its rescue.
	pollLease = pollTimeout + 2*time.Second

	// Polls slow down with a task's age, from quickestPoll to slowestPoll.
	quickestPoll, slowestPoll = 200 * time.Millisecond, 3 * time.Second
	// A skill that has gone silent is polled ever less often, up to this, so that
	// its timeouts leave room for other skills' polls.
	longestBackOff = 20 * time.Second
	// silenceLimit outlasts a skill's restart.
	silenceLimit = 2 * time.Minute
	taskLimit    = 24 * time.Hour
)

func (s *Service) pollTasks(ctx context.Context) {
	var polls sync.WaitGroup
	defer polls.Wait()
	slots := make(chan struct{}, maxPolls)
	s.repeat(ctx, takeInterval, func(ctx context.Context) error {
		due, err := s.Store.TakeDueTasks(ctx, pollLease, cap(slots)-len(slots))
		for _, task := range due {
			slots <- struct{}{}
			polls.Go(func() {
				defer func() { <-slots }()
				if err := s.poll(ctx, task); err != nil && ctx.Err() == nil {
					s.Logger.WarnContext(ctx, "a task was not polled", "task", task.ID, "error", err)
				}
			})
		}
		return err
	})
}

func (s *Service) poll(ctx context.Context, task postgres.Task) error {
	var shown api.GatewayReply
	if err := json.Unmarshal(task.Reply, &shown); err != nil {
		return err
	}
	t, r, err := s.ask(ctx, &task)
	age := s.Now().Sub(task.CreatedAt)
	// A replica that is stopping still stores what it heard.
	stopping, ctx := ctx.Err() != nil, context.WithoutCancel(ctx)
	switch {
	case err != nil && stopping:
		// Another replica need not wait for the lease.
		_, err := s.Store.SaveTask(ctx, task, 0)
		return err
	case err != nil && age < taskLimit:
		return err
	case err != nil, r.Status == api.StatusInProgress && age >= taskLimit:
		r = result{Reply: refusef(api.CodeSkillTimeout, "the task did not end within %s", taskLimit), outcome: health.Failure}
	}
	if task.Ended = r.Status != api.StatusInProgress; task.Ended {
		r.RequestID, r.TraceID, r.TaskID, r.ServedBy = shown.RequestID, shown.TraceID, task.ID, shown.ServedBy
		shown = r.GatewayReply
	} else {
		shown.Progress, shown.Message = cmp.Or(r.Progress, shown.Progress), cmp.Or(r.Message, shown.Message)
	}
	task.Reply = encode(shown)
	wait := max(quickestPoll, min(age/20, slowestPoll), min(s.Now().Sub(task.HeardAt), longestBackOff))
	saved, err := s.Store.SaveTask(ctx, task, wait)
	if saved && task.Ended && t != nil {
		c := &call{caller: access.Caller{ID: task.Caller, Name: task.CallerName}, began: time.Now().Add(-age)}
		c.RequestID, c.TraceID = shown.RequestID, shown.TraceID
		c.attempts = []api.Attempt{{ServedBy: *shown.ServedBy, Status: r.Status, Code: r.Code, DurationMS: milliseconds(age)}}
		s.count(c.caller, t, r.outcome, age)
		s.log(c, t, r.Reply)
	}
	return err
}

// ask gives "in progress" for a silence that may pass. The target is nil if the
// skill is gone.
func (s *Service) ask(ctx context.Context, task *postgres.Task) (*target, result, error) {
	id, _ := skill.ParseID(task.Skill)
	poller := access.System("poller")
	entry, release, err := s.Catalog.FindRelease(poller, id, task.Version)
	if err != nil {
		// Another replica may have published it only just now.
		if err := s.Catalog.Sync(ctx); err != nil {
			return nil, result{}, err
		}
		if entry, release, err = s.Catalog.FindRelease(poller, id, task.Version); err != nil {
			return nil, result{Reply: refusef(api.CodeSkillRetired, "%s was purged while it worked on this task", id)}, nil //nolint:nilerr // it is the task's outcome
		}
	}
	t, err := s.load(ctx, entry, release)
	if err != nil {
		return nil, result{}, err
	}
	identity, err := s.Vault.Identity(t.Namespace, task.ProgressURL)
	if err != nil {
		return nil, result{}, err
	}

	reply, err := s.Client.Poll(ctx, skillcall.Call{URL: task.ProgressURL, Version: task.Version, Timeout: pollTimeout, Identity: identity})
	failure, unanswered := errors.AsType[*skillcall.Failure](err)
	// These statuses are about the poll, and say nothing of the task.
	busy := reply.HTTPStatus == http.StatusServiceUnavailable || reply.HTTPStatus == http.StatusTooManyRequests
	if err == nil && !busy {
		task.HeardAt = s.Now()
	} else if (busy || unanswered && failure.Reason != api.ReasonNotFound) && s.Now().Sub(task.HeardAt) < silenceLimit {
		reply, err = skillcall.Reply{Envelope: api.Envelope{Status: api.StatusInProgress}}, nil
	}
	r, err := judge(t, reply, err)
	return t, r, err
}
