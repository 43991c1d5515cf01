package pgtest

import (
	"context"
	"io"
	"net"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// Proxy is a link to a database that a test can cut, stall or meter.
type Proxy struct {
	url              string
	network, address string
	relays           sync.WaitGroup
	received         atomic.Int64

	mu    sync.Mutex
	cut   bool
	conns map[net.Conn]struct{}
	// resumed is nil unless the link is stalled, and is closed when the stall ends.
	resumed chan struct{}
}

// NewProxy relays connections to a URL from Database until t ends.
func NewProxy(t testing.TB, databaseURL string) *Proxy {
	t.Helper()
	config, err := pgconn.ParseConfig(databaseURL)
	require.NoError(t, err)
	front, err := url.Parse(databaseURL)
	require.NoError(t, err)

	// A TCP port would open the superuser to every local user, and t.TempDir can
	// be too long for a socket's address.
	dir, err := os.MkdirTemp("/tmp", "pgproxy-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	network, socket := pgconn.NetworkAddress(dir, config.Port)
	listener, err := new(net.ListenConfig).Listen(t.Context(), network, socket)
	require.NoError(t, err)

	query := front.Query()
	query.Set("host", dir)
	front.RawQuery = query.Encode()
	p := &Proxy{url: front.String(), conns: map[net.Conn]struct{}{}}
	p.network, p.address = pgconn.NetworkAddress(config.Host, config.Port)

	p.relays.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.relays.Go(func() { p.relay(client) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
		p.relays.Wait()
	})
	return p
}

// URL returns the database's URL by way of the proxy.
func (p *Proxy) URL() string { return p.url }

// Received returns how many bytes the database has sent so far.
func (p *Proxy) Received() int64 { return p.received.Load() }

// Cut closes every connection, and each new one until Restore.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = true
	p.resume()
	for conn := range p.conns {
		_ = conn.Close()
	}
	clear(p.conns)
}

// Stall holds back every byte until Restore, and tells neither side.
func (p *Proxy) Stall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.resumed == nil {
		p.resumed = make(chan struct{})
	}
}

func (p *Proxy) resume() {
	if p.resumed != nil {
		close(p.resumed)
		p.resumed = nil
	}
}

// stallable holds back what it has read, a hang-up too, while its link is stalled.
type stallable struct {
	io.Reader
	link *Proxy
}

func (s stallable) Read(into []byte) (int, error) {
	count, err := s.Reader.Read(into)
	s.link.mu.Lock()
	resumed := s.link.resumed
	s.link.mu.Unlock()
	if resumed != nil {
		<-resumed
	}
	return count, err
}

// Restore lets new connections through again, and what a stall held back.
func (p *Proxy) Restore() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = false
	p.resume()
}

func (p *Proxy) relay(client net.Conn) {
	defer client.Close()
	if !p.admit(client) {
		return
	}
	database, err := new(net.Dialer).DialContext(context.Background(), p.network, p.address)
	if err != nil {
		return
	}
	defer database.Close()
	p.relays.Go(func() {
		_, _ = io.Copy(database, stallable{client, p})
		_ = database.Close()
	})
	_, _ = io.Copy(metered{client, &p.received}, stallable{database, p})
}

// metered counts the bytes that are written to it.
type metered struct {
	io.Writer
	total *atomic.Int64
}

func (m metered) Write(data []byte) (int, error) {
	m.total.Add(int64(len(data)))
	return m.Writer.Write(data)
}

func (p *Proxy) admit(client net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.cut {
		p.conns[client] = struct{}{}
	}
	return !p.cut
}
