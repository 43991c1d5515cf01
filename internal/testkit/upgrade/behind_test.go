package upgrade

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestReplicaThatFellBehindThePrunedLogReloads(t *testing.T) {
	t.Parallel()
	var url string
	writer := hubtest.Start(t, func(c *hub.Config) { url = c.DatabaseURL })
	link := pgtest.NewProxy(t, url)
	behind := writer.Join(func(c *hub.Config) { c.DatabaseURL = link.URL() })
	behind.Publish(hubtest.Manifest("acme/get_rate"))
	require.EqualValues(t, 1, behind.Replica.API.Catalog.Loads())

	link.Cut()
	writer.Publish(hubtest.Manifest("acme/get_time"))
	execute(t, connect(t, url), "UPDATE changes SET at = at - interval '25 hours'")
	require.NoError(t, writer.Replica.API.Registry.Store.Prune(t.Context(), time.Time{}, time.Time{}))
	writer.Publish(hubtest.Manifest("acme/get_date"))
	link.Restore()

	hubtest.Eventually(t, "it catches up", func() bool { return behind.Get("/v1/skills/acme/get_date").Status == http.StatusOK })
	behind.Skill("acme/get_time")
	assert.EqualValues(t, 2, behind.Replica.API.Catalog.Loads())
	assert.EqualValues(t, 1, writer.Replica.API.Catalog.Loads(), "one that kept up has no need to")
}
