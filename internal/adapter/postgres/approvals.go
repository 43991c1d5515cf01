package postgres

import (
	"context"
	"math"
	"time"

	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Approval is a parked call.
type Approval struct {
	Number int64
	TaskID string
	// Call is the call as it will be made. Its Hook parked it.
	Call              TaskCall
	State, Message    string
	Depth             int
	ExpiresAt         time.Time
	DecidedBy, Reason string
}

// ApprovalFilter selects approvals. An empty State matches any.
type ApprovalFilter struct {
	Within access.Patterns
	State  string
	Before int64
	Most   int
}

// Park stores a task that waits for its approval.
func (t *Tx) Park(ctx context.Context, task Task, approval Approval) error {
	if err := t.createTask(ctx, task, approval.Call, approval.ExpiresAt.Sub(task.CreatedAt)); err != nil {
		return err
	}
	return t.q.CreateApproval(ctx, db.CreateApprovalParams{
		TaskID: task.ID, NamespaceKey: skill.Fold(approval.Call.Skill.Namespace), Hook: approval.Call.Hook,
		Message: approval.Message, Depth: int32(approval.Depth), ExpiresAt: approval.ExpiresAt,
	})
}

// Approval returns a task's approval, or nil.
func (r Reader) Approval(ctx context.Context, taskID string) (*Approval, error) {
	if taskID == "" {
		return nil, nil // the query would match any task
	}
	return first(r.approvals(ctx, db.ApprovalsParams{TaskID: taskID, Before: math.MaxInt64, Most: 1}))
}

// Approvals returns approvals, newest first.
func (r Reader) Approvals(ctx context.Context, filter ApprovalFilter) ([]Approval, error) {
	return r.approvals(ctx, db.ApprovalsParams{
		Within: namespaceRegexp(filter.Within), State: filter.State, Before: filter.Before, Most: int32(filter.Most),
	})
}

func (r Reader) approvals(ctx context.Context, params db.ApprovalsParams) ([]Approval, error) {
	rows, err := r.q.Approvals(ctx, params)
	approvals := make([]Approval, len(rows))
	for i, row := range rows {
		a := row.Approval
		approvals[i] = Approval{
			Number: a.Number, TaskID: a.TaskID, State: a.State, Message: a.Message, Depth: int(a.Depth),
			ExpiresAt: a.ExpiresAt.UTC(), DecidedBy: a.DecidedBy, Reason: a.Reason,
		}
		if err := decodeExactly(row.Event, &approvals[i].Call); err != nil {
			return nil, err
		}
	}
	return approvals, err
}

// Decide stores the decision on an approval, and makes its task due, with a new reply. It reports false if the
// approval was no longer pending.
func (t *Tx) Decide(ctx context.Context, decided Approval, reply []byte, now time.Time) (bool, error) {
	changed, err := t.q.DecideApproval(ctx, db.DecideApprovalParams{
		TaskID: decided.TaskID, State: decided.State, DecidedBy: decided.DecidedBy, Reason: decided.Reason,
	})
	if err != nil || changed == 0 {
		return false, err
	}
	return true, t.q.RestartTask(ctx, reply, now, decided.TaskID)
}
