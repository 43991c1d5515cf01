package console_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/agentconfig"
	"skillshub/internal/testkit/hubtest"
)

const (
	agentPage = "/toolsets/acme/agent"
	agentPath = "/v1/namespaces/acme/toolsets/agent"
)

func startWithToolset(t *testing.T, skills ...string) *hubtest.Hub {
	t.Helper()
	t.Parallel()
	h := hubtest.Start(t)
	for _, name := range []string{"acme/get_rate", "acme/refund", "rival/spy"} {
		h.Publish(hubtest.Manifest(name))
	}
	if skills != nil {
		h.Put(agentPath, api.ToolsetSettings{Skills: skills}).Want(http.StatusOK)
	}
	return h
}

// saveToolset posts the edit form that is on the page.
func (p operated) saveToolset(pairs ...string) operated {
	p.by.t.Helper()
	revision := regexp.MustCompile(`name="revision" value="([^"]*)"`).FindStringSubmatch(p.markup)
	require.NotNil(p.by.t, revision, p.text())
	return p.by.post(p.path, append(pairs, "do", "save", "revision", html.UnescapeString(revision[1]))...)
}

func TestAToolsetIsCreatedEditedAndDeleted(t *testing.T) {
	h := startWithToolset(t)
	owner := operatorOf(t, h.With(api.ScopePublish, "acme"))
	const note = `"'></textarea><img src=x onerror=f()>`
	create := func(skills string) operated {
		return owner.post("/toolsets", "do", "create", "namespace", "acme", "name", "agent", "description", note, "skills", skills)
	}
	refused := create("acme/get_rate\r\n\r\nacme/missing").says(http.StatusUnprocessableEntity, "Line 3: ", "acme/get_rate acme/missing", note)
	created := create("acme/get_rate@>=1.0.0 <2.0.0\r\n").says(http.StatusOK, "acme/agent is saved.", "acme__get_rate 1.0.0", note)
	create("acme/refund").says(http.StatusConflict, "already a toolset")
	for _, page := range []operated{refused, created, owner.get("/toolsets").says(http.StatusOK, "acme/agent "+note)} {
		assert.NotContains(t, page.markup, "<img src=x", page.path)
	}

	set := hubtest.Decode[api.Toolset](h.Get(agentPath))
	require.Positive(t, set.Tokens)
	created.says(http.StatusOK, fmt.Sprintf("About %d tokens", set.Tokens), "This is an estimate")
	for _, config := range agentconfig.All(agentconfig.Server{Toolset: "acme/agent", URL: h.URL + "/mcp/acme/agent"}) {
		assert.Contains(t, html.UnescapeString(created.markup), config.Text)
	}

	h.Clock.Advance(time.Second)
	created.saveToolset("skills", "acme", "search", "on").says(http.StatusOK, "acme__refund", "The hub's four tools")
	stale := created.saveToolset("skills", "rival/spy").says(http.StatusConflict, "has changed since", "acme__refund", "rival/spy")
	assert.Equal(t, api.ToolsetSettings{Skills: api.List{"acme"}, Search: true}, hubtest.Decode[api.Toolset](h.Get(agentPath)).ToolsetSettings)
	saved := stale.saveToolset("skills", "rival/spy").says(http.StatusOK, "rival__spy")

	owner.post(agentPage, "do", "delete", "revision", "earlier").confirm().says(http.StatusConflict, "nothing was done")
	question := owner.post(agentPage, append(hiddenPairs(saved.markup), "do", "delete")...)
	h.Get(agentPath).Want(http.StatusOK)
	question.confirm().says(http.StatusOK, "acme/agent is deleted.", "There is no toolset")
	saved.saveToolset("skills", "acme").says(http.StatusNotFound)
	h.Get(agentPath).Refused(api.CodeNotFound)
}

func TestAToolsetsOwnerSeesWhatIsLeftOut(t *testing.T) {
	h := startWithToolset(t, "acme/get_rate", "acme/refund", "rival/spy")
	h.Put("/v1/skills/acme/refund/state", `{"state": "retired", "reason": "the bank left"}`).Want(http.StatusOK)
	h.Put("/v1/namespaces/rival", `{"visibility": "private"}`).Want(http.StatusOK)

	stranger := (&operator{t, h.URL, &http.Client{}, http.Header{}}).get(agentPage).says(http.StatusOK, "acme__get_rate")
	assert.NotRegexp(t, `Left out|acme__refund|rival|name="do"`, stranger.markup)

	page := operatorOf(t, h.With(api.ScopePublish, "acme")).get(agentPage)
	page.says(http.StatusOK, "acme/refund: it is retired: the bank left", "1 that you may not see")
	assert.NotContains(t, page.markup, "rival")
	question := page.saveToolset("skills", "acme/get_rate").says(http.StatusOK, "saving removes them")
	assert.Len(t, hubtest.Decode[api.Toolset](h.Get(agentPath)).Skills, 3)
	question.confirm().says(http.StatusOK, "acme/agent is saved.")
	assert.Len(t, hubtest.Decode[api.Toolset](h.Get(agentPath)).Skills, 1)
}

var (
	tokenSecret = regexp.MustCompile(`skh_[\w-]+`)
	localLink   = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
)

func TestAConfinedTokenSeesNothingOutsideItsSet(t *testing.T) {
	t.Parallel()
	h := startBusyHub(t, "agent", "acme", "rival")
	h.Publish(hubtest.Manifest("acme/old_rate"))
	h.Put("/v1/skills/acme/old_rate/state", `{"state": "deprecated", "reason": "old", "successor": "rival/get_rate"}`).Want(http.StatusOK)
	h.Put(agentPath, api.ToolsetSettings{Skills: api.List{"acme/get_rate", "acme/old_rate"}}).Want(http.StatusOK)
	h.Put("/v1/namespaces/acme/toolsets/refunds", api.ToolsetSettings{Skills: api.List{"acme/refund"}}).Want(http.StatusOK)

	admin := operatorOf(t, h.Caller)
	assert.Contains(t, admin.get("/operate/tokens?toolset=acme/agent").markup, `name="toolset" value="acme/agent"`)
	create := func(scope, toolset string) operated {
		return admin.post("/operate/tokens", "do", "create", "name", "desk", "scopes", scope, "namespaces", "*", "toolset", toolset)
	}
	create("invoke", "acme/none").says(http.StatusUnprocessableEntity, "there is no toolset acme/none")
	create("admin", "acme/agent").says(http.StatusUnprocessableEntity, `give only "invoke" or "read"`)
	made := create("invoke", "acme/agent").says(http.StatusOK, "invoke only in acme/agent")
	agent := operatorOf(t, h.As(tokenSecret.FindString(made.markup)))

	// Every page that links lead to. The API's reference is the same for everyone.
	queue, seen := []string{"/", "/?q=text", "/?q=invoice&state=zombie"}, map[string]bool{"/reference": true}
	for ; len(queue) > 0; queue = queue[1:] {
		if path := queue[0]; !seen[path] {
			seen[path] = true
			page := agent.get(path)
			assert.NotRegexp(t, "rival|refund|fax_invoice|list_pets|acme/setup", page.markup, path)
			for _, link := range localLink.FindAllStringSubmatch(page.markup, -1) {
				queue = append(queue, html.UnescapeString(link[1]))
			}
		}
	}
	for _, path := range []string{agentPage, "/skills/acme/get_rate/try", "/skills/acme/old_rate", "/operate/calls"} {
		assert.True(t, seen[path], path)
	}

	for _, suffix := range []string{"", "/versions", "/versions/1.0.0", "/compare?from=1.0.0&to=1.0.0", "/try"} {
		agent.get("/skills/acme/refund" + suffix).says(http.StatusNotFound)
	}
	agent.get("/skills/acme/setup/versions/1.0.0/files/SKILL.md").says(http.StatusNotFound)
	agent.get("/toolsets/acme/refunds").says(http.StatusNotFound)
	agent.get("/tasks/" + h.parked["acme"]).says(http.StatusNotFound)
	call := []string{"as", "json", "params", `{"text": "hello"}`}
	agent.post("/skills/acme/get_rate/try", call...).says(http.StatusOK, "from acme/get_rate@")
	agent.post("/skills/rival/get_rate/try", call...).says(http.StatusNotFound)
	agent.get(agentPage).says(http.StatusOK, "acme__get_rate")
	agent.post(agentPage, "do", "save", "skills", "*").says(http.StatusForbidden)
}
