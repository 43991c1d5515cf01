package rest

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const maxConnections = 10_000

// connLimits bound the resources that clients can hold by connecting, or by being slow.
type connLimits struct {
	connections, largeHeaders int
	// unsent is how many bytes of large replies may wait for their clients before shortTimeout applies.
	unsent int64
	// stepTimeout is how long a client may take over one step of a body or a reply. shortTimeout applies
	// instead when connections or memory run short.
	stepTimeout, shortTimeout time.Duration
}

// Serve is server.Serve within the limits on connections and slow clients. It
// takes over the server's ConnContext and ConnState.
func Serve(server *http.Server, listener net.Listener) error {
	limits := connLimits{
		connections: maxConnections, largeHeaders: 256, unsent: 128 << 20, stepTimeout: 10 * time.Second, shortTimeout: time.Second,
	}
	// Leave a quarter of the file descriptors for the database and for calls to skills.
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) == nil {
		limits.connections = int(min(maxConnections, files.Cur/4*3))
	}
	return serveWithin(server, listener, limits)
}

func serveWithin(server *http.Server, listener net.Listener, limits connLimits) error {
	server.ConnContext = func(ctx context.Context, accepted net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, accepted)
	}
	server.ConnState = func(accepted net.Conn, state http.ConnState) {
		if c, ok := accepted.(*conn); ok {
			c.setState(state)
		}
	}
	return server.Serve(&limitedListener{Listener: listener, connLimits: limits, opened: time.Now(), conns: map[*conn]struct{}{}})
}

// limitedListener limits the number of open connections. Requests never take its lock.
type limitedListener struct {
	net.Listener
	connLimits
	opened time.Time

	// full is true while a new connection waits for a free slot.
	full, closed     atomic.Bool
	largeHeadersOpen atomic.Int32
	bytesUnsent      atomic.Int64

	mu    sync.Mutex
	conns map[*conn]struct{}
}

// now is a monotonic time that is never 0, which idleSince reserves for "not idle".
func (l *limitedListener) now() time.Duration { return time.Since(l.opened) + 1 }

func (l *limitedListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	tcp, ok := accepted.(*net.TCPConn)
	if !ok {
		return accepted, err
	}
	c := &conn{TCPConn: tcp, listener: l}
	defer l.full.Store(false)
	// Meanwhile, later connections wait in the kernel's backlog, which costs this process no memory.
	for !l.admit(c) {
		if l.full.Store(true); l.closed.Load() {
			_ = tcp.Close()
			return nil, net.ErrClosed
		}
		l.dropIdlest()
		time.Sleep(10 * time.Millisecond)
	}
	return c, nil
}

func (l *limitedListener) Close() error {
	l.closed.Store(true)
	return l.Listener.Close()
}

func (l *limitedListener) admit(c *conn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.conns) >= l.connections {
		return false
	}
	l.conns[c] = struct{}{}
	return true
}

func (l *limitedListener) remove(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.conns, c)
}

// dropIdlest closes the connections that have been idle longest. It closes up to an eighth of the limit at
// once, so that a flood does not cost a scan per connection.
func (l *limitedListener) dropIdlest() {
	type idleConn struct {
		*conn
		since int64
	}
	var idleConns []idleConn
	l.mu.Lock()
	defer l.mu.Unlock()
	before := int64(l.now() - l.shortTimeout)
	for c := range l.conns {
		if since := c.idleSince.Load(); since != 0 && since < before {
			idleConns = append(idleConns, idleConn{c, since})
		}
	}
	slices.SortFunc(idleConns, func(a, b idleConn) int { return cmp.Compare(a.since, b.since) })
	for _, idle := range idleConns[:min(len(idleConns), l.connections/8+1)] {
		_ = idle.Close()
		delete(l.conns, idle.conn)
	}
}
