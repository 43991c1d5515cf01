package console_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

const denyAll = "event: before_skill_call\naction: {type: deny}\n"

// find returns the first group of a pattern in the page's markup.
func (p operated) find(pattern string) string {
	p.by.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.markup)
	require.NotNil(p.by.t, match, "%s in %s", pattern, p.text())
	return html.UnescapeString(match[1])
}

func (p operated) typed() string { return p.find(`(?s)<textarea[^>]*>\n(.*)</textarea>`) }

// saveHook submits a hook's page, with the tag that its form holds.
func (p operated) saveHook(source string) operated {
	p.by.t.Helper()
	return p.by.post(p.path, "do", "save", "source", source, "etag", p.find(`(?s).*name="etag" value="([^"]*)"`))
}

func TestAStaleHookFormChangesNothingAndKeepsItsText(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	admin := operatorOf(t, h.Caller)
	priority := func() int { return hubtest.Decode[api.Hook](h.Get("/v1/hooks/guard")).Priority }
	tab := admin.post("/operate/hooks", "do", "add", "name", "guard", "source", denyAll).says(http.StatusOK)
	tab.saveHook(denyAll+"priority: 1").says(http.StatusOK, "is saved")

	mistyped := tab.saveHook(denyAll + "priorty: 2").says(http.StatusUnprocessableEntity)
	stale := mistyped.saveHook(denyAll+"priority: 2").says(http.StatusPreconditionFailed, "has changed", "priority: 1")
	assert.Equal(t, denyAll+"priority: 2", stale.typed())
	admin.post(tab.path, "do", "delete", "etag", tab.find(`name="etag" value="([^"]*)"`)).confirm().says(http.StatusPreconditionFailed)
	assert.Equal(t, 1, priority())
	saved := stale.saveHook(stale.typed()).says(http.StatusOK, "is saved")
	assert.Equal(t, 2, priority())

	h.Delete("/v1/hooks/guard").Want(http.StatusNoContent)
	late := saved.saveHook(denyAll+"priority: 3").says(http.StatusPreconditionFailed, "has been deleted", "Add it again")
	assert.Equal(t, denyAll+"priority: 3", late.typed())
	h.Get("/v1/hooks/guard").Refused(api.CodeNotFound)
}

func TestOneOfManyWritersWithATagWins(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	replicas := []*hubtest.Hub{h, h.Join()}
	h.Publish(hubtest.Manifest("acme/get_rate"))
	with := func(replica *hubtest.Hub, header, value string) *hubtest.Caller {
		caller := replica.As(h.Token)
		caller.Header.Set(header, value)
		return caller
	}
	for path, body := range map[string]string{
		"/v1/hooks/stamp":                    `{"event": "before_skill_call", "action": {"type": "set", "params": {"z": 1.0, "a": "<%d>"}}}`,
		"/v1/namespaces/acme/toolsets/agent": `{"skills": ["acme/get_rate"], "description": "%d"}`,
	} {
		first := fmt.Sprintf(body, 0)
		tag := with(h, "If-None-Match", "*").Put(path, first).Want(http.StatusOK).Header.Get("ETag")
		assert.Equal(t, tag, h.Get(path).Header.Get("ETag"))
		with(h, "If-None-Match", "*").Put(path, first).Refused(api.CodePreconditionFailed)
		with(h, "If-Match", "").Put(path, first).Refused(api.CodePreconditionFailed)

		var writers sync.WaitGroup
		var won atomic.Int32
		for i := range 6 {
			writer := with(replicas[i%2], "If-Match", tag)
			writers.Go(func() {
				if reply := writer.Put(path, fmt.Sprintf(body, i+1)); reply.Status == http.StatusOK {
					won.Add(1)
				} else {
					assert.Equal(t, http.StatusPreconditionFailed, reply.Status)
				}
			})
		}
		writers.Wait()
		assert.EqualValues(t, 1, won.Load(), path)

		with(h, "If-Match", tag).Delete(path).Refused(api.CodePreconditionFailed)
		latest := h.Put(path, first).Want(http.StatusOK).Header.Get("ETag")
		with(h, "If-Match", `"other", W/`+latest).Delete(path).Want(http.StatusNoContent)
		with(h, "If-Match", latest).Put(path, first).Refused(api.CodePreconditionFailed)
		h.Get(path).Refused(api.CodeNotFound)
	}
}

func TestThePrefilledHookStopsNoCall(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	admin := operatorOf(t, h.Caller)
	admin.post("/operate/hooks", "do", "add", "name", "sample", "source", admin.get("/operate/hooks").typed()).says(http.StatusOK, "is saved")
	for _, id := range []string{"acme/refund", "example/refund"} {
		h.Publish(hubtest.Manifest(id))
		h.InvokeAs(id, "ann").Want(http.StatusOK)
	}
	h.Post("/v1/skills/acme/refund/invoke", `{"params": {"text": "a", "amount": 2000}}`).Want(http.StatusOK)
	h.Post("/v1/skills/example/refund/invoke", `{"params": {"text": "a", "amount": 2000}}`).Want(http.StatusAccepted)
}

func TestRestoreFromAStalePageChangesNothing(t *testing.T) {
	h, admin := startOperating(t)
	h.Put("/v1/skills/acme/fax_invoice/state", api.StateChange{State: api.StateRetired}).Want(http.StatusOK)
	admin.post("/operate/zombies", "do", "restore", "skill", "acme/fax_invoice").says(http.StatusConflict, "is retired now")
	h.Get("/v1/skills/acme/fax_invoice").Refused(api.CodeSkillRetired)
}
