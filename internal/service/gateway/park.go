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
)

// park turns a call into a task that waits for approval. It runs under the tier's
// claim, so a repeat gets the same task, even if the skill is idempotent.
func (s *Service) park(ctx context.Context, c *call, t *target, by *hookrule.Hook) (Reply, error) {
	reply := Reply{HTTPStatus: http.StatusAccepted}
	reply.Status, reply.ServedBy = api.StatusInProgress, new(t.asTier(t.event.Tier))
	reply.Message = "waiting for approval: " + cmp.Or(by.Action.Message, "the hook "+by.Name+" asks for it")
	task := s.newTask(c, t, &reply)
	approval := postgres.Approval{TaskID: task.ID, Call: c.stored(t), Message: by.Action.Message, Depth: c.depth, ExpiresAt: s.Now().Add(by.Expiry())}
	approval.Call.Hook, approval.Call.At = by.Name, s.Now().UTC()

	earlier := c.deliveries
	s.observe(ctx, c, api.EventApprovalRequested, t)
	err := s.commit(ctx, c, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.Park(ctx, task, approval); err != nil {
			return err
		}
		return tx.Audit(ctx, c.caller, s.Now(), approvalAct("requested", approval))
	})
	if err != nil {
		c.deliveries, t.event.TaskID = earlier, ""
		return Reply{}, err
	}
	c.attempts, c.sent, c.acted = append(c.attempts, api.Attempt{ServedBy: *reply.ServedBy, Status: reply.Status}), true, true
	s.Metrics.Approvals.WithLabelValues(api.ApprovalPending).Inc()
	return reply, nil
}

// resume moves a parked task on, once it has been decided or its time is up.
func (s *Service) resume(ctx context.Context, task postgres.Task, shown api.GatewayReply) error {
	approval, err := s.Store.Approval(ctx, task.ID)
	if err != nil || approval == nil {
		return err
	}
	if approval.State == api.ApprovalPending {
		if left := approval.ExpiresAt.Sub(s.Now()); left > 0 {
			// Not for long, since this could overwrite a decision's call for a poll.
			return s.Store.PostponeTask(ctx, task.ID, min(left, slowestPoll))
		}
		// Whichever decision won has made the task due again.
		_, err := s.settleApproval(ctx, expirer, approval, api.ApprovalExpired, "")
		return err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}

	c := s.callOf(task, shown)
	c.Params, c.Context, c.depth, c.began = approval.Call.Params, maps.Clone(approval.Call.Context), approval.Depth, time.Now()
	t, reply, err := s.runApproved(ctx, c, approval, s.Now().Sub(task.CreatedAt))
	if err != nil || reply.Status == api.StatusInProgress {
		// In progress, it has become a task like any other.
		return err
	}
	s.conclude(ctx, c, c.first, reply)
	_, err = s.endTask(context.WithoutCancel(ctx), c, t, task, shown, reply)
	return err
}

// runApproved makes the one call that was approved, with no fallback. The target is
// nil if its skill is gone.
func (s *Service) runApproved(ctx context.Context, c *call, approval *postgres.Approval, sinceDecision time.Duration) (*target, Reply, error) {
	t, err := s.targetOf(ctx, approval.Call.Skill.ID, approval.Call.Skill.Version)
	if c.restore(t, approval.Call); t == nil {
		return nil, purgedUnder(approval.Call.Skill.ID), err
	}
	switch approval.State {
	case api.ApprovalRejected:
		return t, refusef(api.CodeDenied, "%s rejected this call: %s", approval.DecidedBy, cmp.Or(approval.Reason, "they gave no reason")), nil
	case api.ApprovalExpired:
		return t, refusef(api.CodeApprovalExpired, "nobody decided this call in time, so it was not made: send it again with a new request_id"), nil
	}

	if sinceDecision >= remember {
		// Its claim, if it made one, has been forgotten.
		return t, refusef(api.CodeOutcomeUnknown, "the hub was stopped for a day after this call was approved: check whether it acted before you send it again"), nil
	}

	c.resumed = approval.TaskID
	end := s.startTrace(ctx, c, nil)
	leased, release := context.WithCancel(context.WithoutCancel(ctx))
	renewed := make(chan struct{})
	go func() {
		defer close(renewed)
		s.repeat(leased, lease, func(ctx context.Context) error {
			return s.Store.PostponeTask(context.WithoutCancel(ctx), approval.TaskID, pollLease)
		})
	}()
	// The claim is what makes it once: a replica that takes the task over finds the outcome, or that it is unknown.
	reply, err := s.once(ctx, c, approval.TaskID, func(ctx context.Context) (Reply, error) {
		if err := s.reauthorize(c, t); api.CodeOf(err) == api.CodeUnavailable {
			return Reply{}, err
		} else if err != nil {
			return s.explain(ctx, err), nil
		}
		r, err := s.pass(ctx, c, t, approval.Call.Tier)
		if err != nil && !c.sent && api.CodeOf(err) != api.CodeUnavailable {
			// Another try would fail alike, for ever.
			return s.explain(ctx, err), nil
		}
		return r.Reply, err
	})
	release()
	<-renewed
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
