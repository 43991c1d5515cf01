package gateway

import (
	"context"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/background"
	"skillshub/internal/transport"
	"skillshub/internal/transport/protocol"
)

const (
	// neverPolled is stored as the progress URL of a task whose skill gave none. An empty one marks a parked call.
	neverPolled = "callback:"
	// A callback may overtake the skill's reply. It then waits up to callbackWait for its task to be stored.
	callbackWait, callbackRetry = 2 * time.Second, 50 * time.Millisecond
)

// Callback applies an envelope that a skill has sent about its task, just as if a poll had brought it.
// The body is read only if the signature is right.
func (s *Service) Callback(ctx context.Context, taskID, signature string, readBody func() ([]byte, error)) error {
	if !s.Auth.IsCallbackSignature(taskID, signature) {
		return api.Problemf(api.CodeForbidden, "the signature does not fit the task: use the whole URL from the header %s", api.HeaderCallback)
	}
	body, err := readBody()
	if err != nil {
		return err
	}
	envelope, err := protocol.ReadEnvelope(body)
	if err != nil {
		return api.Problemf(api.CodeInvalidRequest, "the skill did not send an envelope: %v", err)
	}
	row, err := s.awaitTask(ctx, taskID)
	if err != nil {
		return err
	}
	t, err := s.targetOf(ctx, row.Skill, row.Version)
	if err != nil {
		return err
	} else if t == nil {
		return api.Problemf(api.CodeConflict, "%s was purged, which ends its tasks", row.Skill)
	}
	_, destination, err := s.transportTo(t, t.release.Endpoint)
	if err != nil {
		return err
	}
	ctx, memory := s.Memory.Begin(ctx, row.Caller)
	defer memory.End()
	if err := memory.ForDecoding(ctx, envelope.Result); err != nil {
		return err
	}
	envelope.Message = destination.Identity.Redact(envelope.Message)
	r, err := interpret(t, transport.Reply{Envelope: envelope, HTTPStatus: http.StatusOK}, nil)
	if err != nil {
		return err
	}
	row.HeardAt = s.Now()
	return s.updateTask(context.WithoutCancel(ctx), *row, t, r)
}

// awaitTask returns a task that its skill is working on.
func (s *Service) awaitTask(ctx context.Context, id string) (*postgres.Task, error) {
	for deadline := time.Now().Add(callbackWait); ; {
		row, err := s.Store.Task(ctx, id)
		switch {
		case err != nil:
			return nil, err
		case row != nil && row.Ended:
			return nil, api.Problemf(api.CodeConflict, "the task has ended, and its outcome cannot be changed")
		case row != nil && row.ProgressURL != "":
			return row, nil
		case time.Now().After(deadline) || !background.Sleep(ctx, callbackRetry):
			return nil, api.Problemf(api.CodeNotFound, `the call has not become a task: answer it with "in_progress" before you call back`)
		}
	}
}
