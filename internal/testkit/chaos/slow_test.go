//go:build chaos

package chaos

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
)

const (
	// ownFiles is more than a replica needs for itself and its honest clients.
	ownFiles = 60
	search   = "/v1/skills/discover HTTP/1.1\r\nHost: hub\r\n"
)

// connect opens connections that each send an opening, and never read.
func (s *siege) connect(count int, opening string) (conns []net.Conn) {
	for range count {
		conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", strings.TrimPrefix(s.url, "http://"))
		require.NoError(s.t, err)
		s.t.Cleanup(func() { _ = conn.Close() })
		_ = conn.SetWriteDeadline(time.Now().Add(hang))
		_, _ = conn.Write([]byte(opening)) // the hub may have dropped it already
		conns = append(conns, conn)
	}
	return conns
}

func (s *siege) openFiles() int {
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.hub.PID()))
	return len(files)
}

// outlast sends a byte a second on each connection, until the hub has dropped them all.
func (s *siege) outlast(conns []net.Conn) {
	var dropped sync.Map
	stop := repeat(s.t, time.Second, func(int) {
		for _, conn := range conns {
			if _, err := conn.Write([]byte("a")); err != nil {
				dropped.Store(conn, nil)
			}
		}
	})
	defer stop()
	s.awaitWatch()
	for _, conn := range conns {
		await(s.t, "the slow clients are dropped", func() bool { _, gone := dropped.Load(conn); return gone })
	}
	await(s.t, "their descriptors are closed", func() bool { return s.openFiles() < ownFiles })
}

func TestSlowClients(t *testing.T) {
	t.Parallel()
	t.Run("headers and bodies", func(t *testing.T) {
		s := besieged(t)
		conns := s.connect(500, "GET "+search+"X-Slow: ")
		conns = append(conns, s.connect(1000, "GET "+search+"X-Large: "+strings.Repeat("a", 100<<10))...)
		conns = append(conns, s.connect(1000, "POST "+search+"Content-Length: 1000\r\n\r\n")...)
		// These are refused, and their bodies left unread.
		conns = append(conns, s.connect(100, "POST /v1/skills HTTP/1.1\r\nHost: hub\r\nContent-Length: 1000\r\n\r\n")...)
		// These take all the room for large bodies.
		upload := fmt.Sprintf("POST /v1/skills HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\nPK\x03\x04", s.token, 32<<20)
		conns = append(conns, s.connect(8, upload)...)
		s.outlast(conns)
		a := s.invoke("quote", "", strings.Repeat("large ", 1<<16))
		assert.True(t, a.ok(), a)
		s.report("Slow headers and bodies", len(conns), len(conns))
	})
	t.Run("readers", func(t *testing.T) {
		s := besieged(t)
		// It does not compress, and is more than the kernel will take off the hub's hands.
		r := &release{name: "large", version: "1.0.0", packaged: true, content: make([]byte, 8<<20)}
		_, _ = rand.NewChaCha8([32]byte{}).Read(r.content)
		archive := hubtest.Zip(map[string]string{"SKILL.md": hubtest.SkillMD(r.name, "Keeps notes.", "Read the data."), "data.txt": string(r.content)})
		a := s.send(http.MethodPost, "/v1/skills?namespace=acme&version=1.0.0", archive)
		require.True(t, a.ok(), a)

		conns := s.connect(15, "GET "+r.path()+"/files/data.txt HTTP/1.1\r\nHost: hub\r\n\r\n")
		conns = append(conns, s.connect(50, strings.Repeat("GET /openapi.yaml HTTP/1.1\r\nHost: hub\r\n\r\n", 200))...)
		s.outlast(conns)
		a = r.fetch(s.caller)
		assert.True(t, a.ok(), a)
		s.report("Readers that never read", len(conns), len(conns))
	})
	t.Run("idle", func(t *testing.T) {
		const limit, count = 10_000, 12_000
		s := besieged(t)
		most := 0
		for range count / 500 {
			s.connect(500, "GET /healthz HTTP/1.1\r\nHost: hub\r\n\r\n")
			most = max(most, s.openFiles())
		}
		s.awaitWatch()
		left := s.openFiles()
		assert.Less(t, max(most, left), limit+ownFiles)
		s.report("Idle connections", count, count-left)
	})
}
