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
	// smallHeader is the largest request header that does not count against connLimits.largeHeaders.
	smallHeader = 16 << 10
	// A large body or reply is split into this many steps, each with its own deadline.
	steps      = 8
	smallReply = 64 << 10

	tooManyLargeHeaders = "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
)

type connKey struct{}

// conn is a TCP connection with limits on slow clients. Writes need no lock: in HTTP/1 only the current
// request's goroutine writes.
type conn struct {
	*net.TCPConn
	listener *limitedListener
	// corked, if it is not nil, buffers all writes.
	corked *bytes.Buffer

	// idleSince is when, by listener.now, the server began to wait for a request's header or the start of its
	// body. It is 0 while a request is being handled.
	idleSince atomic.Int64
	// header counts the bytes of the current request's header.
	header        int
	readingHeader bool
}

func (c *conn) setState(state http.ConnState) {
	if c.readingHeader = state == http.StateNew || state == http.StateIdle; c.readingHeader {
		c.markIdle()
	} else {
		c.idleSince.Store(0)
	}
	if state == http.StateActive {
		return
	}
	if c.header > smallHeader {
		c.listener.largeHeadersOpen.Add(-1)
	}
	c.header = 0
	if !c.readingHeader {
		c.listener.remove(c)
	}
}

func (c *conn) markIdle() { c.idleSince.Store(int64(c.listener.now())) }

// Read limits how many large headers are in memory at once. A handler would see them too late for that.
func (c *conn) Read(into []byte) (int, error) {
	count, err := c.TCPConn.Read(into)
	// A one-byte read is net/http's check for a disconnect, which runs on another goroutine.
	if len(into) == 1 || !c.readingHeader || c.header > smallHeader {
		return count, err
	}
	if c.header += count; c.header > smallHeader && int(c.listener.largeHeadersOpen.Add(1)) > c.listener.largeHeaders {
		_, _ = io.WriteString(c, tooManyLargeHeaders)
		_ = c.Close()
		return 0, io.EOF
	}
	return count, err
}

// Write times out a client that stops reading, for every protocol on the port.
func (c *conn) Write(data []byte) (written int, err error) {
	if c.corked != nil {
		return c.corked.Write(data)
	}
	stepTimeout := c.listener.stepTimeout
	if size := int64(len(data)); size > smallReply {
		defer c.listener.bytesUnsent.Add(-size)
		if c.listener.bytesUnsent.Add(size) > c.listener.unsent {
			stepTimeout = c.listener.shortTimeout
		}
	}
	for step := max(smallReply, len(data)/steps+1); written < len(data) && err == nil; {
		_ = c.SetWriteDeadline(time.Now().Add(stepTimeout))
		var count int
		count, err = c.TCPConn.Write(data[written:min(written+step, len(data))])
		written += count
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// Reset on close, or the kernel keeps megabytes of unsent data.
		_ = c.SetLinger(0)
	}
	return written, err
}
