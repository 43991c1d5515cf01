package postgres

import (
	"context"
	"encoding/json"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
)

// Task is long-running work that a skill is doing for a caller.
type Task struct {
	ID, Caller, CallerName string
	Skill, Version         string
	// ProgressURL is empty while the call is parked.
	ProgressURL string
	// Reply is the encoded api.GatewayReply that a poll of the task gives.
	Reply              []byte
	CreatedAt, HeardAt time.Time
	Ended              bool
	// Revision changes with Reply, and is never 0.
	Revision int64
}

// TaskCall is the call behind a task, as hooks see it.
type TaskCall struct {
	api.Event
	// First is the call to the skill that was asked for, if a fallback is running the task.
	First *api.Event `json:"first,omitempty"`
	// Delegated is true if a skill made the call to one of its dependencies.
	Delegated bool `json:"delegated,omitempty"`
	// FoundBy and Indirect are for discovery to learn from, if the task ends well. Hooks see neither.
	FoundBy  string `json:"-"`
	Indirect bool   `json:"indirect,omitempty"`
}

// CreateTask stores a task with the call behind it, due to be polled at once.
func (t *Tx) CreateTask(ctx context.Context, task Task, call TaskCall) error {
	return t.createTask(ctx, task, call, 0)
}

func (t *Tx) createTask(ctx context.Context, task Task, call TaskCall, wait time.Duration) error {
	event, err := json.Marshal(call)
	if err != nil {
		return err
	}
	err = t.q.CreateTask(ctx, db.CreateTaskParams{
		ID: task.ID, Caller: task.Caller, CallerName: task.CallerName, Skill: task.Skill, Version: task.Version,
		ProgressUrl: task.ProgressURL, Reply: task.Reply, CreatedAt: task.CreatedAt, Wait: wait.Seconds(),
	})
	if err != nil {
		return err
	}
	return t.q.SaveTaskCall(ctx, task.ID, event, call.FoundBy)
}

// TaskCall returns the call behind a task. It is empty if an earlier release stored the task.
func (s *Store) TaskCall(ctx context.Context, id string) (TaskCall, error) {
	rows, err := s.q.TaskCall(ctx, id)
	if len(rows) == 0 {
		return TaskCall{}, err
	}
	call := TaskCall{FoundBy: rows[0].FoundBy}
	err = decodeExactly(rows[0].Event, &call)
	return call, err
}

// PostponeTask delays the next poll of a task that has not ended.
func (s *Store) PostponeTask(ctx context.Context, id string, wait time.Duration) error {
	return s.q.PostponeTask(ctx, wait.Seconds(), id)
}

// Task returns a task, or nil.
func (s *Store) Task(ctx context.Context, id string) (*Task, error) {
	rows, err := s.q.Task(ctx, id)
	return first(each(rows, taskOf), err)
}

// TasksOf returns a caller's tasks that come before a time and an id, newest first. Each Reply is only the start of one.
func (s *Store) TasksOf(ctx context.Context, caller string, before time.Time, beforeID string, most int) ([]Task, error) {
	rows, err := s.q.TasksOf(ctx, db.TasksOfParams{Caller: caller, Before: before, BeforeID: beforeID, Most: int32(most)})
	return each(rows, func(row db.TasksOfRow) Task {
		return Task{ID: row.ID, Caller: caller, Skill: row.Skill, Version: row.Version, CreatedAt: row.CreatedAt, Reply: row.ReplyStart}
	}), err
}

// TaskSize returns the size of a task's reply without reading it, or 0 if there is no such task.
func (s *Store) TaskSize(ctx context.Context, id string) (int64, error) {
	return s.q.TaskSize(ctx, id)
}

// TaskRevisions returns the revisions of the tasks that exist among these.
func (s *Store) TaskRevisions(ctx context.Context, ids []string) (map[string]int64, error) {
	rows, err := s.q.TaskRevisions(ctx, ids)
	revisions := make(map[string]int64, len(rows))
	for _, row := range rows {
		revisions[row.ID] = row.Revision
	}
	return revisions, err
}

// TakeDueTasks returns tasks to poll, which nobody else gets until the lease ends.
func (s *Store) TakeDueTasks(ctx context.Context, lease time.Duration, most int) ([]Task, error) {
	rows, err := s.q.TakeDueTasks(ctx, lease.Seconds(), int32(most))
	return each(rows, taskOf), err
}

// SaveTask stores the result of a poll, and reports false if the task had already ended.
func (s *Store) SaveTask(ctx context.Context, task Task, wait time.Duration) (bool, error) {
	saved, err := s.q.SaveTask(ctx, db.SaveTaskParams{
		ID: task.ID, Reply: task.Reply, HeardAt: task.HeardAt, Ended: task.Ended, Wait: wait.Seconds(),
	})
	return saved > 0, err
}

func taskOf(row db.Task) Task {
	return Task{
		ID: row.ID, Caller: row.Caller, CallerName: row.CallerName, Skill: row.Skill, Version: row.Version, ProgressURL: row.ProgressUrl,
		Reply: row.Reply, CreatedAt: row.CreatedAt, HeardAt: row.HeardAt, Ended: row.NextPollAt == nil, Revision: row.Revision,
	}
}
