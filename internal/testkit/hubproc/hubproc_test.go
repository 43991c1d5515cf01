//go:build e2e

package hubproc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubproc"
)

func TestE2EAKilledHubComesBackWithItsAddressAndData(t *testing.T) {
	t.Parallel()
	hub := hubproc.Start(t, hubproc.Options{Flags: []string{"--require-auth"}})
	url := hub.URL
	_, err := hub.Admin().Discover(t.Context(), api.DiscoverRequest{Query: "rates"})
	require.NoError(t, err)

	hub.Kill()
	assert.Equal(t, -1, hub.Stop(), "a signal ended it")
	hub.Restart()

	assert.Equal(t, url, hub.URL)
	_, err = hub.Admin().Discover(t.Context(), api.DiscoverRequest{Query: "rates"})
	require.NoError(t, err, "the first start's token still works")
	assert.Zero(t, hub.Stop())
}
