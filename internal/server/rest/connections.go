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

// connLimits bound what clients can hold by connecting, and by being slow.
type connLimits struct {
	connections, largeHeaders int
	// unsent is the bytes of large replies that may wait for their readers at leisure.
	unsent int64
	// patience is how long a client may take over one step of a body or a reply.
	// haste takes its place when others need what the client holds.
	patience, haste time.Duration
}

// Serve is server.Serve within the limits on connections and slow clients. It
// takes over the server's ConnContext and ConnState.
func Serve(server *http.Server, listener net.Listener) error {
	limits := connLimits{connections: maxConnections, largeHeaders: 256, unsent: 128 << 20, patience: 10 * time.Second, haste: time.Second}
	// The database and the calls to skills need descriptors too.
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
			c.moveTo(state)
		}
	}
	return server.Serve(&door{Listener: listener, connLimits: limits, opened: time.Now(), conns: map[*conn]struct{}{}})
}

// door is a listener that counts its connections. Requests never take its lock.
type door struct {
	net.Listener
	connLimits
	opened time.Time

	// crowded is true while a new connection waits for a place.
	crowded, closed atomic.Bool
	headersHeld     atomic.Int32
	bytesUnsent     atomic.Int64

	mu    sync.Mutex
	conns map[*conn]struct{}
}

// now is never 0.
func (d *door) now() time.Duration { return time.Since(d.opened) + 1 }

func (d *door) Accept() (net.Conn, error) {
	accepted, err := d.Listener.Accept()
	tcp, ok := accepted.(*net.TCPConn)
	if !ok {
		return accepted, err
	}
	c := &conn{TCPConn: tcp, door: d}
	defer d.crowded.Store(false)
	// Those behind it wait in the kernel's backlog, which costs us no memory.
	for !d.admit(c) {
		if d.crowded.Store(true); d.closed.Load() {
			_ = tcp.Close()
			return nil, net.ErrClosed
		}
		d.dropIdlest()
		time.Sleep(10 * time.Millisecond)
	}
	return c, nil
}

func (d *door) Close() error {
	d.closed.Store(true)
	return d.Listener.Close()
}

func (d *door) admit(c *conn) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.conns) >= d.connections {
		return false
	}
	d.conns[c] = struct{}{}
	return true
}

func (d *door) forget(c *conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.conns, c)
}

// dropIdlest closes the connections that have longest owed us a request. It takes
// up to an eighth of all, so that a flood does not cost a search for each.
func (d *door) dropIdlest() {
	type idler struct {
		*conn
		since int64
	}
	var idlers []idler
	d.mu.Lock()
	defer d.mu.Unlock()
	before := int64(d.now() - d.haste)
	for c := range d.conns {
		if since := c.awaitedSince.Load(); since != 0 && since < before {
			idlers = append(idlers, idler{c, since})
		}
	}
	slices.SortFunc(idlers, func(a, b idler) int { return cmp.Compare(a.since, b.since) })
	for _, idle := range idlers[:min(len(idlers), d.connections/8+1)] {
		_ = idle.Close()
		delete(d.conns, idle.conn)
	}
}
