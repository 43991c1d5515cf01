// Package task keeps the calls that outlive their request: long work that a skill
// is doing, and calls that wait for approval.
//
// A task is a row that holds the envelope its caller sees. This package decides who
// may read it, when it is polled and by which replica. What a poll does is the
// gateway's business.
package task

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"strings"
	"sync"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/auth"
)

// smallReply is the size of the largest reply that is read outside the budget.
const smallReply = 64 << 10

// Service reads tasks and schedules their polls.
type Service struct {
	Store  *postgres.Store
	Auth   *auth.Service
	Logger *slog.Logger
	Now    func() time.Time
	// Reading limits the large replies that are in memory at once. NewReading makes it.
	Reading *limits.FairBudget

	// watchers has a key for each *watcher.
	watchers sync.Map
}

// NewReading returns the budget for reading tasks. Without it, every stream of a task would load its result at the same moment.
func NewReading() *limits.FairBudget {
	return limits.NewFairBudget("large task results", 32<<20, 16<<20, 20*time.Second)
}

// NewID returns an id for a task.
func NewID() string { return "task_" + strings.ToLower(rand.Text()) }

// Get returns a task's envelope, to its caller or to an admin of its skill.
func (s *Service) Get(ctx context.Context, caller access.Caller, id string) (api.GatewayReply, error) {
	task, err := s.find(ctx, caller, id)
	if err != nil {
		return api.GatewayReply{}, err
	}
	return Envelope(*task)
}

// Envelope decodes a task's reply.
func Envelope(task postgres.Task) (reply api.GatewayReply, err error) {
	err = json.Unmarshal(task.Reply, &reply)
	limits.CutFailure(&reply.Code, &reply.Message)
	return reply, err
}

// find holds the memory of a large task until ctx ends.
func (s *Service) find(ctx context.Context, caller access.Caller, id string) (*postgres.Task, error) {
	if err := caller.Require(api.ScopeRead); err != nil {
		return nil, err
	}
	size, err := s.Store.TaskSize(ctx, id)
	if err != nil {
		return nil, err
	}
	if size > smallReply {
		release, err := s.Reading.Hold(ctx, caller.ID, size)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, release)
	}
	task, err := s.Store.Task(ctx, id)
	if err == nil && (task == nil || !maySee(caller, task)) {
		return nil, api.Problemf(api.CodeNotFound, "there is no task %.70q for this token: use the token that started it", id)
	}
	return task, err
}

func maySee(caller access.Caller, task *postgres.Task) bool {
	id, _ := skill.ParseID(task.Skill)
	if caller.Delegation != nil {
		// A fallback that the token does not name may be serving the task. The trace then shows that this token started it.
		var reply api.GatewayReply
		_, declared := caller.Delegation.Dependency(id)
		sameTrace := json.Unmarshal(task.Reply, &reply) == nil && reply.TraceID == caller.Delegation.TraceID
		return caller.ID == task.Caller && (declared || sameTrace)
	}
	return caller.ID == task.Caller || caller.Can(api.ScopeAdmin, id.Namespace)
}
