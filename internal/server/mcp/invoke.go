package mcp

import (
	"context"
	"encoding/json"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/gateway"
)

// maxWait is shorter than the shutdown drain, and than clients' timeouts for a tool.
const maxWait = 15 * time.Second

func (s *server) invoke(ctx context.Context, c *call) (any, error) {
	var arguments struct {
		reference
		api.GatewayRequest
	}
	if err := c.decode(&arguments); err != nil {
		return nil, err
	}
	wanted, err := s.dependency(c.Caller, arguments.reference)
	if err != nil {
		return nil, err
	}
	arguments.Params = unquoteObject(arguments.Params)
	reply, err := s.Gateway.Invoke(ctx, c.Caller, wanted, gateway.Request{GatewayRequest: arguments.GatewayRequest, Header: c.header})
	return c.withAbsoluteURL(reply.GatewayReply), err
}

// unquoteObject accepts an object encoded as a JSON string. Models often send one when the schema lists no
// properties.
func unquoteObject(params json.RawMessage) json.RawMessage {
	var text string
	if len(params) == 0 || params[0] != '"' || json.Unmarshal(params, &text) != nil {
		return params
	}
	if inner, err := jsonyaml.JSON([]byte(text)); err == nil && inner[0] == '{' {
		return inner
	}
	return params
}

func (s *server) getTask(ctx context.Context, c *call) (any, error) {
	var arguments struct {
		TaskID string `json:"task_id"`
		ID     string `json:"id"`
		WaitMS int64  `json:"wait_ms"`
	}
	if err := c.decode(&arguments); err != nil {
		return nil, err
	}
	switch err := merge("task_id", &arguments.TaskID, arguments.ID); {
	case err != nil:
		return nil, err
	case arguments.TaskID == "":
		return nil, badArgument("task_id", "required", "task_id is missing: give the one that invoke_skill answered with")
	case arguments.WaitMS < 0 || arguments.WaitMS > maxWait.Milliseconds():
		return nil, badArgument("wait_ms", "out_of_range", "wait_ms is %d: give 0 to %d", arguments.WaitMS, maxWait.Milliseconds())
	}

	reply, err := s.Tasks.Get(ctx, c.Caller, arguments.TaskID)
	if err == nil && reply.Status == api.StatusInProgress && arguments.WaitMS > 0 {
		reply, err = s.awaitTask(ctx, c.Caller, reply, time.Duration(arguments.WaitMS)*time.Millisecond)
	}
	return c.withAbsoluteURL(reply), err
}

// awaitTask returns a task's envelope when it ends, or as it stands after a wait.
func (s *server) awaitTask(ctx context.Context, caller access.Caller, reply api.GatewayReply, wait time.Duration) (api.GatewayReply, error) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for later, err := range s.Tasks.Watch(waiting, caller, reply.TaskID) {
		if err == nil {
			reply = later
		} else if waiting.Err() == nil {
			return reply, err
		}
	}
	return reply, nil
}

// withAbsoluteURL makes a task's URL absolute.
func (c *call) withAbsoluteURL(reply api.GatewayReply) api.GatewayReply {
	if reply.ProgressURL != "" {
		reply.ProgressURL = c.Caller.HubURL + reply.ProgressURL
	}
	return reply
}
