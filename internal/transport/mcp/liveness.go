package mcp

import (
	"context"
	"errors"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
)

// abandon follows a call that nobody waits for any more. Before 2026, hanging up does not stop a tool, and the
// tool may have hung its session. A busy server gets as long to answer the ping as a next call would give it.
func (s *session) abandon(identity outbound.Identity, id string, callTimeout time.Duration) {
	s.notify(identity, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":`+id+`}}`)
	s.retireIfSilent(identity, max(callTimeout, noticeTimeout))
}

// retireIfSilent pings the session. Any answer will do, even an error.
func (s *session) retireIfSilent(identity outbound.Identity, timeout time.Duration) {
	if !s.isStateful() || !s.pinging.CompareAndSwap(false, true) {
		return
	}
	defer s.pinging.Store(false)
	ping := request{method: "ping", identity: identity, deadline: time.Now().Add(timeout), limit: handshakeBytes}
	if _, err := s.call(context.Background(), ping); failedFor(err, api.ReasonTimeout) || failedFor(err, api.ReasonUnreachable) {
		s.retire()
	}
}

// retire makes the next call open a new session. Closing this one would stop its calls in flight, so that waits
// for idleTimeout, which is longer than any call may take.
func (s *session) retire() {
	if s.isStateful() && !s.ended.Swap(true) {
		time.AfterFunc(idleTimeout, s.close)
	}
}

func (s *session) isStateful() bool { return s.id != "" || s.stream != nil }

func failedFor(err error, reason string) bool {
	failure, failed := errors.AsType[*outbound.Failure](err)
	return failed && failure.Reason == reason
}
