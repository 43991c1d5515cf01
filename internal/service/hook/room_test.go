package hook_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

var denyNever = calltest.Before(`params.text == "never"`, api.Action{Type: api.ActionDeny})

// seedHooks stores hooks of one admin. Only a replica that joins afterwards has them all.
func seedHooks(h *hubtest.Hub, admin *hubtest.Caller, count int) {
	calltest.PutHook(admin, "seed", denyNever)
	h.Exec(`INSERT INTO hooks (name, id, event, plugin, spec)
		SELECT name || n, id || n, event, plugin, (spec::jsonb || jsonb_build_object('name', name || n))::json
		FROM hooks, generate_series(2, $1::int) n WHERE name = 'seed'`, count)
	h.Stop()
}

func TestOneTeamCannotTakeAllHooks(t *testing.T) {
	first := start(t)
	greedy := first.With(api.ScopeAdmin, "acme.*")
	seedHooks(first, greedy, 499)
	h := first.Join()
	greedy = h.As(greedy.Token)

	calltest.PutHook(greedy, "last", denyNever)
	assert.Contains(t, greedy.Put("/v1/hooks/more", denyNever).Refused(api.CodeConflict).Detail, "share")
	h.With(api.ScopeAdmin, "acme.sales").Put("/v1/hooks/more", denyNever).Refused(api.CodeConflict)
	calltest.PutHook(h.With(api.ScopeAdmin, "globex"), "theirs", denyNever)
	calltest.PutHook(greedy, "last", denyNever)
	calltest.PutHook(h.Caller, "everywhere", denyNever)
}

func TestTheThousandthHookReadsNoOthers(t *testing.T) {
	first := start(t)
	seedHooks(first, first.Caller, 999)
	h, bytesRead := first.JoinMetered()
	assert.Less(t, bytesRead(func() { calltest.PutHook(h.Caller, "last", denyNever) }), 64<<10)
	assert.Len(t, h.Replica.API.Catalog.Hooks().Stored, 1000)
	h.Put("/v1/hooks/more", denyNever).Refused(api.CodeConflict)
	h.Delete("/v1/hooks/seed7").Want(http.StatusNoContent)
	calltest.PutHook(h.Caller, "more", denyNever)
}

func BenchmarkPut(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint("hooks=", count), func(b *testing.B) {
			first := hubtest.Start(b)
			seedHooks(first, first.Caller, count)
			h := first.Join()
			b.ReportAllocs()
			for b.Loop() {
				calltest.PutHook(h.Caller, "seed", denyNever)
			}
		})
	}
}
