package rest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"time"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

const (
	// smallBody is the largest body that needs no memory reservation.
	smallBody = 64 << 10
	// Anonymous callers have a separate memory budget, so that they cannot starve the others. One caller may hold half.
	bodyMemory, anonymousBodyMemory = 4 * bundle.MaxPacked, 16 << 20
	bodyMemoryWait                  = 5 * time.Second
	// decodingWait is longer, because the body has been read, and the queue moves at the speed of the CPU.
	decodingWait = 30 * time.Second
	// bodyStart is how much of a body must arrive before the request counts against its lane.
	bodyStart = 16 << 10
	// maxBodyTime limits the whole body, even one that keeps arriving.
	maxBodyTime = time.Minute
)

// paceBody sets a read deadline, so that a stalled body times out. That covers an unread body too, which
// net/http drains before it sends an error. It returns nil if there is no body to pace.
func (c *call) paceBody() *pacedBody {
	conn := c.conn()
	if conn == nil || c.ContentLength == 0 {
		return nil
	}
	_ = conn.SetReadDeadline(time.Now().Add(conn.listener.stepTimeout))
	// Until the request enters a lane, its connection may be dropped like an idle one.
	conn.markIdle()
	body := &pacedBody{ReadCloser: c.Body, conn: conn, step: max(smallBody, c.ContentLength/steps)}
	c.Body = body
	return body
}

// errBodyTimeout asks for a retry, since the delay may be this replica's own overload.
func (c *call) errBodyTimeout() error {
	// Undo net/http's cancellation, or the error would be reported as the client having disconnected.
	c.Request = c.WithContext(context.WithoutCancel(c.Context()))
	return api.Problemf(api.CodeUnavailable, "the body came too slowly, or this replica was too busy to read it: send it again")
}

// pacedBody extends the read deadline each time another step bytes have arrived.
type pacedBody struct {
	io.ReadCloser
	conn            *conn
	step, remaining int64
	last            time.Time
	// end is nil until the body has ended, or failed.
	end error
}

func (b *pacedBody) Read(into []byte) (int, error) {
	// A deadline that expires after the body has ended would cancel the request.
	if b.remaining <= 0 && b.end == nil {
		now := time.Now()
		if b.last.IsZero() {
			b.last = now.Add(maxBodyTime)
		}
		_ = b.conn.SetReadDeadline(now.Add(min(b.conn.listener.stepTimeout, b.last.Sub(now))))
		b.remaining = b.step
	}
	count, err := b.ReadCloser.Read(into)
	b.remaining, b.end = b.remaining-int64(count), cmp.Or(b.end, err)
	return count, err
}

// readAhead buffers the start of a small body before the request enters a lane, so that a slow sender
// holds no slot. It reports whether the whole body has arrived.
func (c *call) readAhead() (arrived bool, err error) {
	if c.ContentLength == 0 {
		return true, nil
	}
	if conn := c.conn(); conn != nil {
		defer conn.idleSince.Store(0)
	}
	// Leave a large body unread: it may still be refused before the client gets "100 Continue" and sends it.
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

// reserveBodyMemory reserves memory for a large body before any handler reads it.
func (c *call) reserveBodyMemory() error {
	if c.ContentLength < 0 {
		c.Body = &meteredBody{ReadCloser: c.Body, call: c, allowed: smallBody}
	} else if c.ContentLength > smallBody {
		return c.reserveBody(min(c.ContentLength, bundle.MaxPacked))
	}
	return nil
}

// meteredBody reserves memory as it is read, for a body without Content-Length.
type meteredBody struct {
	io.ReadCloser
	call          *call
	read, allowed int64
}

func (b *meteredBody) Read(into []byte) (int, error) {
	if b.read >= b.allowed {
		const step = 16 * smallBody
		if b.read < bundle.MaxPacked {
			if err := b.call.reserveBody(step); err != nil {
				return 0, err
			}
		}
		b.allowed += step
	}
	count, err := b.ReadCloser.Read(into[:min(int64(len(into)), b.allowed-b.read)])
	b.read += int64(count)
	return count, err
}
