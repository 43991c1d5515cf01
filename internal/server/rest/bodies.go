package rest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/limits"
	"skillshub/internal/format/bundle"
)

const (
	// smallBody is what any request may send without waiting for room.
	smallBody = 64 << 10
	// Callers with no token have room of their own, so that they cannot keep the others out.
	bodyRoom, anonymousBodyRoom = 4 * bundle.MaxPacked, 16 << 20
	bodyPatience                = 5 * time.Second
	// bodyStart is what must arrive before a request takes a place in its lane.
	bodyStart = 16 << 10
	// longestBody is how long a body may take, however steadily it comes.
	longestBody = time.Minute
)

// paceBody gives up on a body that stops coming. That holds too for one that is
// left unread, which net/http would wait for before it sends a refusal.
// It returns nil if there is nothing to pace.
func (c *call) paceBody() *pacedBody {
	conn := c.conn()
	if conn == nil || c.ContentLength == 0 {
		return nil
	}
	_ = conn.SetReadDeadline(time.Now().Add(conn.door.patience))
	// Until it has a place in a lane, it is no better than an idle connection.
	conn.await()
	body := &pacedBody{ReadCloser: c.Body, conn: conn, step: max(smallBody, c.ContentLength/steps)}
	c.Body = body
	return body
}

// tooLate asks for a retry, since an overloaded replica can itself be the slow one.
func (c *call) tooLate() error {
	// net/http has cancelled the request, as if its client were gone.
	c.Request = c.WithContext(context.WithoutCancel(c.Context()))
	return api.Problemf(api.CodeUnavailable, "the body came too slowly, or this replica was too busy to read it: send it again")
}

// pacedBody moves the read deadline on for each step that arrives.
type pacedBody struct {
	io.ReadCloser
	conn       *conn
	step, owed int64
	last       time.Time
	// end is nil until the body has ended, or failed.
	end error
}

func (b *pacedBody) Read(into []byte) (int, error) {
	// Past the end, a deadline would cancel the request.
	if b.owed <= 0 && b.end == nil {
		now := time.Now()
		if b.last.IsZero() {
			b.last = now.Add(longestBody)
		}
		_ = b.conn.SetReadDeadline(now.Add(min(b.conn.door.patience, b.last.Sub(now))))
		b.owed = b.step
	}
	count, err := b.ReadCloser.Read(into)
	b.owed, b.end = b.owed-int64(count), cmp.Or(b.end, err)
	return count, err
}

// awaitBody reads a short body ahead, so that its sender's delays hold no place
// in a lane. It reports whether the body is all here.
func (c *call) awaitBody() (arrived bool, err error) {
	if c.ContentLength == 0 {
		return true, nil
	}
	if conn := c.conn(); conn != nil {
		defer conn.awaitedSince.Store(0)
	}
	// A long one may yet be refused, before a client that expects "100 Continue" sends it.
	if c.ContentLength > smallBody {
		return false, nil
	}
	start, err := io.ReadAll(io.LimitReader(c.Body, bodyStart))
	if err != nil {
		return false, api.Problemf(api.CodeMalformed, "the body did not arrive whole: send it again")
	}
	if len(start) < bodyStart {
		c.Body = io.NopCloser(bytes.NewReader(start))
		return true, nil
	}
	c.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), c.Body))
	return false, nil
}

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
	room          *limits.Budget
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
