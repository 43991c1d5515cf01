package gateway

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/service/task"
	"skillshub/internal/transport"
)

func (s *Service) poll(ctx context.Context, row postgres.Task) error {
	ctx, memory := s.Memory.Begin(ctx, row.Caller)
	defer memory.End()
	if row.ProgressURL == "" {
		envelope, err := task.Envelope(row)
		if err != nil {
			return err
		}
		return s.resume(ctx, row, envelope)
	}
	t, r, err := s.pollSkill(ctx, &row)
	age := s.Now().Sub(row.CreatedAt)
	// A replica that is stopping still stores what it heard.
	stopping, ctx := ctx.Err() != nil, context.WithoutCancel(ctx)
	switch {
	case err != nil && stopping:
		return s.Tasks.Release(ctx, row)
	case err != nil && age < task.MaxAge:
		return err
	case err != nil, r.Status == api.StatusInProgress && age >= task.MaxAge:
		r = result{Reply: refusef(api.CodeSkillTimeout, "the task did not end within %s", task.MaxAge), outcome: health.Failure}
	case r.Status == api.StatusInProgress && row.ProgressURL == neverPolled:
		// Saving the row could undo a callback that has just arrived.
		return s.Tasks.Postpone(ctx, row.ID, task.MaxAge-age)
	}
	return s.updateTask(ctx, row, t, r)
}

// updateTask stores a task's progress, or runs its hooks and ends it. t is nil if its skill was purged.
func (s *Service) updateTask(ctx context.Context, row postgres.Task, t *target, r result) error {
	envelope, err := task.Envelope(row)
	if err != nil {
		return err
	}
	c, age := s.callFromTask(row, envelope), s.Now().Sub(row.CreatedAt)
	// Most polls bring no message to redact, and can skip reading the stored call.
	if r.Status != api.StatusInProgress || r.Message != "" && len(c.hooks.After.Changes) > 0 {
		if err := s.loadCall(ctx, c, t, row); err != nil {
			return err
		}
	}
	if r.Status == api.StatusInProgress {
		envelope.Progress = cmp.Or(r.Progress, envelope.Progress)
		envelope.Message = cmp.Or(c.progressMessage(t, r.Message), envelope.Message)
		row.Reply = encode(envelope)
		return s.Tasks.SaveProgress(ctx, row)
	}

	c.attempts = []api.Attempt{{ServedBy: *envelope.ServedBy, Status: r.Status, Code: r.Code, DurationMS: milliseconds(age)}}
	var errs []api.RecentError
	if t != nil {
		errs = c.errorsForOwner(t, r)
		s.runAfterHooks(ctx, c, t, &r.Reply)
	}
	s.runEndHooks(ctx, c, c.first, r.Reply)
	r.ServedBy, r.Warnings = envelope.ServedBy, envelope.Warnings
	ended, err := s.endTask(ctx, c, t, row, r.Reply)
	if ended && t != nil {
		s.count(c.caller, t, r.outcome, age, errs)
	}
	return err
}

// callFromTask rebuilds enough of a task's call to end it.
func (s *Service) callFromTask(row postgres.Task, envelope api.GatewayReply) *call {
	c := &call{caller: access.Caller{ID: row.Caller, Name: row.CallerName}, hooks: s.Catalog.Hooks(), started: true}
	c.began = time.Now().Add(-s.Now().Sub(row.CreatedAt))
	c.RequestID, c.TraceID = envelope.RequestID, envelope.TraceID
	return c
}

// loadCall reads the stored call behind a task.
func (s *Service) loadCall(ctx context.Context, c *call, t *target, row postgres.Task) error {
	kept, err := s.Store.TaskCall(ctx, row.ID)
	if kept.Skill == nil && t != nil {
		// Older versions of the hub stored a task without its call.
		kept.Event = api.Event{
			RequestID: c.RequestID, TaskID: row.ID, Tier: 1, Caller: hookrule.Identify(c.caller),
			Skill: hookrule.Describe(t.Skill, t.release, &t.manifest.Spec),
		}
	}
	c.restore(t, kept)
	return err
}

// endTask stores a task's outcome and its deliveries, unless another poll was first.
func (s *Service) endTask(ctx context.Context, c *call, t *target, row postgres.Task, reply Reply) (ended bool, err error) {
	reply.RequestID, reply.TraceID, reply.TaskID = c.RequestID, c.TraceID, row.ID
	row.Reply = encode(reply.GatewayReply)
	if ended, err = s.Tasks.End(ctx, row, c.deliveries); ended && t != nil {
		c.deliveries = nil
		s.log(ctx, c, t, reply)
	}
	return ended, err
}

// pollSkill asks a skill about its task. It reports "in progress" for a skill that has been silent only briefly. The
// target is nil if the skill was purged.
func (s *Service) pollSkill(ctx context.Context, row *postgres.Task) (*target, result, error) {
	t, err := s.targetOf(ctx, row.Skill, row.Version)
	if t == nil {
		return nil, result{Reply: purgedReply(row.Skill)}, err
	}
	working := transport.Reply{Envelope: api.Envelope{Status: api.StatusInProgress}}
	if row.ProgressURL == neverPolled {
		r, err := interpret(t, working, nil)
		return t, r, err
	}
	via, destination, err := s.transportTo(t, row.ProgressURL)
	if err != nil {
		return nil, result{}, err
	}

	reply, err := via.Poll(ctx, destination, row.ProgressURL, task.PollTimeout)
	failure, unanswered := errors.AsType[*outbound.Failure](err)
	// These statuses are about the poll, and say nothing of the task.
	busy := reply.HTTPStatus == http.StatusServiceUnavailable || reply.HTTPStatus == http.StatusTooManyRequests
	if err == nil && !busy {
		row.HeardAt = s.Now()
	} else if (busy || unanswered && failure.Reason != api.ReasonNotFound) && s.Now().Sub(row.HeardAt) < task.MaxSilence {
		reply, err = working, nil
	}
	r, err := interpret(t, reply, err)
	return t, r, err
}
