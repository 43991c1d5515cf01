package plugin_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestHooksReachNoFurtherThanAnAdminLetsThem(t *testing.T) {
	w := start(t)
	const active = "/v1/plugins/acme/kit/active"
	skills := []string{"acme/get_rate", "acme.labs/get_rate", "other/get_rate", "third/get_rate"}
	for _, id := range skills {
		w.Publish(hubtest.Manifest(id))
	}
	denied := func() (ids []string) {
		for _, id := range skills {
			if w.call(id+"/invoke").Status == http.StatusForbidden {
				ids = append(ids, id)
			}
		}
		return ids
	}
	const deny = "event: before_skill_call\naction: {type: deny}\n"
	staged := w.stage(w.plugin("kit", "1.0.0").with("hooks/stop.yaml", deny+"namespaces: ['*']"))
	assert.Equal(t, []string{"hooks/stop.yaml out_of_reach"}, placed(staged.Warnings))
	w.stage(w.plugin("kit", "1.1.0").with("hooks/stop.yaml", deny+"namespaces: [other, third]"))

	w.activate("kit", "1.0.0").Want(http.StatusOK)
	assert.Equal(t, []string{"acme/get_rate"}, denied(), "even under the hub's admin")

	limited, wider := w.With(api.ScopeAdmin, "acme"), api.Activation{Version: "1.0.0", Namespaces: api.List{"other"}}
	limited.Put(active, wider).Refused(api.CodeForbidden)
	w.Put(active, wider).Want(http.StatusOK)
	assert.Equal(t, []string{"acme/get_rate", "other/get_rate"}, denied())

	limited.Put(active, api.Activation{Version: "1.1.0"}).Refused(api.CodeForbidden)
	limited.Delete(active).Refused(api.CodeForbidden)
	assert.Equal(t, []string{"acme"}, hubtest.Decode[api.Plugin](limited.Get("/v1/plugins/acme/kit")).Reach)

	w.activate("kit", "1.1.0").Want(http.StatusOK)
	assert.Equal(t, []string{"other/get_rate"}, denied(), "the reach stays, and the hook narrows it")
	w.Put(active, api.Activation{Version: "1.1.0", Namespaces: api.List{"acme"}}).Want(http.StatusOK)
	assert.Empty(t, denied())
}
