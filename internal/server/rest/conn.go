package rest

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"
)

const (
	// smallHeader is what any connection may send before its request is seen.
	smallHeader = 16 << 10
	// A large body or reply must keep moving: one of this many steps at a time.
	steps      = 8
	smallReply = 64 << 10

	tooManyLargeHeaders = "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
)

type connKey struct{}

// conn serves HTTP/1, where only the goroutine of its present request writes.
type conn struct {
	*net.TCPConn
	door *door
	// held gathers what is written, unless it is nil.
	held *bytes.Buffer

	// awaitedSince is when, by the door's clock, we began to wait for a request's
	// header or the start of its body. It is 0 while the next move is ours.
	awaitedSince atomic.Int64
	// header counts the bytes of the present request's header.
	header        int
	readingHeader bool
}

func (c *conn) moveTo(state http.ConnState) {
	if c.readingHeader = state == http.StateNew || state == http.StateIdle; c.readingHeader {
		c.await()
	} else {
		c.awaitedSince.Store(0)
	}
	if state == http.StateActive {
		return
	}
	if c.header > smallHeader {
		c.door.headersHeld.Add(-1)
	}
	c.header = 0
	if !c.readingHeader {
		c.door.forget(c)
	}
}

func (c *conn) await() { c.awaitedSince.Store(int64(c.door.now())) }

// Read keeps many large headers from filling memory, where no handler sees them yet.
func (c *conn) Read(into []byte) (int, error) {
	count, err := c.TCPConn.Read(into)
	// net/http's read of one byte only watches for a hang-up, from another goroutine.
	if len(into) == 1 || !c.readingHeader || c.header > smallHeader {
		return count, err
	}
	if c.header += count; c.header > smallHeader && int(c.door.headersHeld.Add(1)) > c.door.largeHeaders {
		_, _ = io.WriteString(c, tooManyLargeHeaders)
		_ = c.Close()
		return 0, io.EOF
	}
	return count, err
}

// Write gives up on a client that stops reading, whichever front is replying.
func (c *conn) Write(data []byte) (written int, err error) {
	if c.held != nil {
		return c.held.Write(data)
	}
	patience := c.door.patience
	if size := int64(len(data)); size > smallReply {
		defer c.door.bytesUnsent.Add(-size)
		if c.door.bytesUnsent.Add(size) > c.door.unsent {
			patience = c.door.haste
		}
	}
	for step := max(smallReply, len(data)/steps+1); written < len(data) && err == nil; {
		_ = c.SetWriteDeadline(time.Now().Add(patience))
		var count int
		count, err = c.TCPConn.Write(data[written:min(written+step, len(data))])
		written += count
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// The kernel would otherwise keep the megabytes that it has taken.
		_ = c.SetLinger(0)
	}
	return written, err
}
