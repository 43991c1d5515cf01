package toolset_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const setPath = "/v1/namespaces/support/toolsets/agent"

func save(h *hubtest.Hub, skills ...string) api.Toolset {
	return hubtest.Decode[api.Toolset](h.Put(setPath, api.ToolsetSettings{Skills: skills}).Want(http.StatusOK))
}

// confined returns a caller whose token is confined to the set at setPath.
func confined(h *hubtest.Hub, namespaces ...string) *hubtest.Caller {
	request := api.TokenRequest{Name: "agent", Scopes: []api.Scope{api.ScopeInvoke}, Namespaces: namespaces, Toolset: "Support/Agent"}
	return h.As(hubtest.Decode[api.Token](h.Post("/v1/tokens", request).Want(http.StatusCreated)).Token)
}

func toolNames(c *hubtest.Caller) (names []string) {
	for _, tool := range hubtest.Decode[api.ToolList](c.Get(setPath + "/tools").Want(http.StatusOK)).Tools {
		names = append(names, jsonyaml.ValueOf(tool).Get("name").Str())
	}
	return names
}

func TestItemsAreSavedInTheHubsSpelling(t *testing.T) {
	h := calltest.Start(t)
	h.PublishVersions("shop.orders/get_order", "1.0.0")
	h.PublishVersions("billing/refund", "1.0.0")
	saved := save(h, " Shop.Orders/Get-Order@^1 ", "shop-orders__get_order@^1", "billing/*", "shop.*", "billing/refund@latest")
	assert.Equal(t, api.List{"shop.orders/get_order@^1", "billing", "shop.*", "billing/refund"}, saved.Skills)
	assert.Equal(t, h.URL+"/mcp/support/agent", saved.URL)
	assert.Equal(t, []string{"billing__refund", "shop-orders__get_order"}, toolNames(h.Join().Caller))
	assert.InDelta(t, 100, saved.Tokens, 40)
	assert.Equal(t, []string{"toolset_save"}, h.AuditActions("action=toolset_save"))
}

func TestABadSetIsRefusedAndTheOldOneKept(t *testing.T) {
	h := calltest.Start(t)
	h.PublishVersions("shop/get_order", "1.0.0")
	h.PublishVersions("shop/gone", "1.0.0")
	h.Delete("/v1/skills/shop/gone").Want(http.StatusOK)
	h.Put("/v1/namespaces/vault", `{"visibility": "private"}`).Want(http.StatusOK)
	h.PublishVersions("vault/open", "1.0.0")
	save(h, "shop/get_order")

	owner := h.With(api.ScopePublish, "support")
	for _, item := range []string{
		"shop/typo", "get_order", "shpo.*", "shop/get_order@^2", "shop/get_order@soon", "shop/gone", "vault/open", "vault", "vault__open", "",
	} {
		owner.Put(setPath, api.ToolsetSettings{Skills: []string{"shop", item}}).Refused(api.CodeInvalidRequest, "/skills/1")
	}
	owner.Put(setPath, `{"skills": ["shop/get_order@^1", "shop/get_order"]}`).Refused(api.CodeInvalidRequest, "/skills/1")
	owner.Put(setPath, `{"skills": []}`).Refused(api.CodeInvalidRequest, "/skills")
	owner.Put(setPath, api.ToolsetSettings{Skills: make([]string, 1001)}).Refused(api.CodeInvalidRequest, "/skills")
	assert.Equal(t, []string{"shop__get_order"}, toolNames(owner))
}

func TestADeadMemberIsLeftOutAndShownToTheOwner(t *testing.T) {
	h := calltest.Start(t)
	for _, name := range []string{"alive", "retired", "yanked", "newer"} {
		h.PublishVersions("shop/"+name, "1.0.0")
	}
	save(h, "shop/alive", "shop/retired", "shop/yanked@^1")
	h.Put("/v1/skills/shop/retired/state", `{"state": "retired", "reason": "too slow", "successor": "shop/newer"}`).Want(http.StatusOK)
	h.Put("/v1/skills/shop/yanked/versions/1.0.0/yank", nil).Want(http.StatusOK)

	assert.Equal(t, []string{"shop__alive"}, toolNames(h.Caller))
	members := hubtest.Decode[api.Toolset](h.Get(setPath)).Members
	require.Len(t, members, 3)
	assert.Empty(t, members[0].Problem)
	assert.Equal(t, "it is retired: too slow (its successor is shop/newer)", members[1].Problem)
	assert.Contains(t, members[2].Problem, "no version")
	for _, reader := range []*hubtest.Caller{h.Anonymous(), confined(h), h.With(api.ScopePublish, "shop")} {
		assert.Equal(t, members[:1], hubtest.Decode[api.Toolset](reader.Get(setPath)).Members)
	}
}

func TestASetKeepsADeadMemberThroughASave(t *testing.T) {
	h := calltest.Start(t)
	h.Put("/v1/namespaces/vault", `{"visibility": "private"}`).Want(http.StatusOK)
	for _, id := range []string{"shop/alive", "shop/retired", "shop/yanked", "vault/open"} {
		h.PublishVersions(id, "1.0.0")
	}
	save(h, "shop/retired", "shop/yanked@^1", "vault/open")
	h.Delete("/v1/skills/shop/retired").Want(http.StatusOK)
	h.Put("/v1/skills/shop/yanked/versions/1.0.0/yank", nil).Want(http.StatusOK)

	// A changed range is a new item, and a saved name that the caller may not see is as unknown as any other.
	owner := h.With(api.ScopePublish, "support")
	for _, item := range []string{"shop/yanked@^2", "vault/open"} {
		owner.Put(setPath, api.ToolsetSettings{Skills: []string{item}}).Refused(api.CodeInvalidRequest, "/skills/0")
	}
	saved := save(h, "shop/alive", "Shop/Retired", "shop__yanked@^1")
	assert.Equal(t, api.List{"shop/alive", "shop/retired", "shop/yanked@^1"}, saved.Skills)
	h.Delete("/v1/skills/shop/yanked/versions/1.0.0/yank").Want(http.StatusOK)
	assert.Equal(t, []string{"shop__alive", "shop__yanked"}, toolNames(owner))
}

func TestASetShowsNothingThatItsReaderCouldNotSee(t *testing.T) {
	h := calltest.Start(t)
	h.Put("/v1/namespaces/vault", `{"visibility": "private"}`).Want(http.StatusOK)
	h.PublishVersions("vault/open", "1.0.0")
	h.PublishVersions("shop/get_order", "1.0.0")
	save(h, "vault/open", "vault", "shop")

	for _, reader := range []*hubtest.Caller{h.Anonymous(), confined(h)} {
		assert.Equal(t, []string{"shop__get_order"}, toolNames(reader))
		assert.NotContains(t, string(reader.Get(setPath).Body)+string(reader.Get("/v1/toolsets").Body), "vault")
		assert.Equal(t, 2, hubtest.Decode[api.Toolset](reader.Get(setPath)).Hidden)
	}
	calltest.Refused(t, calltest.Post(confined(h), "vault/open", calltest.Hello), api.CodeNotFound)
	calltest.Served(t, calltest.Post(confined(h, "vault"), "vault/open", calltest.Hello))
}

func TestEachFormatsToolNamesCanBeCalled(t *testing.T) {
	h := calltest.Start(t)
	ids := []string{"3d/render", "a__b/c", "shop.orders/" + strings.Repeat("long_", 12) + "name"}
	for _, id := range ids {
		h.PublishVersions(id, "1.0.0")
	}
	save(h, ids...)
	for format, schemaAt := range map[string][]string{
		"openai": {"function", "parameters"}, "openai-responses": {"parameters"}, "anthropic": {"input_schema"},
		"gemini": {"parametersJsonSchema"}, "mcp": {"inputSchema"},
	} {
		tools := hubtest.Decode[api.ToolList](h.Get(setPath + "/tools?format=" + format).Want(http.StatusOK)).Tools
		require.Len(t, tools, len(ids))
		assert.Len(t, hubtest.Decode[api.Discovery](h.Get("/v1/skills/discover?toolset=support/agent&format="+format)).Tools, len(ids))
		for i, encoded := range tools {
			tool := jsonyaml.ValueOf(encoded)
			assert.Equal(t, "object", tool.Get(schemaAt...).Get("type").Str(), format)
			name := tool.Get("name").Str() + tool.Get("function", "name").Str()
			assert.Equal(t, ids[i], calltest.Served(t, h.Post("/v1/tools/"+name+"/invoke", calltest.Hello)).ServedBy.Skill)
			assert.Contains(t, string(calltest.UseTool(h, "invoke_skill", `{"skill": "`+name+`@^1", "params": {"text": "hi"}}`)), ids[i])
			if format == "gemini" {
				assert.Regexp(t, `^[a-z_]`, name)
			}
		}
	}
	h.Get(setPath+"/tools?format=cohere").Refused(api.CodeMalformed, "/format")
}

func TestPagesCoverPatternsAndNamedSkillsOnce(t *testing.T) {
	h := calltest.Start(t)
	var want []string
	for _, namespace := range []string{"a.b", "a", "ab", "z"} {
		for i := range 2 {
			h.PublishVersions(fmt.Sprintf("%s/s%d", namespace, i), "1.0.0")
			if namespace != "ab" {
				want = append(want, fmt.Sprintf("%s__s%d", strings.ReplaceAll(namespace, ".", "-"), i))
			}
		}
	}
	save(h, "z/s1", "a/s0", "a.*", "z/s0", "a.b")
	var got []string
	for cursor := new(""); cursor != nil; {
		list := hubtest.Decode[api.ToolList](h.Get(setPath + "/tools?limit=2&cursor=" + *cursor).Want(http.StatusOK))
		for _, tool := range list.Tools {
			got = append(got, jsonyaml.ValueOf(tool).Get("name").Str())
		}
		cursor = list.NextCursor
	}
	assert.Equal(t, want, got)
}
