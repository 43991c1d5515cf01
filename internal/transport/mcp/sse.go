package mcp

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
)

// streamTimeout is only a backstop: the pool closes a session that is idle.
const streamTimeout = 365 * 24 * time.Hour

// stream is the one GET of an HTTP+SSE session, on which the server sends every answer.
type stream struct {
	stop context.CancelFunc
	// done is closed when the stream has ended.
	done chan struct{}

	mu sync.Mutex
	// waiting holds a place for each request's answer, by its id.
	waiting map[string]chan message
}

// openStream reports whether the server speaks HTTP+SSE. If so, the session now uses it.
func (s *session) openStream(ctx context.Context, r request, eventLimit int) bool {
	// The stream outlives the call that opens it, and must not use that call's memory reservation.
	streaming, stop := context.WithCancel(context.Background())
	opened := &stream{stop: stop, done: make(chan struct{}), waiting: map[string]chan message{}}
	endpoint, adopted := make(chan string), make(chan struct{})
	get := outbound.Request{URL: s.url, Header: http.Header{"Accept": {"text/event-stream"}}, Identity: r.identity, Timeout: streamTimeout}
	go func() {
		started := false
		defer func() {
			if started {
				s.ended.Store(true)
			}
			close(opened.done)
		}()
		// Why it ended makes no difference: the calls that wait have failed, and the next one connects again.
		_ = s.client.Exchange(streaming, get, func(response *outbound.Response) error {
			if response.StatusCode != http.StatusOK || !isEventStream(response) {
				return nil
			}
			for event, err := range events(response.Body, eventLimit) {
				switch {
				case err != nil:
					return err
				case started:
					s.dispatch(parseMessage(event.data))
				case event.name == "endpoint":
					select {
					case endpoint <- strings.TrimSpace(string(event.data)):
						<-adopted
						started = s.stream != nil
					case <-streaming.Done():
					}
				}
			}
			return nil
		})
	}()

	defer close(adopted)
	select {
	case target := <-endpoint:
		// The credential goes with each message, so the server may not send them elsewhere.
		if messages := sameOrigin(s.url, target); messages != "" {
			s.url, s.stream = messages, opened
			return true
		}
	case <-opened.done:
	case <-time.After(time.Until(r.deadline)):
	case <-ctx.Done():
	}
	stop()
	return false
}

// sameOrigin resolves a reference, and returns "" if it leads to another origin.
func sameOrigin(base, reference string) string {
	from, err := url.Parse(base)
	if err != nil {
		return ""
	}
	if to, err := from.Parse(reference); err == nil && to.Scheme == from.Scheme && strings.EqualFold(to.Host, from.Host) {
		return to.String()
	}
	return ""
}

func (s *session) dispatch(m message) {
	asksUser := m.isRequest() && s.respond(m, s.identity)
	s.stream.mu.Lock()
	defer s.stream.mu.Unlock()
	for id, answer := range s.stream.waiting {
		// A question does not say which call it is for, so it ends a call only if there is no other.
		if m.isAnswer() && m.id.Text() == id || asksUser && len(s.stream.waiting) == 1 {
			answer <- m
			delete(s.stream.waiting, id)
		}
	}
}

// await sends a request, and waits for the stream to bring its answer.
func (s *stream) await(ctx context.Context, id string, deadline time.Time, send func() error) (m message, err error) {
	answer := make(chan message, 1)
	s.mu.Lock()
	s.waiting[id] = answer
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.waiting, id)
	}()
	if err := send(); err != nil {
		return m, err
	}
	select {
	case m = <-answer:
	case <-s.done:
		if len(answer) == 0 {
			return m, &outbound.Failure{Reason: api.ReasonUnreachable, Message: "the server's event stream ended before its answer", Sent: true}
		}
		m = <-answer
	case <-time.After(time.Until(deadline)):
		return m, &outbound.Failure{Reason: api.ReasonTimeout, Message: "the server gave no answer in time", Sent: true}
	case <-ctx.Done():
		return m, ctx.Err()
	}
	if m.isRequest() {
		return m, errAsksUser
	}
	return m, nil
}
