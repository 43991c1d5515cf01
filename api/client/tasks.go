package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"skillshub/api"
)

// The delay doubles after each connection that brings no event, so these cover about 25 seconds without a
// hub: enough for a restart.
const (
	firstReconnectPause = 100 * time.Millisecond
	maxReconnects       = 8
)

func taskPath(id string) string { return "/v1/tasks/" + url.PathEscape(id) }

// Tasks lists the tasks and parked calls that the token started, newest first.
func (c *Client) Tasks(ctx context.Context) iter.Seq2[api.Task, error] {
	return list[api.Task](ctx, c, "/v1/tasks", query{})
}

// Task gets the state of a task. One that has failed is returned together with an [*InvokeError].
func (c *Client) Task(ctx context.Context, id string) (*api.GatewayReply, error) {
	state, err := call[api.GatewayReply](ctx, c, http.MethodGet, taskPath(id), nil)
	if err != nil {
		return nil, err
	}
	return state, failureOf(state, 0)
}

// Wait blocks until a task ends, and returns as [Client.Task] does. It reconnects when the stream breaks.
// If progress is not nil, it is called with the fraction done, from 0 to 1. Cancelling the context leaves
// the task running.
func (c *Client) Wait(ctx context.Context, id string, progress func(float64)) (*api.GatewayReply, error) {
	for misses := 0; ; misses++ {
		var last *api.GatewayReply
		again, err := c.stream(ctx, id, func(state *api.GatewayReply) {
			last, misses = state, 0
			if progress != nil && state.Progress != nil {
				progress(*state.Progress)
			}
		})
		if err == nil {
			return last, failureOf(last, 0)
		}
		if !again || misses >= maxReconnects {
			return nil, fmt.Errorf("follow task %s: %w", id, err)
		}
		if err := sleep(ctx, firstReconnectPause<<misses); err != nil {
			return nil, err
		}
	}
}

// stream returns nil once it has seen the task end. Otherwise, again says whether reconnecting may help.
func (c *Client) stream(ctx context.Context, id string, see func(*api.GatewayReply)) (again bool, err error) {
	response, err := c.open(ctx, http.MethodGet, taskPath(id)+"/events", nil)
	if err != nil {
		return true, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		answer, err := read(response)
		if err != nil {
			return true, err
		}
		return answer.status == http.StatusTooManyRequests || answer.status >= http.StatusInternalServerError, answer.refusal()
	}
	var data []byte
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, maxReplyBytes)
	for len(data) <= maxReplyBytes && lines.Scan() {
		if part, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(append(data, part...), '\n')
		}
		// Only a blank line completes an event, so one that was cut short is dropped.
		if len(lines.Bytes()) > 0 || data == nil {
			continue
		}
		state, ok := parseState(data)
		if !ok {
			return false, fmt.Errorf("%w: an event holds no task state", ErrNotHub)
		}
		if see(state); state.Status != api.StatusInProgress {
			return false, nil
		}
		data = nil
	}
	return true, cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
}
