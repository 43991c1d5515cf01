// Package task keeps the calls that outlive their request: long work that a skill
// is doing, and calls that wait for approval.
//
// A task is a row that holds the envelope its caller sees. This package decides who
// may read it, when it is polled and by which replica. What a poll does is the
// gateway's business.
package task

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"iter"
	"log/slog"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/background"
)

// watchInterval is how often a watcher reads its task. It reads the database
// because any replica may be the one that polls the skill.
const watchInterval = 250 * time.Millisecond

// Service reads tasks and schedules their polls.
type Service struct {
	Store  *postgres.Store
	Auth   *auth.Service
	Logger *slog.Logger
	Now    func() time.Time
}

// NewID returns an id for a task.
func NewID() string { return "task_" + strings.ToLower(rand.Text()) }

// Get returns a task's envelope, to its caller or to an admin of its skill.
func (s *Service) Get(ctx context.Context, caller access.Caller, id string) (reply api.GatewayReply, err error) {
	task, err := s.find(ctx, caller, id)
	if err != nil {
		return reply, err
	}
	err = json.Unmarshal(task.Reply, &reply)
	return reply, err
}

// Watch yields a task's envelope at once and at each change, until the task, ctx or the caller's token ends.
func (s *Service) Watch(ctx context.Context, caller access.Caller, id string) iter.Seq2[api.GatewayReply, error] {
	return func(yield func(api.GatewayReply, error) bool) {
		var last []byte
		for {
			task, err := s.find(ctx, caller, id)
			if err != nil {
				yield(api.GatewayReply{}, err)
				return
			}
			if !bytes.Equal(task.Reply, last) {
				var reply api.GatewayReply
				err := json.Unmarshal(task.Reply, &reply)
				if last = task.Reply; !yield(reply, err) || err != nil {
					return
				}
			}
			if task.Ended || !background.Sleep(ctx, watchInterval) || !s.Auth.Stands(caller) {
				return
			}
		}
	}
}

func (s *Service) find(ctx context.Context, caller access.Caller, id string) (*postgres.Task, error) {
	if err := caller.Require(api.ScopeRead); err != nil {
		return nil, err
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
