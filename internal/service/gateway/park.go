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
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/approval"
)

// park turns a call into a task that waits for approval. It runs under the tier's
// claim, so a repeat gets the same task, even if the skill is idempotent.
func (s *Service) park(ctx context.Context, c *call, t *target, by *hookrule.Hook) (Reply, error) {
	reply := Reply{HTTPStatus: http.StatusAccepted}
	reply.Status, reply.ServedBy = api.StatusInProgress, new(t.asTier(t.event.Tier))
	reply.Message = "waiting for approval: " + cmp.Or(by.Action.Message, "the hook "+by.Name+" asks for it")
	row := s.newTask(c, t, &reply)
	pending := postgres.Approval{TaskID: row.ID, Call: c.stored(t), Message: by.Action.Message, Depth: c.depth}
	pending.Call.Hook, pending.Call.At, pending.ExpiresAt = by.Name, s.Now().UTC(), s.Now().Add(by.Expiry())

	earlier := c.deliveries
	s.observe(ctx, c, api.EventApprovalRequested, t)
	if err := s.Approvals.Request(ctx, c.caller, approval.Parked{Task: row, Approval: pending, Deliveries: c.deliveries}); err != nil {
		c.deliveries, t.event.TaskID = earlier, ""
		return Reply{}, err
	}
	c.attempts, c.sent, c.acted = append(c.attempts, api.Attempt{ServedBy: *reply.ServedBy, Status: reply.Status}), true, true
	c.deliveries = nil
	return reply, nil
}

// resume moves a parked task on, once it has been decided or its time is up.
func (s *Service) resume(ctx context.Context, row postgres.Task, shown api.GatewayReply) error {
	decided, err := s.Approvals.Poll(ctx, row.ID)
	if err != nil || decided == nil {
		return err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}

	c := s.callOf(row, shown)
	c.Params, c.Context, c.depth, c.began = decided.Call.Params, maps.Clone(decided.Call.Context), decided.Depth, time.Now()
	t, reply, err := s.runApproved(ctx, c, decided, s.Now().Sub(row.CreatedAt))
	if err != nil || reply.Status == api.StatusInProgress {
		// In progress, it has become a task like any other.
		return err
	}
	s.conclude(ctx, c, c.first, reply)
	_, err = s.endTask(context.WithoutCancel(ctx), c, t, row, shown, reply)
	return err
}

// runApproved makes the one call that was approved, with no fallback. The target is
// nil if its skill is gone.
func (s *Service) runApproved(ctx context.Context, c *call, decided *postgres.Approval, sinceDecision time.Duration) (*target, Reply, error) {
	t, err := s.targetOf(ctx, decided.Call.Skill.ID, decided.Call.Skill.Version)
	if c.restore(t, decided.Call); t == nil {
		return nil, purgedUnder(decided.Call.Skill.ID), err
	}
	switch decided.State {
	case api.ApprovalRejected:
		return t, refusef(api.CodeDenied, "%s rejected this call: %s", decided.DecidedBy, cmp.Or(decided.Reason, "they gave no reason")), nil
	case api.ApprovalExpired:
		return t, refusef(api.CodeApprovalExpired, "nobody decided this call in time, so it was not made: send it again with a new request_id"), nil
	}

	if sinceDecision >= remember {
		// Its claim, if it made one, has been forgotten.
		return t, refusef(api.CodeOutcomeUnknown, "the hub was stopped for a day after this call was approved: check whether it acted before you send it again"), nil
	}

	c.resumed = decided.TaskID
	end := s.startTrace(ctx, c, nil)
	stopRenewing := s.Tasks.KeepLease(ctx, decided.TaskID)
	// The claim is what makes it once: a replica that takes the task over finds the outcome, or that it is unknown.
	reply, err := s.once(ctx, c, decided.TaskID, func(ctx context.Context) (Reply, error) {
		if err := s.reauthorize(c, t); api.CodeOf(err) == api.CodeUnavailable {
			return Reply{}, err
		} else if err != nil {
			return s.explain(ctx, err), nil
		}
		r, err := s.pass(ctx, c, t, decided.Call.Tier)
		if err != nil && !c.sent && api.CodeOf(err) != api.CodeUnavailable {
			// Another try would fail alike, for ever.
			return s.explain(ctx, err), nil
		}
		return r.Reply, err
	})
	stopRenewing()
	end(reply)
	if reply.Replayed {
		// The replica that made the call has told of all but its end.
		shown := reply
		s.conceal(ctx, c, c.first, &shown)
		reply.Replayed = false
	}
	return t, reply, err
}

// reauthorize holds a parked call to its caller's rights as they are now.
func (s *Service) reauthorize(c *call, t *target) (err error) {
	caller, err := s.Auth.Recall(c.caller.ID)
	if err != nil {
		return err
	}
	c.caller = caller
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return err
	}
	pinned, err := skill.ParseRange(t.manifest.Version)
	if err == nil {
		_, _, err = s.Catalog.Select(caller, t.ID, pinned)
	}
	return cmp.Or(err, s.invokable(t.Entry))
}
