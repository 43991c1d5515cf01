//go:build chaos

package chaos

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/localpg"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/pgtest"
)

// database is a PostgreSQL of one test's own, with its durability left on.
type database struct {
	*localpg.Server
	dir string
}

func startDatabase(t *testing.T) *database {
	t.Helper()
	dir, err := os.MkdirTemp("", "chaos-")
	require.NoError(t, err)
	d := &database{dir: dir}
	t.Cleanup(func() {
		if d.Server != nil {
			_ = d.Stop() // it may have been killed
		}
		require.NoError(t, os.RemoveAll(dir))
	})
	d.start(t)
	return d
}

func (d *database) start(t *testing.T) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hang)
	defer cancel()
	var err error
	d.Server, err = localpg.Start(ctx, localpg.Options{Dir: d.dir})
	require.NoError(t, err)
}

// kill ends the postmaster and its children, and no other server's.
func (d *database) kill(t *testing.T) {
	t.Helper()
	recorded, err := os.ReadFile(filepath.Join(d.dir, "postgres/data/postmaster.pid"))
	require.NoError(t, err)
	line, _, _ := strings.Cut(string(recorded), "\n")
	postmaster, err := strconv.Atoi(line)
	require.NoError(t, err)
	require.Equal(t, os.Getpid(), procStatus(postmaster, "PPid"), "the postmaster is not this test's")

	// Stopped, it neither forks nor reaps, so its children's ids stay theirs.
	require.NoError(t, syscall.Kill(postmaster, syscall.SIGSTOP))
	processes, _ := os.ReadDir("/proc")
	var own []int
	for _, process := range processes {
		if pid, err := strconv.Atoi(process.Name()); err == nil && procStatus(pid, "PPid") == postmaster {
			own = append(own, pid)
		}
	}
	for _, pid := range append(own, postmaster) {
		require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	}
	require.NotEmpty(t, own)
	_ = d.Stop() // or it would be started again at once
}

// entrance is where load is sent: a replica, or the balancer.
type entrance struct {
	caller
	// life and contact go up by one at each change, and are odd while the process
	// is dead, or its database is out of reach.
	life, contact atomic.Int32
}

type replica struct {
	entrance
	hub  *hubproc.Hub
	link *pgtest.Proxy
	// ready is what the balancer last heard.
	ready atomic.Bool
}

func startReplica(t *testing.T, d *database, flags ...string) *replica {
	t.Helper()
	r := &replica{link: pgtest.NewProxy(t, d.URL())}
	r.hub = startHub(t, r.link.URL(), flags...)
	r.caller = newCaller(t, r.hub.URL)
	return r
}

// startBalancer sends each request to the next replica that is ready, and never to a second.
func startBalancer(t *testing.T, replicas []*replica) *entrance {
	t.Helper()
	for _, r := range replicas {
		repeat(t, 100*time.Millisecond, func(int) { r.ready.Store(r.get("/readyz").ok()) })
		await(t, "the balancer has every replica", r.ready.Load)
	}
	var turn atomic.Int32
	transport := &http.Transport{MaxIdleConnsPerHost: 16}
	server := httptest.NewServer(&httputil.ReverseProxy{Transport: transport, Rewrite: func(request *httputil.ProxyRequest) {
		first := int(turn.Add(1))
		for i := range replicas {
			if r := replicas[(first+i)%len(replicas)]; r.ready.Load() {
				request.Out.URL.Scheme, request.Out.URL.Host = "http", strings.TrimPrefix(r.url, "http://")
				return
			}
		}
	}})
	t.Cleanup(server.Close)
	t.Cleanup(transport.CloseIdleConnections)
	return &entrance{caller: newCaller(t, server.URL)}
}
