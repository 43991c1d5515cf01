package hook_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/testkit/hubtest"
)

func TestAnUnknownActionFailsClosed(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/pay"))
	h.Publish(hubtest.Manifest("other/pay"))
	// A newer replica would accept this action, so it goes straight to the store.
	store := func(event string) {
		require.NoError(t, h.Replica.API.Catalog.Write(t.Context(), func(ctx context.Context, tx *postgres.Tx) error {
			_, err := tx.SaveHook(ctx, api.Hook{Name: "newer", Event: event, Namespaces: api.List{"acme"}, Action: api.Action{Type: "moderate"}})
			return err
		}))
	}
	for event, reachesSkill := range map[string]int{api.EventTaskStart: 0, api.EventBeforeCall: 0, api.EventAfterCall: 1} {
		store(event)
		before := len(h.Endpoint.Calls())
		reply := hubtest.Decode[api.GatewayReply](invoke(h.Caller, "acme/pay"))
		assert.Equal(t, "HOOK_FAILED", reply.Code, event)
		assert.Empty(t, reply.Result, event)
		assert.Len(t, h.Endpoint.Calls(), before+reachesSkill, event)
		invoke(h.Caller, "other/pay").Want(http.StatusOK)
	}
	store(api.EventMessage)
	assert.Equal(t, "HOOK_FAILED", postEvent(h.With(api.ScopeInvoke, "acme"), api.EventMessage, nil).Code)

	h.Delete("/v1/hooks/newer").Want(http.StatusNoContent)
	assert.Equal(t, api.VerdictAllow, postEvent(h.With(api.ScopeInvoke, "acme"), api.EventMessage, nil).Verdict)
}
