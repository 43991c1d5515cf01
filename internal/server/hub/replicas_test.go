package hub_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

// race sends n requests at once, to each replica in turn.
func race(n int, replicas []*hubtest.Hub, send func(i int, to *hubtest.Hub) *hubtest.Reply) []*hubtest.Reply {
	replies := make([]*hubtest.Reply, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { replies[i] = send(i, replicas[i%len(replicas)]) })
	}
	all.Wait()
	return replies
}

func startTwo(t *testing.T) []*hubtest.Hub {
	t.Helper()
	first := start(t)
	return []*hubtest.Hub{first, first.Join()}
}

func statuses(replies []*hubtest.Reply) map[int]int {
	counts := map[int]int{}
	for _, reply := range replies {
		counts[reply.Status]++
	}
	return counts
}

func TestWritesReachTheOtherReplica(t *testing.T) {
	a := start(t)
	b := a.Join()
	a.PublishVersions(rate, "1.0.0")
	hubtest.Eventually(t, "the skill is found", func() bool { return len(b.Anonymous().Find("rate")) == 1 })
	a.Put("/v1/namespaces/acme", `{"visibility": "private"}`).Want(http.StatusOK)
	hubtest.Eventually(t, "it is hidden", func() bool { return len(b.Anonymous().Find("rate")) == 0 })

	token := a.With(api.ScopeRead, "acme")
	hubtest.Eventually(t, "the token works", func() bool { return b.As(token.Token).Get(ratePath).Status == http.StatusOK })
	a.Delete("/v1/tokens/" + token.TokenID).Want(http.StatusNoContent)
	hubtest.Eventually(t, "it is revoked", func() bool { return b.As(token.Token).Get(ratePath).Status == http.StatusUnauthorized })

	b.ReportCalls(rate, 3, "")
	a.Stop()
	b.Stop()
	assert.EqualValues(t, 3, a.Join().Skill(rate).Health.Calls)
}

func TestConcurrentPublishesAndYanksLeaveTheRightVersion(t *testing.T) {
	replicas := startTwo(t)
	replies := race(20, replicas, func(i int, to *hubtest.Hub) *hubtest.Reply {
		version := fmt.Sprintf("1.%d.0", i)
		reply := to.Submit(hubtest.Manifest(rate + "@" + version))
		if i%2 == 1 || i > 15 {
			return replicas[(i+1)%2].Put(ratePath+"/versions/"+version+"/yank", nil)
		}
		return reply
	})
	assert.Equal(t, map[int]int{http.StatusCreated: 8, http.StatusOK: 12}, statuses(replies))
	for _, h := range replicas {
		hubtest.Eventually(t, "1.14.0 alone is current", func() bool {
			versions := hubtest.Items[api.Version](h.Caller, ratePath+"/versions")
			current := slices.DeleteFunc(slices.Clone(versions), func(v api.Version) bool { return !v.Current })
			return len(versions) == 20 && len(current) == 1 && current[0].Version == "1.14.0"
		})
	}
}

func TestRulesHoldBetweenConcurrentPublishes(t *testing.T) {
	replicas := startTwo(t)
	replicas[0].PublishVersions("acme/a", "1.0.0")
	replicas[0].PublishVersions("acme/b", "1.0.0")
	for loser, drafts := range map[api.Code][]hubtest.Draft{
		api.CodeVersionExists:        {hubtest.Manifest(rate), hubtest.Manifest(rate).With("title", "Other")},
		api.CodeBreakingChange:       {hubtest.Manifest("acme/c"), hubtest.Manifest("acme/c@1.1.0").With("output_schema", hubtest.Object("other"))},
		api.CodeDependencyUnresolved: {hubtest.Manifest("acme/a@1.1.0").Needs("acme/b@^1"), hubtest.Manifest("acme/b@1.1.0").Needs("acme/a@^1")},
		api.CodeInvalidManifest:      {hubtest.Manifest("paypal/pay"), hubtest.Manifest("paypa1/pay")},
	} {
		// Both pass the first check before either commits.
		var smoking sync.WaitGroup
		smoking.Add(2)
		replicas[0].Endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
			smoking.Done()
			smoking.Wait()
			hubtest.Echo(w, call)
		})
		replies := race(2, replicas, func(i int, to *hubtest.Hub) *hubtest.Reply { return to.Submit(drafts[i].With("timeout_ms", 30_000)) })
		slices.SortFunc(replies, func(a, b *hubtest.Reply) int { return a.Status - b.Status })
		replies[0].Want(http.StatusCreated)
		replies[1].Refused(loser)
	}
}

func TestConcurrentSweepsChangeEachSkillOnce(t *testing.T) {
	replicas := startTwo(t)
	var want, changes []string
	for i := range 12 {
		id := fmt.Sprintf("acme/idle_%d", i)
		replicas[0].PublishVersions(id, "1.0.0")
		want = append(want, id+": active to zombie")
	}
	replicas[0].Clock.Advance(60 * hubtest.Day)
	for _, reply := range race(6, replicas, func(_ int, to *hubtest.Hub) *hubtest.Reply { return to.Post("/v1/admin/sweep", nil) }) {
		changes = append(changes, hubtest.SweepChanges(reply)...)
	}
	assert.ElementsMatch(t, want, changes)
	assert.Len(t, replicas[1].AuditActions("action=state_change"), len(want))
}

// behindProxy gives a replica a link to its database that the test can cut.
func behindProxy(t *testing.T, link **pgtest.Proxy) hubtest.Option {
	t.Helper()
	return func(c *hub.Config) {
		*link = pgtest.NewProxy(t, c.DatabaseURL)
		c.DatabaseURL = (*link).URL()
	}
}

func TestDiscoveryOutlastsTheDatabase(t *testing.T) {
	var link *pgtest.Proxy
	other := start(t)
	h := other.Join(behindProxy(t, &link))
	h.PublishVersions(rate, "1.0.0")

	link.Cut()
	assert.Equal(t, []string{rate}, h.Find("rate"))
	h.Get("/readyz").Want(http.StatusOK)
	h.Get(ratePath + "/resolve").Want(http.StatusOK)
	for _, reply := range []*hubtest.Reply{
		h.Submit(hubtest.Manifest(rate + "@1.0.1")), h.Delete(ratePath), h.Post("/v1/admin/sweep", nil), h.Put("/v1/namespaces/acme", `{}`),
		h.Post("/v1/tokens", `{"name": "ci", "scopes": ["read"]}`), h.Post("/v1/usage", `{"calls": [{"skill": "acme/get_rate", "status": "ok"}]}`),
	} {
		assert.NotContains(t, reply.Refused(api.CodeUnavailable).Detail, "pgproxy")
	}
	other.PublishVersions(rate, "1.1.0")

	link.Restore()
	hubtest.Eventually(t, "the replica catches up", func() bool { return h.Skill(rate).Version == "1.1.0" })
	hubtest.Eventually(t, "it takes writes", func() bool { return h.Submit(hubtest.Manifest(rate+"@1.2.0")).Status == http.StatusCreated })
}

func TestStaleReplicaVouchesForNoToken(t *testing.T) {
	var link *pgtest.Proxy
	h := start(t, behindProxy(t, &link), func(c *hub.Config) { c.StaleAfter = time.Second })
	link.Cut()
	hubtest.Eventually(t, "tokens get 503", func() bool { return h.Get("/v1/skills").Status == http.StatusServiceUnavailable })
	h.Anonymous().Get("/v1/skills/discover").Want(http.StatusOK)
	h.Get("/readyz").Want(http.StatusOK)
	link.Restore()
	hubtest.Eventually(t, "tokens work again", func() bool { return h.Get("/v1/skills").Status == http.StatusOK })
}
