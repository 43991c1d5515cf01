package mcp_test

import (
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestDiscoverOffersEveryFieldOfTheRESTRoute(t *testing.T) {
	t.Parallel()
	listed, err := connect(t, hubtest.Start(t).Anonymous()).ListTools(t.Context(), nil)
	require.NoError(t, err)
	var fields []string
	for field := range reflect.TypeFor[api.DiscoverRequest]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields = append(fields, name)
	}

	require.Equal(t, "discover_skills", listed.Tools[0].Name)
	properties := listed.Tools[0].InputSchema.(map[string]any)["properties"].(map[string]any)
	assert.ElementsMatch(t, fields, slices.Collect(maps.Keys(properties)))
	assert.Equal(t, fmt.Sprint(api.Kinds()), fmt.Sprint(properties["kind"].(map[string]any)["enum"]))
}

func TestDiscoverAnswersAsTheRESTRouteDoes(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("finance/get_rate").With("tags", []string{"money"}))
	h.Publish(hubtest.Manifest("films/rate_film"))
	a := connect(t, h.Caller)

	for arguments, hits := range map[string]int{
		`{}`:                        2,
		`{"q": "rate", "limit": 1}`: 1,
		`{"namespace": "films"}`:    1,
		`{"signed": true}`:          0,
		`{"q": "rate", "tag": "money", "include": ["manifest", "usage", "params"], "explain": true, "format": "mcp"}`: 1,
	} {
		found := a.ok("discover_skills", arguments)
		assert.JSONEq(t, string(h.Post("/v1/skills/discover", arguments).Want(http.StatusOK).Body), found)
		assert.Len(t, decode[api.Discovery](t, found).Results, hits, arguments)
	}
	assert.Equal(t, a.ok("discover_skills", `{"q": "rate", "tag": ["money"]}`), a.ok("discover_skills", `{"query": "rate", "tags": ["money"]}`))

	assert.Contains(t, a.refused("discover_skills", `{"limt": 3}`, api.CodeInvalidRequest).Message, `"limit"`)
	assert.Contains(t, a.refused("discover_skills", `{"limit": 1000}`, api.CodeMalformed).Message, "100")
	a.refused("discover_skills", `{"q": "a", "query": "b"}`, api.CodeInvalidRequest)
}

func TestASkillMayBeNamedInAnyClearWay(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("finance/get_rate@1.0.0").With("description", "The first."))
	h.Publish(hubtest.Manifest("finance/get_rate@1.1.0").With("description", "The second."))
	a := connect(t, h.Anonymous())

	current := string(h.Anonymous().Get("/v1/skills/finance/get_rate").Body)
	for _, arguments := range []string{
		`{"skill": "finance/get_rate"}`,
		`{"skill": " Finance/get-rate@^1 "}`,
		`{"namespace": "finance", "name": "get_rate", "version": "latest"}`,
		`{"namespace": "finance", "skill": "get_rate", "name": null}`,
		`{"name": "finance/get_rate", "version": ""}`,
		`{"skill": "finance/get_rate", "namespace": "finance", "name": "get_rate"}`,
	} {
		assert.JSONEq(t, current, a.ok("get_skill", arguments), arguments)
	}

	first := decode[api.Skill](t, a.ok("get_skill", `{"skill": "finance/get_rate", "version": "~1.0"}`))
	assert.Equal(t, "1.0.0", first.Version)
	assert.Equal(t, "The first.", first.Description)
	assert.Contains(t, string(first.Manifest), "The first.")

	for arguments, pointer := range map[string]string{
		`{}`:                    "/skill",
		`{"skill": "get_rate"}`: "/skill",
		`{"skill": "finance/get_rate", "name": "other"}`:      "/name",
		`{"skill": "finance/get_rate", "namespace": "other"}`: "/namespace",
		`{"skill": "finance/get_rate@1", "version": "2"}`:     "/version",
		`{"skill": "finance/get_rate", "version": "newest"}`:  "/version",
	} {
		assert.Equal(t, pointer, a.refused("get_skill", arguments, api.CodeInvalidRequest).Errors[0].Pointer, arguments)
	}
	a.refused("get_skill", `{"skill": "finance/get_rate@^2"}`, api.CodeNoMatchingVersion)
}
