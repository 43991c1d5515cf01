package gateway

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"iter"
	"net/url"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/secrets"
)

// watchInterval is how often a watcher reads a task. Any replica may be the one
// that polls it, so the store is where they meet.
const watchInterval = 250 * time.Millisecond

// openTask takes over a skill's long work. The caller never learns the skill's
// own task id or URL.
func (s *Service) openTask(ctx context.Context, c *call, t *target, reply Reply) (Reply, error) {
	progressURL, ok := onOrigin(t.release.Endpoint, reply.ProgressURL)
	if !ok {
		s.count(c.caller, t, health.Failure, 0)
		refused := refusef(api.CodeBadReply, "%s gave a progress_url that is not on its own origin, which is all that the hub polls", t.ID)
		refused.ServedBy = reply.ServedBy
		c.attempts[len(c.attempts)-1].Status, c.attempts[len(c.attempts)-1].Code = refused.Status, refused.Code
		return refused, nil
	}
	reply.Message = c.redactProgress(t, reply.Message)
	task := s.newTask(c, t, &reply)
	task.ProgressURL = progressURL
	return reply, s.commit(ctx, c, func(ctx context.Context, tx *postgres.Tx) error { return tx.CreateTask(ctx, task, c.stored(t)) })
}

// newTask also makes the reply point at the task.
func (s *Service) newTask(c *call, t *target, reply *Reply) postgres.Task {
	reply.RequestID, reply.TraceID, reply.TaskID = c.RequestID, c.TraceID, cmp.Or(c.resumed, "task_"+strings.ToLower(rand.Text()))
	reply.ProgressURL, t.event.TaskID = "/v1/tasks/"+reply.TaskID, reply.TaskID
	if reply.Progress == nil {
		reply.Progress = new(0.0)
	}
	return postgres.Task{
		ID: reply.TaskID, Caller: c.caller.ID, CallerName: c.caller.Name, Skill: t.String(), Version: t.manifest.Version,
		Reply: encode(reply.GatewayReply), CreatedAt: s.Now(),
	}
}

func onOrigin(endpoint, reference string) (string, bool) {
	const maxURL = 4096
	base, err := url.Parse(endpoint)
	if err != nil || len(reference) > maxURL {
		return "", false
	}
	resolved, err := base.Parse(reference)
	if err != nil || resolved.User != nil {
		return "", false
	}
	return resolved.String(), secrets.Origin(resolved.String()) == secrets.Origin(endpoint)
}

// Task returns a task's envelope, to its caller or to an admin of its skill.
func (s *Service) Task(ctx context.Context, caller access.Caller, id string) (reply api.GatewayReply, err error) {
	task, err := s.findTask(ctx, caller, id)
	if err != nil {
		return reply, err
	}
	err = json.Unmarshal(task.Reply, &reply)
	return reply, err
}

// Watch yields a task's envelope at once and at each change, until the task or ctx ends.
func (s *Service) Watch(ctx context.Context, caller access.Caller, id string) iter.Seq2[api.GatewayReply, error] {
	return func(yield func(api.GatewayReply, error) bool) {
		var shown []byte
		for {
			task, err := s.findTask(ctx, caller, id)
			if err != nil {
				yield(api.GatewayReply{}, err)
				return
			}
			if !bytes.Equal(task.Reply, shown) {
				var reply api.GatewayReply
				err := json.Unmarshal(task.Reply, &reply)
				if shown = task.Reply; !yield(reply, err) || err != nil {
					return
				}
			}
			if task.Ended || !sleep(ctx, watchInterval) || !s.Auth.Stands(caller) {
				return
			}
		}
	}
}

func (s *Service) findTask(ctx context.Context, caller access.Caller, id string) (*postgres.Task, error) {
	if err := caller.Require(api.ScopeRead); err != nil {
		return nil, err
	}
	task, err := s.Store.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	if task == nil || !maySee(caller, task) {
		return nil, api.Problemf(api.CodeNotFound, "there is no task %.70q for this token: use the token that started it", id)
	}
	return task, nil
}

func maySee(caller access.Caller, task *postgres.Task) bool {
	id, _ := skill.ParseID(task.Skill)
	if caller.Delegation != nil {
		// A fallback tier may be serving it, so the trace is what ties it to the holder.
		var reply api.GatewayReply
		_, declared := caller.Delegation.Dependency(id)
		sameTrace := json.Unmarshal(task.Reply, &reply) == nil && reply.TraceID == caller.Delegation.TraceID
		return caller.ID == task.Caller && (declared || sameTrace)
	}
	return caller.ID == task.Caller || caller.Can(api.ScopeAdmin, id.Namespace)
}
