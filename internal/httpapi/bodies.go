package httpapi

import (
	"io"
	"time"

	"skillshub/internal/bundle"
	"skillshub/internal/room"
)

const (
	// smallBody is what any request may send without waiting for room.
	smallBody = 64 << 10
	// Callers with no token have room of their own, so that they cannot keep the others out.
	bodyRoom, anonymousBodyRoom = 4 * bundle.MaxPacked, 16 << 20
	bodyPatience                = 5 * time.Second
)

// makeRoom holds memory for a request's body, before any front reads it.
func (s *Server) makeRoom(c *call) error {
	bodies := s.anonymousBodies
	if c.caller.Authenticated() {
		bodies = s.bodies
	}
	if c.ContentLength < 0 {
		c.Body = &meteredBody{ReadCloser: c.Body, call: c, room: bodies, allowed: smallBody}
	} else if c.ContentLength > smallBody {
		return bodies.Take(c.ctx, min(c.ContentLength, bundle.MaxPacked))
	}
	return nil
}

// meteredBody takes room as it goes, for a body that did not state its length.
type meteredBody struct {
	io.ReadCloser
	call          *call
	room          *room.Room
	read, allowed int64
}

func (b *meteredBody) Read(into []byte) (int, error) {
	if b.read >= b.allowed {
		const step = 16 * smallBody
		if err := b.room.Take(b.call.ctx, step); err != nil {
			return 0, err
		}
		b.allowed += step
	}
	count, err := b.ReadCloser.Read(into[:min(int64(len(into)), b.allowed-b.read)])
	b.read += int64(count)
	return count, err
}
