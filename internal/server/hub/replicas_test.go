package hub_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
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
