package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/usage"
)

const (
	maxStreams = 1000
	// keepAlive is more often than proxies drop a silent stream.
	keepAlive = 15 * time.Second
)

func (s *Server) invoke(c *call) (any, error) {
	wanted, err := c.versionRange("version")
	if err != nil {
		return nil, err
	}
	request, err := c.gatewayRequest()
	if err != nil {
		return nil, err
	}
	reply, err := s.Gateway.Invoke(c.ctx, c.caller, skill.Dependency{ID: c.skill(), Range: wanted}, request)
	return s.envelope(c, reply), err
}

func (s *Server) invokeCapability(c *call) (any, error) {
	var named api.List
	if err := c.params(param{"namespace", &named}); err != nil {
		return nil, err
	}
	request, err := c.gatewayRequest()
	if err != nil {
		return nil, err
	}
	request.Namespaces = append(request.Namespaces, named...)
	reply, err := s.Gateway.InvokeCapability(c.ctx, c.caller, c.param("name"), request)
	return s.envelope(c, reply), err
}

func (c *call) gatewayRequest() (request gateway.Request, err error) {
	request.Header = c.Header
	body, err := c.body("request", gateway.MaxRequestBytes)
	if err == nil && len(body) > 0 {
		err = jsonyaml.Decode(body, &request.GatewayRequest)
	}
	return request, err
}

func (s *Server) envelope(c *call, reply gateway.Reply) api.GatewayReply {
	if c.setStatus(reply.HTTPStatus); reply.RetryAfter > 0 {
		c.w.Header().Set("Retry-After", strconv.Itoa(reply.RetryAfter))
	}
	return s.located(c, reply.GatewayReply)
}

// located makes a task's URL absolute.
func (s *Server) located(c *call, reply api.GatewayReply) api.GatewayReply {
	if reply.ProgressURL != "" {
		reply.ProgressURL = s.hubURL(c) + reply.ProgressURL
	}
	return reply
}

func (s *Server) getTask(c *call) (any, error) {
	if err := c.params(); err != nil {
		return nil, err
	}
	reply, err := s.Tasks.Get(c.ctx, c.caller, c.param("id"))
	return s.located(c, reply), err
}

// watchTask sends server-sent events. A stream that ends early is reopened by its
// client, and begins with the task's present state, so nothing is lost.
func (s *Server) watchTask(c *call) (any, error) {
	if _, err := s.getTask(c); err != nil {
		return nil, err
	}
	if !s.streams.Acquire() {
		return nil, api.Problemf(api.CodeUnavailable, "this replica already has %d event streams: poll the task instead", maxStreams)
	}
	defer s.streams.Release()
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	defer context.AfterFunc(s.draining, cancel)()

	events := make(chan []byte)
	go func() {
		defer close(events)
		for reply, err := range s.Tasks.Watch(ctx, c.caller, c.param("id")) {
			if err != nil {
				return
			}
			data, _ := json.Marshal(s.located(c, reply)) // it was decoded from JSON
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
			return sent{}, nil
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
	err := c.params(paging(&request, param{"request_id", &query.RequestID}, param{"trace_id", &query.TraceID}, param{"skill", &query.Skill})...)
	if err != nil {
		return nil, err
	}
	return s.Usage.Calls(c.ctx, c.caller, query, request)
}
