package registry_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestAPublicSkillIsWarnedOfAPrivateFallback(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Put("/v1/namespaces/secret", `{"visibility": "private"}`).Want(http.StatusOK)
	h.Publish(hubtest.Manifest("secret/merger"))
	h.Publish(hubtest.Manifest("open/spare"))
	warned := func(publisher *hubtest.Caller, id, code string) (pointers []string) {
		steps := []api.FallbackStep{{Skill: "open/spare"}, {Skill: "secret/merger@^1"}, {Skill: "secret/planned"}}
		for _, warning := range publisher.Publish(hubtest.Manifest(id).With("fallback", steps)).Warnings {
			if warning.Code == code {
				pointers = append(pointers, warning.Pointer)
			}
		}
		return pointers
	}
	private := []string{"/skill/fallback/1", "/skill/fallback/2"}
	assert.Equal(t, private, warned(h.Caller, "open/front", "private_tier"))
	assert.Equal(t, private, warned(h.Caller, "fresh/front", "private_tier"), "a new namespace is public")
	assert.Empty(t, warned(h.Caller, "secret.team/front", "private_tier"), "this new one is as private as its parent")
	assert.Empty(t, warned(h.With(api.ScopePublish, "open"), "open/other", "private_tier"), "that would show that the namespace exists")
}
