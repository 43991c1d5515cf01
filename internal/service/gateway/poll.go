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
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/hookrule"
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
	if task.ProgressURL == "" {
		return s.resume(ctx, task, shown)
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
	c := s.callOf(task, shown)
	// Most polls bring no words for a hook to hide, and need not read the call.
	if r.Status != api.StatusInProgress || r.Message != "" && len(c.hooks.After.Changes) > 0 {
		if err := s.recall(ctx, c, t, task); err != nil {
			return err
		}
	}
	if r.Status == api.StatusInProgress {
		shown.Progress, shown.Message = cmp.Or(r.Progress, shown.Progress), cmp.Or(c.redactProgress(t, r.Message), shown.Message)
		task.Reply = encode(shown)
		_, err := s.Store.SaveTask(ctx, task, max(quickestPoll, min(age/20, slowestPoll), min(s.Now().Sub(task.HeardAt), longestBackOff)))
		return err
	}

	c.attempts = []api.Attempt{{ServedBy: *shown.ServedBy, Status: r.Status, Code: r.Code, DurationMS: milliseconds(age)}}
	if t != nil {
		s.finish(ctx, c, t, &r.Reply)
	}
	s.conclude(ctx, c, c.first, r.Reply)
	ended, err := s.endTask(ctx, c, t, task, shown, r.Reply)
	if ended && t != nil {
		s.count(c.caller, t, r.outcome, age)
	}
	return err
}

// callOf rebuilds enough of a task's call to end it.
func (s *Service) callOf(task postgres.Task, shown api.GatewayReply) *call {
	c := &call{caller: access.Caller{ID: task.Caller, Name: task.CallerName}, began: time.Now().Add(-s.Now().Sub(task.CreatedAt)), hooks: s.Catalog.Hooks(), announced: true}
	c.RequestID, c.TraceID = shown.RequestID, shown.TraceID
	return c
}

// recall reads the call behind a task.
func (s *Service) recall(ctx context.Context, c *call, t *target, task postgres.Task) error {
	kept, err := s.Store.TaskCall(ctx, task.ID)
	if kept.Skill == nil && t != nil {
		// An earlier release stored the task, and not its params.
		kept.Event = api.Event{
			RequestID: c.RequestID, TaskID: task.ID, Tier: 1, Caller: hookrule.Identify(c.caller),
			Skill: hookrule.Describe(t.Skill, t.release, &t.manifest.Spec),
		}
	}
	c.restore(t, kept)
	return err
}

var errEnded = errors.New("another poll has ended the task")

// endTask stores a task's outcome and its deliveries, unless another poll was first.
func (s *Service) endTask(ctx context.Context, c *call, t *target, task postgres.Task, shown api.GatewayReply, reply Reply) (ended bool, err error) {
	reply.RequestID, reply.TraceID, reply.TaskID, reply.ServedBy = shown.RequestID, shown.TraceID, task.ID, shown.ServedBy
	task.Reply, task.Ended = encode(reply.GatewayReply), true
	err = s.alongside(ctx, c, func(ctx context.Context, store *postgres.Store) error {
		if saved, err := store.SaveTask(ctx, task, 0); saved || err != nil {
			return err
		}
		return errEnded
	})
	if errors.Is(err, errEnded) {
		return false, nil
	} else if err == nil && t != nil {
		s.log(ctx, c, t, reply)
	}
	return err == nil, err
}

// ask gives "in progress" for a silence that may pass. The target is nil if the
// skill is gone.
func (s *Service) ask(ctx context.Context, task *postgres.Task) (*target, result, error) {
	t, err := s.targetOf(ctx, task.Skill, task.Version)
	if t == nil {
		return nil, result{Reply: purgedUnder(task.Skill)}, err
	}
	identity, err := s.Vault.Identity(t.Namespace, task.ProgressURL)
	if err != nil {
		return nil, result{}, err
	}

	reply, err := s.Client.Poll(ctx, outbound.Call{URL: task.ProgressURL, Version: task.Version, Timeout: pollTimeout, Identity: identity})
	failure, unanswered := errors.AsType[*outbound.Failure](err)
	// These statuses are about the poll, and say nothing of the task.
	busy := reply.HTTPStatus == http.StatusServiceUnavailable || reply.HTTPStatus == http.StatusTooManyRequests
	if err == nil && !busy {
		task.HeardAt = s.Now()
	} else if (busy || unanswered && failure.Reason != api.ReasonNotFound) && s.Now().Sub(task.HeardAt) < silenceLimit {
		reply, err = outbound.Reply{Envelope: api.Envelope{Status: api.StatusInProgress}}, nil
	}
	r, err := judge(t, reply, err)
	return t, r, err
}
