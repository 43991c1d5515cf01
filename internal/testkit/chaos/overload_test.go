//go:build chaos

package chaos

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// mostMemory is in MiB, for a replica with next to no catalog.
const mostMemory = 1024

// siege is one new replica, which must go on answering searches and probes.
type siege struct {
	*replica
	t        *testing.T
	endpoint *hubtest.Endpoint

	stopWatching  func()
	asked, failed atomic.Int32
}

func besiege(t *testing.T, flags ...string) *siege {
	t.Helper()
	s := &siege{replica: startReplica(t, startDatabase(t), flags...), t: t, endpoint: hubtest.NewEndpoint(t)}
	s.seed(t, s.endpoint.URL)
	s.stopWatching = func() {}
	return s
}

// besieged is besiege, under watch.
func besieged(t *testing.T, flags ...string) *siege {
	t.Helper()
	s := besiege(t, flags...)
	s.watch()
	s.awaitWatch()
	return s
}

// watch asks over a new connection each time, as a newcomer or a kubelet would.
func (s *siege) watch() {
	newcomer := caller{url: s.url, client: &http.Client{Timeout: hang, Transport: &http.Transport{DisableKeepAlives: true}}}
	s.stopWatching = repeat(s.t, 50*time.Millisecond, func(int) {
		posted := newcomer.send(http.MethodPost, "/v1/skills/discover", []byte(`{"q":"quote"}`))
		for _, a := range []answer{newcomer.search(), posted, newcomer.get("/healthz"), newcomer.get("/readyz")} {
			if !a.ok() && s.failed.Add(1) == 1 {
				s.t.Errorf("a search or a probe failed: %s", a)
			}
			s.asked.Add(1)
		}
	})
}

// awaitWatch returns once a whole round has been asked.
func (s *siege) awaitWatch() {
	least := s.asked.Load() + 8
	await(s.t, "searches and probes are answered", func() bool { return s.asked.Load() >= least })
}

func (s *siege) report(crowd string, sent, shed int) {
	s.stopWatching()
	peak := procStatus(s.hub.PID(), "VmHWM") >> 10
	crowdFigures.add(crowd, sent, shed, s.asked.Load(), s.failed.Load(), peak)
	assert.Positive(s.t, peak)
	assert.Less(s.t, peak, mostMemory)
}

// hangSkill makes calls wait at the skill until release is called.
func (s *siege) hangSkill() (release func()) {
	released := make(chan struct{})
	s.endpoint.Play(func(w http.ResponseWriter, _ hubtest.Call) {
		<-released
		_, _ = w.Write([]byte(`{"status":"ok","result":{"text":"done"}}`))
	})
	release = sync.OnceFunc(func() { close(released) })
	s.t.Cleanup(release)
	return release
}

// flood sends all at once, and calls relieve when all but those that fit have been
// shed. Each must be served or shed, and the replica must then serve again.
func (s *siege) flood(crowd string, count, fit int, send func() answer, relieve func()) {
	var shed, unknown, wrong atomic.Int32
	var senders sync.WaitGroup
	for range count {
		senders.Go(func() {
			if a := send(); a.shed() {
				shed.Add(1)
			} else if a.code == string(api.CodeOutcomeUnknown) {
				// A replica that gets no CPU for seconds cannot renew a call's lease.
				unknown.Add(1)
			} else if !a.ok() && wrong.Add(1) == 1 {
				s.t.Errorf("neither served nor shed: %s", a)
			}
		})
	}
	defer senders.Wait()
	defer relieve()
	await(s.t, "the excess is shed", func() bool { return int(shed.Load()+unknown.Load()) >= count-fit || wrong.Load() > 0 })
	if s.asked.Load() > 0 {
		s.awaitWatch()
	}
	relieve()
	senders.Wait()
	await(s.t, "the replica serves again", func() bool { return send().ok() })
	assert.Positive(s.t, shed.Load())
	s.report(crowd, count, int(shed.Load()))
}

func TestOverload(t *testing.T) {
	t.Parallel()
	t.Run("hanging skill", func(t *testing.T) {
		s := besieged(t, "--max-concurrent", "5000")
		s.flood("Calls to a hanging skill", 2000, 1024, func() answer { return s.invoke("quote", "", "price") }, s.hangSkill())
	})
	t.Run("large bodies", func(t *testing.T) {
		s := besieged(t)
		body := invocation("", strings.Repeat("large ", 1<<19))
		send := func() answer { return s.send(http.MethodPost, "/v1/skills/acme/quote/invoke", body) }
		s.flood("Calls of 3 MiB to a hanging skill", 500, 128/3, send, s.hangSkill())
	})
	t.Run("repeats", func(t *testing.T) {
		s := besieged(t)
		before := len(s.endpoint.Calls())
		s.flood("Repeats of one request_id", 300, 1+32, func() answer { return s.invoke("pay", "same", "once") }, s.hangSkill())
		assert.Len(t, s.endpoint.Calls(), before+1)
	})
	t.Run("stalled database", func(t *testing.T) {
		s := besieged(t)
		s.link.Stall()
		s.flood("Reads of a stalled database", 2000, 512, func() answer { return s.get("/v1/audit") }, s.link.Restore)
	})
	t.Run("rate limit", func(t *testing.T) {
		// No watch: it would come from the same address.
		s := besiege(t, "--rate-limit", "5")
		s.flood("Searches over --rate-limit 5", 1000, 500, s.search, func() {})
		require.True(t, s.get("/readyz").ok())
	})
}
