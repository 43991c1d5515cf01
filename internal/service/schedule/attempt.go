package schedule

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/background"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/task"
)

const (
	// Retries wait twice as long each time, from minBackOff up to maxBackOff.
	minBackOff, maxBackOff = 2 * time.Second, 5 * time.Minute
	// repeatWithin is a little less than the day for which the gateway keeps a claim.
	repeatWithin = 23 * time.Hour
	// maxKeptResult bounds the history. A notification carries the whole result.
	maxKeptResult = 64 << 10
)

// execute holds a run's lease while it gets a reply and stores it. On an error it lets the lease expire, and the
// replica that adopts the run carries on from there.
func (s *Service) execute(ctx context.Context, run postgres.Run, get func(context.Context, postgres.Run) (gateway.Reply, error)) {
	defer s.wake()
	stop := background.KeepLease(ctx, s.Logger, func(ctx context.Context) error { return s.Store.RenewRun(ctx, run, background.Lease) })
	defer stop()

	reply, err := get(ctx, run)
	if err == nil {
		err = s.saveReply(ctx, run, reply)
	}
	if err != nil && ctx.Err() == nil {
		s.Logger.WarnContext(ctx, "a run failed, and will be adopted later", "schedule", run.Call.Job, "run_id", run.RunID, "error", err)
	}
}

// call makes a run's attempt, with its creator's rights as they are now.
func (s *Service) call(ctx context.Context, run postgres.Run) (gateway.Reply, error) {
	wanted, err := skill.ParseDependency(run.Call.Skill)
	if err != nil {
		return gateway.Reply{}, err
	}
	// Another replica may just have revoked the token, or published the skill.
	if err := s.Catalog.Sync(ctx); err != nil {
		return gateway.Reply{}, err
	}
	var reply gateway.Reply
	creator, err := s.Auth.Recall(run.Call.Creator)
	if err == nil {
		reply, err = s.Gateway.Invoke(ctx, confined(creator, run.Call.Job), wanted, gateway.Request{
			GatewayRequest: api.GatewayRequest{RequestID: run.AttemptID(), Params: run.Call.Params, Context: run.Call.Context},
			Scheduled:      map[string]any{"source": "cron", "job": run.Call.Job, "scheduled_at": run.Call.ScheduledAt, "run_id": run.RunID},
		})
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		reply, err = gateway.Refusal(problem), nil
		reply.Stopped = true
	}
	return reply, err
}

// confined keeps a plugin's job out of every private namespace but the plugin's own. The job runs as an admin, but the
// plugin's publisher chose what it calls and where the results go.
func confined(creator access.Caller, job string) access.Caller {
	if namespace, _, ofPlugin := strings.Cut(job, ":"); ofPlugin {
		return creator.ConfineTo(access.Patterns{namespace})
	}
	return creator
}

// recoverOutcome finds out what became of an adopted run's attempt.
func (s *Service) recoverOutcome(ctx context.Context, run postgres.Run) (gateway.Reply, error) {
	if run.TaskID != "" {
		return s.taskOutcome(ctx, run)
	}
	if s.Now().Sub(run.AttemptAt) > repeatWithin {
		return unknown("the hub stopped during this run, too long ago to tell what became of it"), nil
	}
	wanted, err := skill.ParseDependency(run.Call.Skill)
	if err != nil {
		return gateway.Reply{}, err
	}
	first, err := s.Store.ReadClaim(ctx, postgres.Claim{Caller: run.Call.Creator, Target: wanted.ID.Key(), RequestID: run.AttemptID()})
	if err != nil {
		return gateway.Reply{}, err
	}
	reply, err := s.call(ctx, run)
	switch code := api.Code(reply.Code); {
	case err != nil, first == nil, reply.Replayed, reply.ServedBy != nil, code == api.CodeOutcomeUnknown:
		return reply, err
	case code == api.CodeUnavailable:
		return reply, api.Problemf(code, "%s", reply.Message)
	}
	// The repeat was refused before it reached the claim of the first call, which may have acted.
	return unknown(fmt.Sprintf("the hub stopped during this run, and could not ask what became of it (%s)", reply.Code)), nil
}

func (s *Service) taskOutcome(ctx context.Context, run postgres.Run) (reply gateway.Reply, err error) {
	row, err := s.Store.Task(ctx, run.TaskID)
	if row == nil {
		return unknown("the run's task is no longer kept"), err
	}
	reply.GatewayReply, err = task.Envelope(*row)
	reply.MayHaveActed = run.Acted
	return reply, err
}

func unknown(why string) gateway.Reply {
	reply := gateway.Refusal(api.Problemf(api.CodeOutcomeUnknown, "%s: check whether the skill acted", why))
	reply.MayHaveActed = true
	return reply
}

// saveReply stores a reply: the run waits for a task, is queued for a retry, or ends.
func (s *Service) saveReply(ctx context.Context, run postgres.Run, reply gateway.Reply) error {
	ended := false
	err := s.write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		stored, err := tx.ScheduleOf(ctx, run)
		if stored == nil {
			return err
		}
		run = advance(run, reply, stored.Retries, s.Now())
		kept := run
		if len(run.Result) > maxKeptResult {
			kept.Result = nil
			kept.Message = fmt.Sprintf("the result had %d bytes, and the history keeps none over %d", len(run.Result), maxKeptResult)
		}
		held, err := tx.ReleaseRun(ctx, kept)
		if ended = held && run.FinishedAt != nil; !ended {
			return err
		}
		return s.afterRun(ctx, tx, *stored, run)
	})
	if err == nil && ended {
		s.Metrics.Runs.WithLabelValues(run.Status).Inc()
		s.Logger.InfoContext(ctx, "run ended", "schedule", run.Call.Job, "run_id", run.RunID, "status", run.Status, "code", run.Code)
	}
	return err
}

func advance(run postgres.Run, reply gateway.Reply, retries int, now time.Time) postgres.Run {
	run.Result, run.Code, run.Message = reply.Result, reply.Code, reply.Message
	switch {
	case reply.Status == api.StatusInProgress:
		run.TaskID, run.Acted = reply.TaskID, reply.MayHaveActed
	case reply.Status == api.StatusOK:
		run.Status, run.FinishedAt = api.RunSucceeded, &now
	case run.Attempts <= retries && !reply.MayHaveActed && !reply.Stopped:
		run.Status, run.AttemptAt = api.RunQueued, now.Add(min(minBackOff<<(run.Attempts-1), maxBackOff))
	case reply.Code == string(api.CodeOutcomeUnknown):
		run.Status, run.FinishedAt = api.RunUnknown, &now
	default:
		run.Status, run.FinishedAt = api.RunFailed, &now
	}
	return run
}
