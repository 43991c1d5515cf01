// Package approval keeps the calls that wait for someone to approve them, and records
// the decisions. Each such call is a task. A decision makes the task due, and the
// gateway then makes the call or refuses it.
package approval

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/task"
)

const (
	maxReason = 1000
	// maxListed is the size of the largest call whose params and context a list shows.
	maxListed = 64 << 10
	// A caller that has this much waiting may park no more.
	maxParkedCalls, maxParkedBytes = 200, 64 << 20
)

var states = []string{api.ApprovalPending, api.ApprovalApproved, api.ApprovalRejected, api.ApprovalExpired}

var stateAfter = map[string]string{api.DecisionApprove: api.ApprovalApproved, api.DecisionReject: api.ApprovalRejected}

// Service stores approvals and their decisions.
type Service struct {
	Store   *postgres.Store
	Tasks   *task.Service
	Auth    *auth.Service
	Metrics *metrics.Set
	Now     func() time.Time
}

// Request stores a call that waits for approval, in one transaction with its task and its webhook deliveries.
func (s *Service) Request(ctx context.Context, by access.Caller, parked Parked) error {
	err := s.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := checkRoom(ctx, tx, by); err != nil {
			return err
		}
		if err := tx.Park(ctx, parked.Task, parked.Approval); err != nil {
			return err
		}
		if err := tx.Audit(ctx, by, s.Now(), auditEntry("requested", parked.Approval)); err != nil {
			return err
		}
		return tx.Enqueue(ctx, parked.Deliveries...)
	})
	if err == nil {
		s.Metrics.Approvals.WithLabelValues(api.ApprovalPending).Inc()
	}
	return err
}

func checkRoom(ctx context.Context, tx *postgres.Tx, caller access.Caller) error {
	calls, bytes, err := tx.LockParked(ctx, caller.ID)
	if calls >= maxParkedCalls || bytes >= maxParkedBytes {
		return api.Problemf(api.CodeQuotaExceeded,
			"this token has %d calls of %d MiB in all waiting for approval, and the limit is %d or %d MiB: have some decided first",
			calls, bytes>>20, maxParkedCalls, maxParkedBytes>>20)
	}
	return err
}

// Parked is all that is stored when a call starts to wait.
type Parked struct {
	Task       postgres.Task
	Approval   postgres.Approval
	Deliveries []river.JobArgs
}

// Poll returns a task's approval, without its params and context, once it is decided or has
// expired. Until then it returns nil, and sees to it that the task is polled again.
func (s *Service) Poll(ctx context.Context, taskID string) (*postgres.Approval, error) {
	approval, err := s.Store.Approval(ctx, taskID, 0)
	if approval == nil || approval.State != api.ApprovalPending {
		return approval, err
	}
	if left := approval.ExpiresAt.Sub(s.Now()); left > 0 {
		return nil, s.Tasks.Postpone(ctx, taskID, left)
	}
	// The expiry makes the task due again, and so does a decision that beats it.
	return nil, s.expire(ctx, *approval)
}

// List pages through the parked calls that the caller may decide, newest first. It omits the params and context of large ones.
func (s *Service) List(ctx context.Context, caller access.Caller, state string, request page.Request) (none api.Page[api.Approval], err error) {
	if err := caller.Require(api.ScopeApprove); err != nil {
		return none, err
	}
	if state != "" && !slices.Contains(states, state) {
		return none, api.Refuse(api.CodeMalformed, api.Faultf("/state", "enum", "state is %.70q: give one of %q", state, states))
	}
	window, before, err := request.OpenNewestFirst("approvals")
	if err != nil {
		return none, err
	}
	filter := postgres.ApprovalFilter{Within: caller.Namespaces, State: state, Before: before, Most: window.Limit + 1, MaxSize: maxListed}
	rows, err := s.Store.Approvals(ctx, filter)
	stored := page.Numbered(window, rows, func(row postgres.Approval) int64 { return row.Number })
	described := api.Page[api.Approval]{Items: make([]api.Approval, len(stored.Items)), NextCursor: stored.NextCursor}
	for i, row := range stored.Items {
		described.Items[i] = describe(row)
	}
	return described, err
}

// Get returns one parked call, to those who may decide it.
func (s *Service) Get(ctx context.Context, caller access.Caller, taskID string) (api.Approval, error) {
	approval, err := s.find(ctx, caller, taskID)
	if err != nil {
		return api.Approval{}, err
	}
	return describe(*approval), nil
}

// Decide approves or rejects a parked call. The first decision stands.
func (s *Service) Decide(ctx context.Context, caller access.Caller, taskID string, decision api.Decision) (api.Approval, error) {
	approval, err := s.find(ctx, caller, taskID)
	if err != nil {
		return api.Approval{}, err
	}
	state, known := stateAfter[decision.Decision]
	switch {
	case !known:
		return api.Approval{}, api.Refuse(api.CodeInvalidRequest,
			api.Faultf("/decision", "enum", `decision is %.70q: give "approve" or "reject"`, decision.Decision))
	case len(decision.Reason) > maxReason:
		return api.Approval{}, api.Refuse(api.CodeInvalidRequest,
			api.Faultf("/reason", "too_long", "the reason has %d bytes: shorten it to %d", len(decision.Reason), maxReason))
	case s.Auth.SSO.Same(caller.ID, approval.Call.Caller.ID):
		return api.Approval{}, api.Problemf(api.CodeForbidden, "this token made the call, so it cannot decide it: use another token")
	case !s.Now().Before(approval.ExpiresAt):
		// The poll that would expire it may be late.
		if err := s.expire(ctx, *approval); err != nil {
			return api.Approval{}, err
		}
	default:
		approval.State, approval.Reason = state, decision.Reason
		if stored, err := s.record(ctx, caller, approval); stored || err != nil {
			return describe(*approval), err
		}
	}
	if approval, err = s.find(ctx, caller, taskID); err != nil {
		return api.Approval{}, err
	}
	return api.Approval{}, api.Problemf(api.CodeConflict, "the call is already %s, and that cannot be changed", approval.State)
}

func (s *Service) expire(ctx context.Context, approval postgres.Approval) error {
	approval.State, approval.Reason = api.ApprovalExpired, ""
	_, err := s.record(ctx, access.System("expiry"), &approval)
	return err
}

// record stores an approval's new state. It reports false if another decision came first.
func (s *Service) record(ctx context.Context, by access.Caller, decided *postgres.Approval) (stored bool, err error) {
	decided.DecidedBy = by.Name
	parked, err := s.Store.Task(ctx, decided.TaskID)
	if parked == nil {
		return false, err
	}
	reply := []byte(jsonyaml.ValueOf(parked.Reply).With("message", jsonyaml.Quote("the call is "+decided.State)))
	err = s.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if stored, err = tx.Decide(ctx, *decided, reply, s.Now()); !stored {
			return err
		}
		return tx.Audit(ctx, by, s.Now(), auditEntry(decided.State, *decided))
	})
	if err == nil && stored {
		s.Metrics.Approvals.WithLabelValues(decided.State).Inc()
	}
	return stored, err
}

func auditEntry(state string, approval postgres.Approval) postgres.Act {
	call, subject := approval.Call, approval.Call.Skill
	return postgres.Act{
		Action: "approval_" + state, Subject: skill.ID{Namespace: subject.Namespace, Name: subject.Name}, Version: subject.Version,
		Detail: map[string]any{"task_id": approval.TaskID, "caller": call.Caller.ID, "hook": call.Hook, "reason": approval.Reason},
	}
}

func (s *Service) find(ctx context.Context, caller access.Caller, taskID string) (*postgres.Approval, error) {
	if err := caller.Require(api.ScopeApprove); err != nil {
		return nil, err
	}
	approval, err := s.Store.Approval(ctx, taskID, math.MaxInt32)
	if err == nil && (approval == nil || !caller.Can(api.ScopeApprove, approval.Call.Skill.Namespace)) {
		return nil, api.Problemf(api.CodeNotFound, "there is no parked call %.70q for this token: GET /v1/approvals lists them", taskID)
	}
	return approval, err
}

func describe(a postgres.Approval) api.Approval {
	if a.Omitted {
		a.Call.Context = map[string]any{}
	}
	return api.Approval{
		TaskID: a.TaskID, State: a.State, Skill: a.Call.Skill.ID, Version: a.Call.Skill.Version,
		Caller: a.Call.Caller.ID, CallerName: a.Call.Caller.Name, Params: a.Call.Params, Context: a.Call.Context,
		Hook: a.Call.Hook, Message: a.Message, CreatedAt: a.Call.At, ExpiresAt: a.ExpiresAt, DecidedBy: a.DecidedBy, Reason: a.Reason,
		Omitted: a.Omitted, Outcome: outcomeOf(a),
	}
}
