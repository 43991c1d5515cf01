package gateway

import (
	"cmp"
	"context"
	"net/url"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/service/secrets"
	"skillshub/internal/service/task"
)

// openTask stores a task for a skill's long work. The caller never learns the skill's own task id or URL.
func (s *Service) openTask(ctx context.Context, c *call, t *target, reply Reply) (Reply, error) {
	progressURL, ok := onOrigin(t.release.Endpoint, reply.ProgressURL)
	if reply.ProgressURL == "" && t.Kind.Traits().Remote {
		progressURL = neverPolled
	} else if !ok {
		refused := refusef(api.CodeBadReply, "%s gave a progress_url on another origin than its endpoint: the hub will not poll it", t.ID)
		s.count(c.caller, t, health.Failure, 0, c.errorsForOwner(t, result{Reply: refused, outcome: health.Failure}))
		refused.ServedBy = reply.ServedBy
		c.attempts[len(c.attempts)-1].Status, c.attempts[len(c.attempts)-1].Code = refused.Status, refused.Code
		return refused, nil
	}
	reply.Message = c.progressMessage(t, reply.Message)
	row := s.newTask(c, t, &reply)
	row.ProgressURL = progressURL
	err := s.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.CreateTask(ctx, row, c.toStored(t)); err != nil {
			return err
		}
		return tx.Enqueue(ctx, c.deliveries...)
	})
	if err == nil {
		c.deliveries = nil
	}
	return reply, err
}

// newTask returns the task for a call, and makes the reply point at it.
func (s *Service) newTask(c *call, t *target, reply *Reply) postgres.Task {
	reply.RequestID, reply.TraceID, reply.TaskID = c.RequestID, c.TraceID, cmp.Or(c.nextTask, task.NewID())
	reply.ProgressURL, t.event.TaskID = "/v1/tasks/"+reply.TaskID, reply.TaskID
	if reply.Progress == nil {
		reply.Progress = new(0.0)
	}
	// The warnings are stored, since a poll no longer knows which successor the caller may see.
	if asked := c.first; asked != nil && asked.Entry != nil {
		s.warn(c.caller, asked, reply)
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
