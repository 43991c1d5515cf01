package rest

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	brief, forever = 50 * time.Millisecond, time.Hour
	plainGet       = "GET / HTTP/1.1\r\nHost: hub\r\n\r\n"
)

// client is one connection, whose reads fail after a minute.
type client struct {
	net.Conn
	replies *bufio.Reader
}

func (c client) status(t *testing.T) int {
	t.Helper()
	response, err := http.ReadResponse(c.replies, nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func (c client) awaitClose(t *testing.T) {
	t.Helper()
	_, err := io.Copy(io.Discard, c.replies)
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
}

// within serves a handler, and returns a way to connect and send an opening.
func within(t *testing.T, limits connLimits, handle func(*call)) func(opening string) client {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := &http.Server{ReadHeaderTimeout: forever, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call{Request: r.WithContext(r.Context()), w: w}
		c.paceBody()
		handle(c)
	})}
	go func() { _ = serveWithin(server, listener, limits) }()
	t.Cleanup(func() { assert.NoError(t, server.Close()) })
	return func(opening string) client {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		_, err = io.WriteString(conn, opening)
		require.NoError(t, err)
		return client{conn, bufio.NewReader(conn)}
	}
}

func TestIdlersMakeWayAtTheLimitAndRequestsDoNot(t *testing.T) {
	t.Parallel()
	for name, opening := range map[string]string{
		"silent": "", "idle": plainGet, "slow header": "GET / HT", "slow body": "POST / HTTP/1.1\r\nHost: hub\r\nContent-Length: 9\r\n\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			working, finish := make(chan struct{}), make(chan struct{})
			connect := within(t, connLimits{connections: 2, stepTimeout: forever, shortTimeout: brief}, func(c *call) {
				if _, _ = c.readAhead(); c.URL.Path == "/work" {
					close(working)
					<-finish
				}
			})
			busy := connect("POST /work HTTP/1.1\r\nHost: hub\r\nContent-Length: 2\r\n\r\n{}")
			<-working
			idleConn := connect(opening)
			assert.Equal(t, http.StatusOK, connect(plainGet).status(t))
			idleConn.awaitClose(t)
			close(finish)
			assert.Equal(t, http.StatusOK, busy.status(t))
		})
	}
}

func TestLargeHeadersAreCounted(t *testing.T) {
	t.Parallel()
	working, finish := make(chan struct{}, 2), make(chan struct{})
	connect := within(t, connLimits{connections: 9, largeHeaders: 1, stepTimeout: forever}, func(c *call) {
		if c.URL.RawQuery != "" {
			working <- struct{}{}
			<-finish
		}
	})
	large := "GET /?" + strings.Repeat("a", smallHeader) + " HTTP/1.1\r\nHost: hub\r\n\r\n"
	first := connect(large + plainGet)
	<-working
	assert.Equal(t, http.StatusServiceUnavailable, connect(large).status(t))
	assert.Equal(t, http.StatusOK, connect(plainGet).status(t))
	close(finish)
	assert.Equal(t, []int{http.StatusOK, http.StatusOK}, []int{first.status(t), first.status(t)})
	assert.Eventually(t, func() bool { return connect(large).status(t) == http.StatusOK }, time.Minute, brief)
}

func TestBodyThatStopsIsDroppedWhetherReadOrNot(t *testing.T) {
	t.Parallel()
	connect := within(t, connLimits{connections: 9, stepTimeout: brief}, func(c *call) {
		if c.URL.Path == "/read" {
			_, err := io.ReadAll(c.Body)
			assert.ErrorIs(t, err, os.ErrDeadlineExceeded)
		}
	})
	for _, path := range []string{"/read", "/ignore"} {
		connect("POST " + path + " HTTP/1.1\r\nHost: hub\r\nContent-Length: 9\r\n\r\nabc").awaitClose(t)
	}
}

func TestWorkMayOutlastTheBodysDeadline(t *testing.T) {
	t.Parallel()
	connect := within(t, connLimits{connections: 9, stepTimeout: 10 * brief}, func(c *call) {
		for range 2 {
			_, _ = io.ReadAll(c.Body)
		}
		select {
		case <-c.Context().Done():
			t.Error("the request was cancelled")
		case <-time.After(15 * brief):
		}
	})
	body := strings.Repeat("a", smallBody)
	assert.Equal(t, http.StatusOK, connect("POST / HTTP/1.1\r\nHost: hub\r\nContent-Length: 65536\r\n\r\n"+body).status(t))
}

func TestReaderThatStopsIsDropped(t *testing.T) {
	t.Parallel()
	for _, limits := range []connLimits{
		{connections: 9, unsent: 1 << 30, stepTimeout: brief, shortTimeout: forever},
		{connections: 9, unsent: 1 << 20, stepTimeout: forever, shortTimeout: brief},
	} {
		failed := make(chan error)
		within(t, limits, func(c *call) {
			_, err := c.w.Write(make([]byte, 32<<20))
			failed <- err
		})(plainGet)
		assert.ErrorIs(t, <-failed, os.ErrDeadlineExceeded)
	}
}
