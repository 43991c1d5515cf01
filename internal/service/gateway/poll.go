package gateway

import (
	"cmp"
	"context"
	"encoding/json"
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
	var shown api.GatewayReply
	if err := json.Unmarshal(row.Reply, &shown); err != nil {
		return err
	}
	if row.ProgressURL == "" {
		return s.resume(ctx, row, shown)
	}
	t, r, err := s.ask(ctx, &row)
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
	}
	c := s.callOf(row, shown)
	// Most polls bring no words for a hook to hide, and need not read the call.
	if r.Status != api.StatusInProgress || r.Message != "" && len(c.hooks.After.Changes) > 0 {
		if err := s.recall(ctx, c, t, row); err != nil {
			return err
		}
	}
	if r.Status == api.StatusInProgress {
		shown.Progress, shown.Message = cmp.Or(r.Progress, shown.Progress), cmp.Or(c.redactProgress(t, r.Message), shown.Message)
		row.Reply = encode(shown)
		return s.Tasks.SaveProgress(ctx, row)
	}

	c.attempts = []api.Attempt{{ServedBy: *shown.ServedBy, Status: r.Status, Code: r.Code, DurationMS: milliseconds(age)}}
	if t != nil {
		s.finish(ctx, c, t, &r.Reply)
	}
	s.conclude(ctx, c, c.first, r.Reply)
	ended, err := s.endTask(ctx, c, t, row, shown, r.Reply)
	if ended && t != nil {
		s.count(c.caller, t, r.outcome, age)
	}
	return err
}

// callOf rebuilds enough of a task's call to end it.
func (s *Service) callOf(row postgres.Task, shown api.GatewayReply) *call {
	c := &call{caller: access.Caller{ID: row.Caller, Name: row.CallerName}, began: time.Now().Add(-s.Now().Sub(row.CreatedAt)), hooks: s.Catalog.Hooks(), announced: true}
	c.RequestID, c.TraceID = shown.RequestID, shown.TraceID
	return c
}

// recall reads the call behind a task.
func (s *Service) recall(ctx context.Context, c *call, t *target, row postgres.Task) error {
	kept, err := s.Store.TaskCall(ctx, row.ID)
	if kept.Skill == nil && t != nil {
		// An earlier release stored the task, and not its params.
		kept.Event = api.Event{
			RequestID: c.RequestID, TaskID: row.ID, Tier: 1, Caller: hookrule.Identify(c.caller),
			Skill: hookrule.Describe(t.Skill, t.release, &t.manifest.Spec),
		}
	}
	c.restore(t, kept)
	return err
}

// endTask stores a task's outcome and its deliveries, unless another poll was first.
func (s *Service) endTask(ctx context.Context, c *call, t *target, row postgres.Task, shown api.GatewayReply, reply Reply) (ended bool, err error) {
	reply.RequestID, reply.TraceID, reply.TaskID, reply.ServedBy = shown.RequestID, shown.TraceID, row.ID, shown.ServedBy
	row.Reply = encode(reply.GatewayReply)
	if ended, err = s.Tasks.End(ctx, row, c.deliveries); ended && t != nil {
		c.deliveries = nil
		s.log(ctx, c, t, reply)
	}
	return ended, err
}

// ask gives "in progress" for a silence that may pass. The target is nil if the
// skill is gone.
func (s *Service) ask(ctx context.Context, row *postgres.Task) (*target, result, error) {
	t, err := s.targetOf(ctx, row.Skill, row.Version)
	if t == nil {
		return nil, result{Reply: purgedUnder(row.Skill)}, err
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
		reply, err = transport.Reply{Envelope: api.Envelope{Status: api.StatusInProgress}}, nil
	}
	r, err := judge(t, reply, err)
	return t, r, err
}
