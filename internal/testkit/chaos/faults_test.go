//go:build chaos

package chaos

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/testkit/hubtest"
)

// cluster is three replicas on one database, and all that they have acknowledged.
type cluster struct {
	database  *database
	replicas  []*replica
	entrances []*entrance
	endpoint  *hubtest.Endpoint
	releases  []*release
	// ran holds the text of each call that reached a skill, of any kind.
	ran   []string
	ranMu sync.Mutex
	// gates holds, by request_id, the calls that the skill is to stop in the middle of.
	gates sync.Map
}

type gate struct{ reached, open chan struct{} }

func TestFaults(t *testing.T) {
	c := &cluster{database: startDatabase(t), endpoint: hubtest.NewEndpoint(t)}
	c.endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		c.act(textOf(call))
		hubtest.Echo(w, call)
	})
	for range 3 {
		r := startReplica(t, c.database, "--drain-delay", "3s")
		c.replicas, c.entrances = append(c.replicas, r), append(c.entrances, &r.entrance)
	}
	c.replicas[0].seed(t, c.endpoint.URL)
	c.replicas[0].importPayees(t, c.act)
	c.awaitAgreement(t)

	c.run(t, "None", &load{name: "calm", flawless: true}, c.entrances, func(*load) {})
	c.run(t, "kill -9 of each replica", &load{name: "kill"}, c.entrances, func(l *load) {
		for i, r := range c.replicas {
			c.amidCall(t, l, i, func() { r.life.Add(1); r.hub.Kill() })
			r.hub.Restart()
			r.life.Add(1)
			l.awaitMore(t, 2, false, writes, &r.entrance)
		}
	})
	c.run(t, "kill -9 of PostgreSQL", &load{name: "crash"}, c.entrances, func(l *load) {
		c.outage(t, l, 3, c.entrances, func() { c.database.kill(t) }, func() { c.database.start(t) })
	})
	first := c.replicas[0]
	c.run(t, "Cut link", &load{name: "cut"}, c.entrances, func(l *load) {
		c.outage(t, l, 5, c.entrances[:1], first.link.Cut, first.link.Restore)
	})
	c.run(t, "Stalled link", &load{name: "stall"}, c.entrances, func(l *load) {
		c.outage(t, l, 1, c.entrances[:1], first.link.Stall, first.link.Restore)
	})
	balancer := startBalancer(t, c.replicas)
	c.run(t, "Rolling restart", &load{name: "roll", flawless: true}, []*entrance{balancer, balancer, balancer}, func(l *load) {
		for _, r := range c.replicas {
			assert.Zero(t, r.hub.Stop())
			r.hub.Restart()
			await(t, "the balancer has the replica again", r.ready.Load)
			l.awaitMore(t, 3, false, writes, balancer)
		}
	})
}

// act is what each skill does with a call.
func (c *cluster) act(id string) {
	c.ranMu.Lock()
	c.ran = append(c.ran, id)
	c.ranMu.Unlock()
	if found, held := c.gates.LoadAndDelete(id); held {
		close(found.(gate).reached)
		<-found.(gate).open
	}
}

// outage lasts until each kind of write has been refused so often at each victim.
func (c *cluster) outage(t *testing.T, l *load, refusals int, victims []*entrance, begin, end func()) {
	t.Helper()
	flip := func() {
		for _, victim := range victims {
			victim.contact.Add(1)
		}
	}
	c.amidCall(t, l, 0, func() { begin(); flip() })
	l.awaitMore(t, refusals, true, writes, victims...)
	flip()
	end()
}

// amidCall strikes while a recorded call of each kind through one replica is at its skill.
// The audit repeats those calls.
func (c *cluster) amidCall(t *testing.T, l *load, at int, strike func()) {
	t.Helper()
	open := make(chan struct{})
	defer close(open)
	for _, k := range payments {
		id, reached, answered := l.heldID(k, at), make(chan struct{}), make(chan struct{})
		c.gates.Store(id, gate{reached, open})
		go func() { defer close(answered); l.pay(k, c.entrances[at], id) }()
		select {
		case <-reached:
		case <-answered:
			t.Fatalf("the call %s never reached its skill", id)
		}
	}
	strike()
}

func (l *load) heldID(k kind, at int) string {
	return fmt.Sprintf("%s-held-%s-%d", l.name, payees[k], at)
}

// run brings a fault upon the load, waits until all is served again, and audits.
func (c *cluster) run(t *testing.T, fault string, l *load, entrances []*entrance, strike func(*load)) {
	t.Helper()
	t.Log(fault)
	l.endpoint, l.earlier, l.paid, l.marks = c.endpoint.URL, c.releases, map[string]bool{}, map[mark]int{}
	kinds := []kind{searching, quoting, paying, usingTool, usingAPI, publishing, uploading}
	if len(l.earlier) > 0 {
		kinds = append(kinds, yanking, fetching)
	}
	stop := l.start(t, entrances)
	l.awaitMore(t, 3, false, kinds, entrances...)
	strike(l)
	l.awaitMore(t, 3, false, kinds, entrances...)
	stop()
	for i, at := range c.entrances {
		for _, k := range payments {
			l.pay(k, at, l.heldID(k, (i+1)%len(c.entrances)))
		}
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	c.releases = slices.Concat(c.releases, l.releases)
	lost := c.lost(c.awaitAgreement(t))
	runs := map[string]int{}
	var twice []string
	c.ranMu.Lock()
	defer c.ranMu.Unlock()
	for _, id := range c.ran {
		if strings.HasPrefix(id, l.name+"-") {
			if runs[id]++; runs[id] == 2 {
				twice = append(twice, id)
			}
		}
	}
	for id := range l.paid {
		assert.NotZero(t, runs[id], "%s: %s succeeded, and never ran", fault, id)
	}
	faultFigures.add(fault, l.requests, l.searches, l.failedSearches, len(l.releases), len(lost), len(runs), len(twice), l.unknown, l.unavailable, len(l.wrong))
	assert.Empty(t, lost[:min(len(lost), 5)], "%s: acknowledged writes were lost", fault)
	assert.Empty(t, twice, "%s: recorded calls ran twice", fault)
	assert.Empty(t, l.wrong[:min(len(l.wrong), 5)], "%s: wrong answers", fault)
}

func textOf(call hubtest.Call) string {
	var params struct{ Text string }
	_ = json.Unmarshal(call.Params, &params)
	return params.Text
}

// view is all that one replica says of the registry.
type view struct {
	Skills   []api.Skill
	Versions map[string]api.Version
	Ranking  string
}

func viewOf(t *testing.T, r *replica) (v view) {
	t.Helper()
	hub := client.New(r.url, r.token, client.WithHTTPClient(r.client))
	var err error
	v.Skills, err = client.Collect(hub.Skills(t.Context(), client.SkillFilter{}))
	require.NoError(t, err)
	v.Versions = map[string]api.Version{}
	for i, skill := range v.Skills {
		// An imported skill's endpoint is the gateway of the replica that was asked.
		v.Skills[i].Endpoint = strings.TrimPrefix(skill.Endpoint, r.url)
		for version, err := range hub.Versions(t.Context(), skill.Namespace, skill.Name) {
			require.NoError(t, err)
			version.Endpoint = strings.TrimPrefix(version.Endpoint, r.url)
			v.Versions[version.Name+"@"+version.Version] = version
		}
	}
	v.Ranking = strings.ReplaceAll(string(r.get("/v1/skills/discover?q=serves+notes&limit=100").body), r.url, "")
	return v
}

func (c *cluster) awaitAgreement(t *testing.T) (agreed view) {
	t.Helper()
	await(t, "the replicas agree", func() bool {
		agreed = viewOf(t, c.replicas[0])
		return !slices.ContainsFunc(c.replicas[1:], func(r *replica) bool { return !assert.ObjectsAreEqual(agreed, viewOf(t, r)) })
	})
	return agreed
}

// lost checks every release since the test began.
func (c *cluster) lost(agreed view) (lost []string) {
	for i, r := range c.releases {
		listed, found := agreed.Versions[r.name+"@"+r.version]
		if !found || listed.Digest != r.digest || r.yanked.Load() && !listed.Yanked {
			lost = append(lost, fmt.Sprintf("%s is listed as %+v", r.path(), listed))
		} else if a := r.fetch(c.replicas[i%len(c.replicas)].caller); !a.ok() {
			lost = append(lost, fmt.Sprintf("%s: %s", r.path(), a))
		}
	}
	return lost
}
