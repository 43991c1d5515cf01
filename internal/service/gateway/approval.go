package gateway

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/approval"
)

// Calls that were parked together expire together, so the large ones take turns in memory.
// One waits for its turn for less than its lease.
const (
	smallCall, resumingBytes = 64 << 10, 8 << 20
	resumeWait               = time.Second
)

// park turns a call into a task that waits for approval. It runs under the tier's
// claim, so a repeat gets the same task, even if the skill is idempotent.
func (s *Service) park(ctx context.Context, c *call, t *target, by *hookrule.Hook) (Reply, error) {
	reply := Reply{HTTPStatus: http.StatusAccepted}
	reply.Status, reply.ServedBy = api.StatusInProgress, new(t.asTier(t.event.Tier))
	reply.Message = "waiting for approval: " + cmp.Or(by.Action.Message, "the hook "+by.Name+" asks for it")
	row := s.newTask(c, t, &reply)
	pending := postgres.Approval{TaskID: row.ID, Call: c.toStored(t), Message: by.Action.Message, Depth: c.depth}
	pending.Call.Hook, pending.Call.At, pending.ExpiresAt = by.Name, s.Now().UTC(), s.Now().Add(by.Expiry())

	earlier := c.deliveries
	s.observe(ctx, c, api.EventApprovalRequested, t)
	if err := s.Approvals.Request(ctx, c.caller, approval.Parked{Task: row, Approval: pending, Deliveries: c.deliveries}); err != nil {
		c.deliveries, t.event.TaskID = earlier, ""
		return Reply{}, err
	}
	c.attempts = append(c.attempts, api.Attempt{ServedBy: *reply.ServedBy, Status: reply.Status})
	c.effects.recordSend(true)
	c.deliveries = nil
	return reply, nil
}

// resume polls a parked task. Once it is decided or has expired, it makes the call or refuses it.
func (s *Service) resume(ctx context.Context, row postgres.Task, envelope api.GatewayReply) error {
	decided, err := s.Approvals.Poll(ctx, row.ID)
	if err != nil || decided == nil {
		return err
	}
	if decided.Size > smallCall {
		release, err := s.resuming.Hold(ctx, row.Caller, int64(decided.Size))
		if err != nil {
			return s.Tasks.Postpone(ctx, row.ID, resumeWait)
		}
		defer release()
	}
	if decided.Call, err = s.Store.TaskCall(ctx, row.ID); err != nil {
		return err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}

	if err := limits.ReservationOf(ctx).ForDecoding(ctx, decided.Call.Params); err != nil {
		return err
	}

	c := s.callFromTask(row, envelope)
	c.Params, c.Context, c.depth, c.began = decided.Call.Params, maps.Clone(decided.Call.Context), decided.Depth, time.Now()
	t, reply, err := s.runApproved(ctx, c, decided, s.Now().Sub(row.CreatedAt))
	if err != nil || reply.Status == api.StatusInProgress {
		// A call that is still in progress is polled like any other task from here on.
		return err
	}
	if decided.State != api.ApprovalApproved {
		reply.Hook = decided.Call.Hook
	}
	s.runEndHooks(ctx, c, c.first, reply)
	reply.ServedBy, reply.Warnings = envelope.ServedBy, envelope.Warnings
	_, err = s.endTask(context.WithoutCancel(ctx), c, t, row, reply)
	return err
}

// runApproved makes the one call that was approved, with no fallback. The target is
// nil if its skill is gone.
func (s *Service) runApproved(ctx context.Context, c *call, decided *postgres.Approval, age time.Duration) (*target, Reply, error) {
	t, err := s.targetOf(ctx, decided.Call.Skill.ID, decided.Call.Skill.Version)
	if c.restore(t, decided.Call); t == nil {
		return nil, purgedReply(decided.Call.Skill.ID), err
	}
	switch decided.State {
	case api.ApprovalRejected:
		return t, refusef(api.CodeDenied, "%s rejected this call: %s", decided.DecidedBy, cmp.Or(decided.Reason, "they gave no reason")), nil
	case api.ApprovalExpired:
		return t, refusef(api.CodeApprovalExpired,
			"nobody decided this call in time, so it was not made: send it again with a new request_id"), nil
	}

	if age >= claimTTL {
		// If the call was made, its claim has been pruned by now.
		return t, refusef(api.CodeOutcomeUnknown,
			"the hub was stopped for a day after this call was approved: check whether it acted before you send it again"), nil
	}

	c.approvedTask = decided.TaskID
	end := s.startTrace(ctx, c, nil)
	stopRenewing := s.Tasks.KeepLease(ctx, decided.TaskID)
	// Thanks to the claim, a replica that takes over the task finds the outcome, or that it is unknown. It never calls
	// again.
	reply, err := s.atMostOnce(ctx, c, decided.TaskID, func(ctx context.Context) (Reply, error) {
		if err := s.reauthorize(ctx, c, t, decided.Call); api.CodeOf(err) == api.CodeUnavailable {
			return Reply{}, err
		} else if err != nil {
			return s.errorReply(ctx, err), nil
		}
		r, err := s.runTier(ctx, c, t, decided.Call.Tier)
		if err != nil && c.effects.sends == 0 && api.CodeOf(err) != api.CodeUnavailable {
			// Returning the error would retry the task for ever, with the same result.
			return s.errorReply(ctx, err), nil
		}
		return r.Reply, err
	})
	stopRenewing()
	end(reply)
	if reply.Replayed {
		// The replica that made the call has fired every event but on_task_end, which needs the redacted reply.
		s.redactReply(ctx, c, c.first, new(reply))
		reply.Replayed = false
	}
	return t, reply, err
}

// reauthorize checks a parked call against its caller's present rights, and against what its upstream has become.
func (s *Service) reauthorize(ctx context.Context, c *call, t *target, parked postgres.TaskCall) (err error) {
	caller, err := s.Auth.Recall(c.caller.ID)
	if err != nil {
		return err
	}
	if isFallback := parked.Tier > 1; isFallback || parked.Delegated {
		caller = caller.BeyondToolsets()
	}
	c.caller = caller
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return err
	}
	pinned, err := skill.ParseRange(t.manifest.Version)
	if err == nil {
		_, _, err = s.Catalog.Select(caller, t.ID, pinned)
	}
	if err == nil && t.Kind.Traits().Imported {
		_, err = s.liveTarget(ctx, t)
	}
	return cmp.Or(err, s.invokable(t.Entry))
}
