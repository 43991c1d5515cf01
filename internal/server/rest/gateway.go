package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/usage"
)

const (
	maxStreams = 1000
	// keepAlive is shorter than proxies' idle timeouts.
	keepAlive = 15 * time.Second
)

// invoke serves two routes, one of which names the skill by its tool name.
func (s *Server) invoke(c *call) (any, error) {
	wanted, err := c.versionRange("version")
	if err != nil {
		return nil, err
	}
	request, err := c.gatewayRequest()
	if err != nil {
		return nil, err
	}
	id := c.skill()
	if name := c.pathParam("tool_name"); name != "" {
		entry, err := s.Catalog.FindTool(c.caller, name)
		if err != nil {
			return nil, err
		}
		id = entry.ID
	}
	reply, err := s.Gateway.Invoke(c.ctx, c.caller, skill.Dependency{ID: id, Range: wanted}, request)
	return c.envelope(reply), err
}

func (s *Server) invokeCapability(c *call) (any, error) {
	var named api.List
	if err := c.readQuery(param{"namespace", &named}); err != nil {
		return nil, err
	}
	request, err := c.gatewayRequest()
	if err != nil {
		return nil, err
	}
	request.Namespaces = append(request.Namespaces, named...)
	reply, err := s.Gateway.InvokeCapability(c.ctx, c.caller, c.pathParam("name"), request)
	return c.envelope(reply), err
}

func (c *call) gatewayRequest() (request gateway.Request, err error) {
	request.Header = c.Header
	body, err := c.body("request", gateway.MaxRequestBytes)
	if err == nil && limits.DecodeCost(body) > limits.Negligible {
		// The gateway reserves memory for the params itself, and only while it decodes them.
		err = c.ReserveDecoding(limits.DecodeCost([]byte(jsonyaml.ValueOf(body).Without("params"))))
	}
	if err == nil && len(body) > 0 {
		err = jsonyaml.Decode(body, &request.GatewayRequest)
	}
	return request, err
}

func (c *call) envelope(reply gateway.Reply) api.GatewayReply {
	if c.setStatus(reply.HTTPStatus); reply.RetryAfter > 0 {
		c.w.Header().Set("Retry-After", strconv.Itoa(reply.RetryAfter))
	}
	if reply.Dates != nil {
		c.setDates(reply.Dates)
	}
	return c.withAbsoluteURL(reply.GatewayReply)
}

// withAbsoluteURL makes a task's URL absolute.
func (c *call) withAbsoluteURL(reply api.GatewayReply) api.GatewayReply {
	if reply.ProgressURL != "" {
		reply.ProgressURL = c.caller.HubURL + reply.ProgressURL
	}
	return reply
}

func (s *Server) listTasks(c *call, request page.Request) (any, error) {
	return s.Tasks.List(c.ctx, c.caller, request)
}

func (s *Server) getTask(c *call) (any, error) {
	reply, err := s.Tasks.Get(c.ctx, c.caller, c.pathParam("id"))
	return c.withAbsoluteURL(reply), err
}

// watchTask sends server-sent events. Each stream starts with the task's current state, so a client that
// reconnects loses nothing.
func (s *Server) watchTask(c *call) (any, error) {
	if ok, full := s.streams.Acquire(c.caller.ID); full {
		return nil, api.Problemf(api.CodeUnavailable, "this replica already has %d event streams: poll the task instead", maxStreams)
	} else if !ok {
		return nil, api.Problemf(api.CodeRateLimited, "this token has its share of the replica's event streams: close some, or poll the task")
	}
	defer s.streams.Release(c.caller.ID)
	checking, checked := context.WithCancel(c.ctx)
	_, err := s.Tasks.Get(checking, c.caller, c.pathParam("id"))
	if checked(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	defer context.AfterFunc(s.draining, cancel)()

	events := make(chan []byte)
	go func() {
		defer close(events)
		for reply, err := range s.Tasks.Watch(ctx, c.caller, c.pathParam("id")) {
			if err != nil {
				return
			}
			data, _ := json.Marshal(c.withAbsoluteURL(reply)) // it was decoded from JSON
			select {
			case events <- fmt.Appendf(nil, "data: %s\n\n", data):
			case <-ctx.Done():
			}
		}
	}()

	c.w.Header().Set("Content-Type", "text/event-stream")
	c.w.Header().Set("Cache-Control", "no-store")
	c.w.Header().Set("X-Accel-Buffering", "no")
	for stream := http.NewResponseController(c.w); ; {
		event, open := []byte(": still working\n\n"), true
		select {
		case event, open = <-events:
		case <-time.After(keepAlive):
		}
		if !open {
			return alreadySent{}, nil
		}
		if _, err := c.w.Write(event); err != nil || stream.Flush() != nil {
			cancel()
		}
	}
}

// EndStreams closes the event streams, which a drain would otherwise wait for.
func (s *Server) EndStreams() { s.endStreams() }

func (s *Server) listCalls(c *call) (any, error) {
	var query usage.CallQuery
	var request page.Request
	err := c.readQuery(paging(&request,
		param{"request_id", &query.RequestID}, param{"trace_id", &query.TraceID}, param{"skill", &query.Skill},
		param{"caller", &query.Caller}, param{"failed", &query.Failed})...)
	if err != nil {
		return nil, err
	}
	return s.Usage.Calls(c.ctx, c.caller, query, request)
}
