package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestADangerousCurrentVersionGuardsTheOthers(t *testing.T) {
	t.Parallel()
	ownRule := calltest.Before(`skill.category == "dangerous"`, api.Action{Type: api.ActionApprove})
	for name, setUp := range map[string]func(*hubtest.Hub){
		"the built-in hook": func(*hubtest.Hub) {},
		"a replacement":     func(h *hubtest.Hub) { calltest.PutHook(h.Caller, "dangerous", ownRule) },
	} {
		t.Run(name, func(t *testing.T) {
			h := calltest.Start(t)
			setUp(h)
			const path = "/v1/skills/acme/wipe"
			shown := func() string { return string(h.Get(path + "/versions/1.0.0").Want(http.StatusOK).Body) }
			h.Publish(calltest.Idempotent("acme/wipe@1.0.0"))
			h.Publish(calltest.Idempotent("acme/wipe@2.0.0"))
			front := calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/front"), "acme/wipe@1.0.0"))
			assert.Contains(t, shown(), h.Endpoint.URL)

			h.Publish(calltest.Dangerous(calltest.Idempotent("acme/wipe@1.1.0")))
			for _, version := range []string{"1.0.0", "~1.0", "2.0.0"} {
				calltest.TaskOf(t, h.Post(path+"/invoke?version="+version, calltest.Hello))
			}
			front.Play(calltest.Crash)
			calltest.TaskOf(t, calltest.Post(h.Caller, "acme/front", calltest.Hello))
			assert.Empty(t, calltest.Invoked(h.Endpoint))
			assert.NotContains(t, shown(), h.Endpoint.URL, "a direct call would need no approval")

			h.Publish(calltest.Idempotent("acme/wipe@1.2.0"))
			calltest.Served(t, h.Post(path+"/invoke?version=1.0.0", calltest.Hello))
			calltest.TaskOf(t, h.Post(path+"/invoke?version=1.1.0", calltest.Hello))
		})
	}
}

func TestDangerousNeedsApprovalHoweverItIsTyped(t *testing.T) {
	h := calltest.Start(t)
	h.Publish(calltest.Idempotent("acme/wipe").With("category", "Dangerous "))
	calltest.TaskOf(t, calltest.Post(h.Caller, "acme/wipe", calltest.Hello))
}
