package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Approval is a parked call.
type Approval struct {
	Number int64
	TaskID string
	// Call is the call as it will be made. Its Hook parked it. As read here it is only fit to show: TaskCall reads all of it.
	Call TaskCall
	// Size is that of the stored call. Omitted is true if it was too large to be read, so Call has no params or context.
	Size              int
	Omitted           bool
	State, Message    string
	Depth             int
	ExpiresAt         time.Time
	DecidedBy, Reason string
	// ReplyHead is the start of an approved call's envelope, which may be cut anywhere.
	ReplyHead []byte
}

// ApprovalFilter selects approvals. An empty State matches any.
type ApprovalFilter struct {
	Within access.Patterns
	State  string
	Before int64
	Most   int
	// MaxSize is that of the largest call whose params and context are read.
	MaxSize int
}

// Park stores a task that waits for its approval.
func (t *Tx) Park(ctx context.Context, task Task, approval Approval) error {
	if err := t.createTask(ctx, task, approval.Call, approval.ExpiresAt.Sub(task.CreatedAt)); err != nil {
		return err
	}
	return t.q.CreateApproval(ctx, db.CreateApprovalParams{
		TaskID: task.ID, NamespaceKey: skill.Fold(approval.Call.Skill.Namespace), Hook: approval.Call.Hook,
		Message: approval.Message, Depth: int32(approval.Depth), ExpiresAt: approval.ExpiresAt, ParkedAt: &approval.Call.At,
	})
}

// LockParked returns the count and size of a caller's pending calls. Until the transaction ends, nobody else adds to them.
func (t *Tx) LockParked(ctx context.Context, caller string) (calls, bytes int64, err error) {
	if err := t.q.LockCaller(ctx, caller); err != nil {
		return 0, 0, err
	}
	totals, err := t.q.ParkedTotals(ctx, caller)
	return totals.Calls, totals.Bytes, err
}

// Approval returns a task's approval, or nil. maxSize is as in ApprovalFilter.
func (r Reader) Approval(ctx context.Context, taskID string, maxSize int) (*Approval, error) {
	if taskID == "" {
		return nil, nil // the query would match any task
	}
	return first(r.approvals(ctx, db.ApprovalsParams{TaskID: taskID, Before: math.MaxInt64, Most: 1, MaxSize: int32(maxSize)}))
}

// Approvals returns approvals, newest first.
func (r Reader) Approvals(ctx context.Context, filter ApprovalFilter) ([]Approval, error) {
	return r.approvals(ctx, db.ApprovalsParams{
		Within: namespaceRegexp(filter.Within), State: filter.State, Before: filter.Before, Most: int32(filter.Most),
		MaxSize: int32(filter.MaxSize),
	})
}

func (r Reader) approvals(ctx context.Context, params db.ApprovalsParams) ([]Approval, error) {
	rows, err := r.q.Approvals(ctx, params)
	approvals := make([]Approval, len(rows))
	for i, row := range rows {
		a := row.Approval
		approvals[i] = Approval{
			Number: a.Number, TaskID: a.TaskID, State: a.State, Message: a.Message, Depth: int(a.Depth),
			ExpiresAt: a.ExpiresAt.UTC(), DecidedBy: a.DecidedBy, Reason: a.Reason, Size: int(row.Size), Omitted: row.Event == nil,
			ReplyHead: row.ReplyHead,
		}
		call, err := parkedCallOf(row)
		if err != nil {
			return nil, err
		}
		approvals[i].Call.Event = call
	}
	return approvals, err
}

func parkedCallOf(row db.ApprovalsRow) (api.Event, error) {
	if row.Event == nil {
		id, err := skill.ParseID(row.Skill)
		return api.Event{
			Hook: row.Approval.Hook, At: cmp.Or(row.Approval.ParkedAt, &row.CreatedAt).UTC(),
			Skill:  &api.EventSkill{ID: row.Skill, Namespace: id.Namespace, Name: id.Name, Version: row.Version},
			Caller: api.EventCaller{ID: row.Caller, Name: row.CallerName},
		}, err
	}
	var stored struct {
		api.Event
		Context shallowContext `json:"context"`
	}
	err := json.Unmarshal(row.Event, &stored)
	stored.Event.Context = stored.Context.values()
	return stored.Event, err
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
