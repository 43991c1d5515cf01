package pgtest

import (
	"context"
	"io"
	"net"
	"net/url"
	"os"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// Proxy is a link to a database that a test can cut.
type Proxy struct {
	url              string
	network, address string
	relays           sync.WaitGroup

	mu    sync.Mutex
	cut   bool
	conns map[net.Conn]struct{}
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

// Cut closes every connection, and each new one until Restore.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = true
	for conn := range p.conns {
		_ = conn.Close()
	}
	clear(p.conns)
}

// Restore lets new connections through again.
func (p *Proxy) Restore() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = false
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
		_, _ = io.Copy(database, client)
		_ = database.Close()
	})
	_, _ = io.Copy(client, database)
}

func (p *Proxy) admit(client net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.cut {
		p.conns[client] = struct{}{}
	}
	return !p.cut
}
