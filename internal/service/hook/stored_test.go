package hook_test

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

// The rows are written by hand, so that renaming a job's kind, queue or args fails here.
func TestJobsQueuedByAnEarlierReleaseAreSent(t *testing.T) {
	var database string
	h := start(t, func(c *hub.Config) { database = c.DatabaseURL })
	owner, observer := hubtest.NewEndpoint(t), hubtest.NewEndpoint(t)
	h.Put("/v1/namespaces/acme", map[string]any{"notify_url": owner.URL})
	require.Equal(t, owner.URL, hubtest.Decode[api.Namespace](h.Get("/v1/namespaces/acme").Want(http.StatusOK)).NotifyURL)

	db, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	defer func() { _ = db.Close(context.Background()) }()
	for kind, args := range map[string]string{
		"notice":   `{"namespace": "acme", "notice": {"event": "skill_state_changed", "skill": "acme/pay", "from": "active", "to": "zombie"}}`,
		"delivery": `{"id": "msg_1", "body": "e30=", "signer": "hook_1", "url": "` + observer.URL + `"}`,
	} {
		_, err := db.Exec(t.Context(), "INSERT INTO river_job (kind, args, queue, max_attempts) VALUES ($1, $2, 'outbound', 10)", kind, args)
		require.NoError(t, err)
	}

	hubtest.Eventually(t, "both webhooks arrive", func() bool { return len(owner.Calls()) > 0 && len(observer.Calls()) > 0 })
	var notice api.Notice
	require.NoError(t, json.Unmarshal(owner.LastCall().Body, &notice))
	assert.Equal(t, api.Transition{Skill: "acme/pay", From: api.StateActive, To: api.StateZombie}, notice.Transition)
	assert.Regexp(t, `^notice_\d+$`, owner.LastCall().Request.Header.Get("Webhook-Id"))
	assert.JSONEq(t, "{}", string(observer.LastCall().Body))
	assert.Equal(t, "msg_1", observer.LastCall().Request.Header.Get("Webhook-Id"))
}
