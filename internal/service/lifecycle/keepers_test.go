package lifecycle_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

// schedule makes a schedule that no test lasts long enough to run, and returns its path.
func schedule(c *hubtest.Caller, id string, paused bool) string {
	path := "/v1/schedules/" + strings.TrimPrefix(id, "acme/")
	c.Put(path, map[string]any{"cron": "@yearly", "skill": id, "params": map[string]string{"text": "hello"}}).Want(http.StatusOK)
	if paused {
		c.Put(path+"/pause", nil).Want(http.StatusOK)
	}
	return path
}

func publishPinned(h *hubtest.Hub, id string, field string, value any) {
	h.Publish(hubtest.Manifest(id).With(field, value))
	h.Put("/v1/skills/"+id+"/state", `{"pinned": true}`).Want(http.StatusOK)
}

func TestWhatKeepsAZombie(t *testing.T) {
	byName, byCapability := []api.FallbackStep{{Skill: rate}}, []api.FallbackStep{{Capability: "review"}}
	fallback := func(id string, steps []api.FallbackStep) func(*hubtest.Hub) {
		return func(h *hubtest.Hub) { publishPinned(h, id, "fallback", steps) }
	}
	scheduled := func(paused bool, scope api.Scope, namespaces ...string) func(*hubtest.Hub) {
		return func(h *hubtest.Hub) { schedule(h.With(scope, namespaces...), rate, paused) }
	}
	for name, test := range map[string]struct {
		arrange func(*hubtest.Hub)
		// want is "kind name", or empty if the zombie is retired.
		want string
	}{
		"a dependent":                 {func(h *hubtest.Hub) { publishPinned(h, "acme/user", "dependencies", []string{rate}) }, "dependent acme/user"},
		"a fallback step":             {fallback("acme/user", byName), "fallback acme/user"},
		"a friend's fallback step":    {fallback("friend/user", byName), "fallback friend/user"},
		"a stranger's fallback step":  {fallback("stranger/user", byName), ""},
		"a step by capability":        {fallback("acme/user", byCapability), "fallback acme/user"},
		"a step that cannot reach it": {fallback("friend/user", byCapability), ""},
		"a step that a new version dropped": {func(h *hubtest.Hub) {
			fallback("acme/user", byName)(h)
			h.PublishVersions("acme/user", "1.1.0")
		}, ""},
		"a step to the skill that it replaced": {func(h *hubtest.Hub) {
			h.PublishVersions("acme/old", "1.0.0")
			fallback("acme/user", []api.FallbackStep{{Skill: "acme/old"}})(h)
			h.Put("/v1/skills/acme/old/state", api.StateChange{State: api.StateRetired, Successor: rate}).Want(http.StatusOK)
		}, "fallback acme/user"},
		"a binding":                    {func(h *hubtest.Hub) { h.Put("/v1/capabilities/quote", api.Binding{Skill: rate}) }, "binding quote"},
		"its own schedule":             {scheduled(false, api.ScopeInvoke, "acme"), "schedule get_rate"},
		"a friend's schedule":          {scheduled(false, api.ScopeInvoke, "friend.*"), "schedule get_rate"},
		"an admin's schedule":          {scheduled(false, api.ScopeAdmin, "*"), "schedule get_rate"},
		"an admin's paused schedule":   {scheduled(true, api.ScopeAdmin, "*"), ""},
		"a stranger's schedule":        {scheduled(false, api.ScopeInvoke), ""},
		"a stranger's paused schedule": {scheduled(true, api.ScopeInvoke, "stranger"), ""},
		"another namespace's admin":    {scheduled(false, api.ScopeAdmin, "stranger"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			h.Publish(calltest.Reviewer(hubtest.Manifest(rate)))
			h.Put("/v1/namespaces/acme", `{"trusts": ["friend"]}`).Want(http.StatusOK)
			test.arrange(h)
			requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
			if test.want == "" {
				assert.Empty(t, h.Skill(rate).KeptBy)
				requireDueAfter(t, h, 30*hubtest.Day, rateRetired)
				return
			}
			h.Clock.Advance(100 * hubtest.Day)
			require.Empty(t, h.Sweep(nil))
			kind, keeper, _ := strings.Cut(test.want, " ")
			assert.Equal(t, []api.Keeper{{Kind: kind, Name: keeper}}, h.Skill(rate).KeptBy)
			assert.Nil(t, h.Skill(rate).RetireAt)
		})
	}
}

func TestAKeptZombieKeepsWhatItNeedsButARingKeepsNothing(t *testing.T) {
	h := start(t)
	h.PublishVersions("acme/leaf", "1.0.0")
	h.Publish(hubtest.Manifest("acme/branch").Needs("acme/leaf"))
	h.Publish(hubtest.Manifest("acme/backup").Needs("acme/branch"))
	publishPinned(h, "acme/user", "fallback", []api.FallbackStep{{Skill: "acme/backup"}})
	h.Publish(calltest.FallingTo(hubtest.Manifest("acme/one"), "acme/other"))
	h.Publish(calltest.FallingTo(hubtest.Manifest("acme/other"), "acme/one"))
	h.Clock.Advance(61 * hubtest.Day)
	require.Len(t, h.Sweep(nil), 5)

	h.Clock.Advance(100 * hubtest.Day)
	require.Len(t, h.Sweep(nil), 2)
	h.Get("/v1/skills/acme/one").Refused(api.CodeSkillRetired)
	h.Get("/v1/skills/acme/other").Refused(api.CodeSkillRetired)
	assert.Equal(t, []api.Keeper{{Kind: api.KeeperDependent, Name: "acme/branch"}}, h.Skill("acme/leaf").KeptBy)
}

func TestRetireAtFollowsASchedule(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)
	h.PublishVersions("acme/other", "1.0.0")
	path := schedule(h.Caller, rate, false)
	assert.Nil(t, h.Skill(rate).RetireAt)
	h.Put(path+"/pause", nil).Want(http.StatusOK)
	assert.NotNil(t, h.Skill(rate).RetireAt)
	h.Delete(path + "/pause").Want(http.StatusOK)
	assert.Nil(t, h.Skill(rate).RetireAt)
	h.Put(path, `{"cron": "@yearly", "skill": "acme/other", "params": {"text": "hello"}}`).Want(http.StatusOK)
	assert.NotNil(t, h.Skill(rate).RetireAt)
	h.Delete(schedule(h.Caller, rate, false)).Want(http.StatusNoContent)
	assert.NotNil(t, h.Skill(rate).RetireAt)
}

func TestKeepersAreNamedOnlyToThoseWhoMaySeeThem(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Put("/v1/namespaces/acme", `{"trusts": ["secret"]}`).Want(http.StatusOK)
	h.Put("/v1/namespaces/secret", `{"visibility": "private"}`).Want(http.StatusOK)
	publishPinned(h, "secret/one", "dependencies", []string{rate})
	publishPinned(h, "secret/two", "dependencies", []string{rate})
	schedule(h.Caller, rate, false)
	requireDueAfter(t, h, 60*hubtest.Day, rateMarked)

	assert.Equal(t, []api.Keeper{{Kind: "dependent"}, {Kind: "schedule"}}, h.Anonymous().Skill(rate).KeptBy)
	assert.Contains(t, string(h.Anonymous().Get("/skills/"+rate).Body), "is kept by a dependent, a schedule")
	assert.Len(t, h.Skill(rate).KeptBy, 3)
}
