//go:build chaos

package chaos

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// Five tokens each try to park 20 calls of 4 MiB. Approvers list them, and then they all expire at once.
func TestParkedCalls(t *testing.T) {
	t.Parallel()
	const tokens, tries, fit = 5, 20, 16
	s := besieged(t)
	s.must(http.MethodPost, "/v1/skills?endpoint="+s.endpoint.URL, hubtest.Manifest("acme/wipe").With("category", "dangerous"))
	stopCalling := s.keepCalling(s.newToken(api.ScopeInvoke, "acme"))

	body := invocation("", strings.Repeat("x", 4<<20-100))
	var senders sync.WaitGroup
	for range tokens {
		parker := s.newToken(api.ScopeInvoke, "acme")
		senders.Go(func() {
			for try := range tries {
				a := parker.send(http.MethodPost, "/v1/skills/acme/wipe/invoke", body)
				assert.True(t, try < fit && a.ok() || try >= fit && a.code == string(api.CodeQuotaExceeded), a)
			}
		})
	}
	senders.Wait()

	for _, path := range []string{"/v1/approvals?limit=200", "/operate", "/operate/approvals"} {
		inParallel(20, 20, func(int) {
			a := s.get(path)
			assert.True(t, a.ok() && strings.Contains(string(a.body), "acme/wipe"), a)
			assert.Less(t, len(a.body), 1<<20)
		})
	}

	s.execute("UPDATE approvals SET expires_at = now(); UPDATE tasks SET next_poll_at = now() WHERE next_poll_at IS NOT NULL")
	var expired api.Page[api.Approval]
	await(t, "every call has expired", func() bool {
		require.NoError(t, json.Unmarshal(s.get("/v1/approvals?limit=200&state=expired").body, &expired))
		return len(expired.Items) == tokens*fit
	})
	for _, call := range expired.Items {
		await(t, "its task has ended", func() bool {
			return strings.Contains(string(s.get("/v1/tasks/"+call.TaskID).body), string(api.CodeApprovalExpired))
		})
	}
	stopCalling()
	s.report("Parked calls of 4 MiB, and their lists", tokens*tries, tokens*(tries-fit))
}
