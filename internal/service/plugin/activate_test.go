package plugin_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestUpgradeAndRollBack(t *testing.T) {
	w := start(t)
	w.install(w.plugin("kit", "1.0.0", "get_rate", "get_old").with("hooks/hide.yaml", redacting("one")).with("jobs.yaml", job("daily", "get_old")))
	w.install(w.plugin("kit", "2.0.0", "get_rate", "get_new").with("hooks/mask.yaml", redacting("two")).with("jobs.yaml", job("nightly", "get_new")))

	assert.Equal(t, []string{"acme:kit:mask", "acme:kit:nightly"}, w.parts())
	assert.Equal(t, "2.0.0", w.served("acme/get_rate/invoke").ServedBy.Version, "a new major does not wait")
	assert.JSONEq(t, `{"text": "the two word"}`, string(w.served("acme/get_new/invoke").Result))
	w.Get("/v1/skills/acme/get_old").Refused(api.CodeSkillRetired)

	plugin := hubtest.Decode[api.Plugin](w.activate("kit", "1.0.0").Want(http.StatusOK))
	assert.Equal(t, []string{"1.0.0", "2.0.0", "2.0.0"}, []string{plugin.Active, plugin.Previous, plugin.Versions[0].Version})
	assert.Equal(t, []string{"acme:kit:hide", "acme:kit:daily"}, w.parts())
	assert.JSONEq(t, `{"text": "the one word"}`, string(w.served("acme/get_old/invoke").Result))
	assert.Equal(t, "1.0.0", w.served("acme/get_rate/invoke?version=%3E%3D1").ServedBy.Version)
	assert.Equal(t, "2.0.0", w.served("acme/get_rate/invoke?version=2.0.0").ServedBy.Version, "an exact pin")
	assert.Equal(t, "inactive", hubtest.Decode[api.Version](w.Get("/v1/skills/acme/get_rate/versions/2.0.0")).Hold)
	w.Get("/v1/skills/acme/get_new").Refused(api.CodeSkillRetired)
	assert.Len(t, hubtest.Items[api.AuditEntry](w.Caller, "/v1/audit?action=plugin_activate"), 3)

	w.Delete("/v1/plugins/acme/kit/active").Want(http.StatusOK)
	assert.Empty(t, w.parts())
	w.Get("/v1/skills/acme/get_rate").Refused(api.CodeSkillRetired)
	w.activate("kit", "2.0.0").Want(http.StatusOK)
	assert.Equal(t, "2.0.0", w.Skill("acme/get_rate").Version)
	w.activate("kit", "3.0.0").Refused(api.CodeNotFound)
	w.activate("kit", "latest").Refused(api.CodeInvalidRequest, "/version")
}

func TestAVersionThatFailsACheckChangesNothing(t *testing.T) {
	w := start(t)
	w.install(w.plugin("kit", "1.0.0", "get_rate").with("hooks/hide.yaml", redacting("one")))
	flaky := hubtest.NewEndpoint(t)
	w.stage(w.plugin("kit", "1.1.0", "get_rate").with("hooks/mask.yaml", redacting("two")).
		with("skills/get_weather.json", string(w.draft("get_weather").With("endpoint", flaky.URL).JSON())))

	refused := func(code string) {
		assert.Equal(t, []string{"skills/get_weather.json " + code}, placed(w.activate("kit", "1.1.0").Refused(api.CodeInvalidPlugin).Errors))
		assert.Equal(t, []string{"acme:kit:hide"}, w.parts())
		assert.Equal(t, "1.0.0", hubtest.Decode[api.Plugin](w.Get("/v1/plugins/acme/kit")).Active)
		w.Get("/v1/skills/acme/get_rate/versions/1.1.0").Refused(api.CodeNotFound)
	}
	flaky.Play(hubtest.Answer(http.StatusNotFound, "gone"))
	refused("not_found")
	// The name is taken during the smoke invoke, so only the transaction can notice.
	flaky.Play(func(reply http.ResponseWriter, call hubtest.Call) {
		w.Submit(hubtest.Manifest("acme/get_weather"))
		hubtest.Echo(reply, call)
	})
	refused("not_its_own")
}

func TestACallUnderWayFinishesOnItsVersion(t *testing.T) {
	w := start(t)
	w.install(w.plugin("kit", "1.0.0", "get_old").with("hooks/hide.yaml", redacting("one")))
	w.stage(w.plugin("kit", "1.1.0", "get_new").with("hooks/hide.yaml", redacting("two")))
	w.Endpoint.Play(func(reply http.ResponseWriter, call hubtest.Call) {
		if call.Context["mode"] == nil {
			assert.Equal(t, http.StatusOK, w.activate("kit", "1.1.0").Status)
		}
		hubtest.Echo(reply, call)
	})
	assert.JSONEq(t, `{"text": "the one word"}`, string(w.served("acme/get_old/invoke").Result))
	w.call("acme/get_old/invoke").Want(http.StatusGone)
}

func TestConcurrentActivationsNeverMixVersions(t *testing.T) {
	w := start(t)
	replicas, versions := []world{w, {w.Join()}}, []string{"1.0.0", "1.1.0", "1.2.0"}
	for _, version := range versions {
		w.stage(w.plugin("kit", version, "get_rate", "get_other").with("hooks/hide.yaml", redacting(version)))
	}
	w.activate("kit", "1.0.0").Want(http.StatusOK)
	require.NoError(t, replicas[1].Replica.API.Catalog.Sync(t.Context()))

	var switching, calling sync.WaitGroup
	done := make(chan struct{})
	for _, replica := range replicas {
		calling.Go(func() {
			for {
				reply := hubtest.Decode[api.GatewayReply](replica.call("acme/get_rate/invoke"))
				if !assert.Equal(t, api.StatusOK, reply.Status, reply.Message) || !assert.Contains(t, string(reply.Result), reply.ServedBy.Version) {
					return
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
		for _, version := range versions {
			switching.Go(func() {
				for range 3 {
					assert.Equal(t, http.StatusOK, replica.activate("kit", version).Status)
				}
			})
		}
	}
	switching.Wait()
	close(done)
	calling.Wait()

	require.NoError(t, w.Replica.API.Catalog.Sync(t.Context()))
	active := hubtest.Decode[api.Plugin](w.Get("/v1/plugins/acme/kit")).Active
	assert.Equal(t, []string{active, active}, []string{w.Skill("acme/get_rate").Version, w.Skill("acme/get_other").Version})
	entries := hubtest.Items[api.AuditEntry](w.Caller, "/v1/audit?action=plugin_activate")
	require.Len(t, entries, 19)
	for i, entry := range entries[1:] {
		assert.Equal(t, entry.Version, entries[i].Detail["from"], "each starts from the one before")
	}
}

func TestAPluginsSkillsAreItsAlone(t *testing.T) {
	w := start(t)
	kit := w.plugin("kit", "1.0.0", "get_rate", "get_other")
	w.install(kit)
	w.Submit(hubtest.Manifest("acme/get_rate@1.1.0")).Refused(api.CodeConflict)
	w.Put("/v1/skills/acme/get_rate/rollout", api.RolloutChange{Version: "1.0.0", Percent: 100}).Refused(api.CodeConflict)
	w.Delete("/v1/skills/acme/get_rate?purge=true").Refused(api.CodeConflict)
	send(w.Caller, "acme", w.plugin("rival", "1.1.0", "get_rate")).Refused(api.CodeInvalidPlugin, "/skill/name")
	w.Delete("/v1/plugins/acme/kit/active").Want(http.StatusOK)
	w.Put("/v1/skills/acme/get_rate/state", `{"state": "active"}`).Refused(api.CodeConflict)

	w.Delete("/v1/plugins/acme/kit").Want(http.StatusNoContent)
	w.Get("/v1/plugins/acme/kit").Refused(api.CodeNotFound)
	w.install(kit)
	w.served("acme/get_rate/invoke")

	w.Delete("/v1/plugins/acme/kit").Want(http.StatusNoContent)
	w.Put("/v1/skills/acme/get_rate/state", `{"state": "active"}`).Want(http.StatusOK)
	assert.True(t, w.Publish(hubtest.Manifest("acme/get_rate@1.1.0")).Current)
	send(w.Caller, "acme", kit).Refused(api.CodeInvalidPlugin, "/skill/name")
}

func TestSkillsMayDependOnEachOther(t *testing.T) {
	w := start(t)
	needing := func(version string, skills ...string) files {
		return w.plugin("kit", version, skills...).with("skills/a.json", string(w.draft("add_up").Needs("acme/get_rate@"+version).JSON()))
	}
	w.install(needing("1.0.0", "get_rate"))
	w.install(needing("1.1.0", "get_rate"))
	w.activate("kit", "1.0.0").Want(http.StatusOK)

	dropping := w.plugin("kit", "1.2.0").with("skills/a.json", string(w.draft("add_up").Needs("acme/get_rate").JSON())).with("jobs.yaml", job("daily", "get_rate"))
	assert.ElementsMatch(t, []string{"skills/a.json retired", "jobs.yaml not_found"}, placed(send(w.Caller, "acme", dropping).Refused(api.CodeInvalidPlugin).Errors))
	breaking := w.plugin("kit", "1.3.0").with("skills/a.json", string(w.draft("get_rate").With("input_schema", hubtest.Object("text", "more")).JSON()))
	assert.Contains(t, send(w.Caller, "acme", breaking).Refused(api.CodeInvalidPlugin).Errors[0].Message, "against 1.1.0")
}

func TestRequirementsHoldBothWays(t *testing.T) {
	w := start(t)
	w.install(w.plugin("base", "1.2.0", "get_rate"))
	w.stage(w.plugin("base", "2.0.0", "get_rate"))
	w.install(w.plugin("top", "1.0.0", "add_up").with("plugin.yaml", "requires: {base: ^1.1, hub: ^1}"))

	assert.Contains(t, w.activate("base", "2.0.0").Refused(api.CodeConflict).Detail, "acme/top@1.0.0 requires")
	w.Delete("/v1/plugins/acme/base/active").Refused(api.CodeConflict)
	w.Delete("/v1/plugins/acme/base").Refused(api.CodeConflict)

	w.Delete("/v1/plugins/acme/top/active").Want(http.StatusOK)
	w.activate("base", "2.0.0").Want(http.StatusOK)
	w.activate("top", "1.0.0").Refused(api.CodeInvalidPlugin, "/requires")
}

func TestJobsRunWithTheActivatingAdminsToken(t *testing.T) {
	w := start(t)
	admin := w.With(api.ScopeAdmin, "acme")
	w.stage(w.plugin("kit", "1.0.0", "get_rate").with("jobs.yaml", job("daily", "get_rate.refresh")))
	admin.Put("/v1/plugins/acme/kit/active", api.Activation{Version: "1.0.0"}).Want(http.StatusOK)
	assert.Equal(t, admin.TokenID, hubtest.Items[api.Schedule](w.Caller, "/v1/schedules")[0].Creator)

	smokes := len(w.Endpoint.Calls())
	w.Clock.Advance(untilEight)
	hubtest.Eventually(t, "the job's call", func() bool { return len(w.Endpoint.Calls()) > smokes })
	assert.Subset(t, w.Endpoint.Calls()[smokes].Context, map[string]any{"action": "refresh", "source": "cron", "job": "acme:kit:daily"})
}

func TestAJobLosesASkillThatTurnsPrivate(t *testing.T) {
	w := start(t)
	w.Publish(hubtest.Manifest("other/get_rate"))
	w.install(w.plugin("kit", "1.0.0", "get_fee").with("jobs.yaml", job("daily", "other/get_rate")))
	w.Put("/v1/namespaces/other", `{"visibility": "private"}`).Want(http.StatusOK)

	const runs = "/v1/schedules/acme:kit:daily/runs"
	w.Post(runs, nil).Want(http.StatusAccepted)
	hubtest.Eventually(t, "the run ends", func() bool { return hubtest.Items[api.Run](w.Caller, runs)[0].FinishedAt != nil })
	assert.EqualValues(t, api.CodeNotFound, hubtest.Items[api.Run](w.Caller, runs)[0].Code)
}

func TestTheSweeperSparesAnActivePluginsSkills(t *testing.T) {
	w := start(t)
	w.install(w.plugin("kit", "1.0.0", "get_rate"))
	w.Publish(hubtest.Manifest("acme/get_idle"))
	for range 2 {
		w.Clock.Advance(100 * hubtest.Day)
		w.Post("/v1/admin/sweep", "{}").Want(http.StatusOK)
	}
	w.Get("/v1/skills/acme/get_idle").Refused(api.CodeSkillRetired)
	assert.Equal(t, api.StateZombie, w.Skill("acme/get_rate").State)
	w.activate("kit", "1.0.0").Want(http.StatusOK)
	assert.Equal(t, api.StateActive, w.Skill("acme/get_rate").State)
}
