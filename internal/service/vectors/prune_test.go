package vectors_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestOnlyModelsThatNoReplicaUsesArePruned(t *testing.T) {
	t.Parallel()
	server := hubtest.NewEndpoint(t).Play(embed)
	old := hubtest.Start(t, using(t, server, "old", time.Minute))
	publishTopics(old)
	awaitVectors(t, old)
	current := old.Join(using(t, server, "new", time.Minute))
	awaitVectors(t, current)
	prune := func(query string) map[string]bool {
		inUse := map[string]bool{}
		reply := current.Post("/v1/admin/prune-vectors"+query, nil).Want(http.StatusOK)
		for _, model := range hubtest.Decode[api.VectorPrune](reply).Models {
			name, _, _ := strings.Cut(model.Model, "@")
			inUse[name] = model.InUse
			assert.Positive(t, model.Bytes)
		}
		return inUse
	}
	assert.Equal(t, map[string]bool{"old": true, "new": true}, prune(""), "another replica runs the old one")

	old.Stop()
	current.Exec("UPDATE river_queue SET updated_at = now() - interval '2 hours'")
	current.Exec("INSERT INTO embeddings SELECT 'large', sha256(n::text::bytea), 'abcd' FROM generate_series(1, 2500) n")
	stale := map[string]bool{"old": false, "large": false, "new": true}
	assert.Equal(t, stale, prune("?dry_run=true"))
	assert.Equal(t, stale, prune(""), "the dry run deleted nothing")
	assert.Equal(t, map[string]bool{"new": true}, prune(""))
	assert.Len(t, current.AuditActions("action=vectors_prune"), 2)

	computed := len(server.Calls())
	awaitVectors(t, current.Join(using(t, server, "new", time.Minute)))
	assert.Len(t, server.Calls(), computed, "every vector of the model in use is still stored")
}
