package mcp_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// agent is the SDK's client, holding one caller's token.
type agent struct {
	*mcp.ClientSession
	t *testing.T
}

type withHeader http.Header

func (h withHeader) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	maps.Copy(r.Header, h)
	return http.DefaultTransport.RoundTrip(r)
}

func dial(t *testing.T, caller *hubtest.Caller) (*mcp.ClientSession, error) {
	t.Helper()
	return dialAt(t, caller, caller.URL+"/mcp")
}

func dialAt(t *testing.T, caller *hubtest.Caller, url string) (*mcp.ClientSession, error) {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	require.NoError(t, mcp.AddSendingCustomMethod[*skillsParams, *skillsResult](client, "skills/list"))
	require.NoError(t, mcp.AddSendingCustomMethod[*skillsParams, *skillsResult](client, "skills/get"))
	return client.Connect(t.Context(), &mcp.StreamableClientTransport{
		Endpoint: url, HTTPClient: &http.Client{Transport: withHeader(caller.Header)},
	}, nil)
}

func connect(t *testing.T, caller *hubtest.Caller) agent {
	t.Helper()
	session, err := dial(t, caller)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return agent{session, t}
}

// use calls a tool, and returns its text, which must be its structured content too.
func (a agent) use(tool, arguments string) (text string, isError bool) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	require.NoError(a.t, err)
	require.Len(a.t, result.Content, 1)
	text = result.Content[0].(*mcp.TextContent).Text
	structured, err := json.Marshal(result.StructuredContent)
	require.NoError(a.t, err)
	require.JSONEq(a.t, text, string(structured))
	return text, result.IsError
}

func (a agent) ok(tool, arguments string) string {
	a.t.Helper()
	text, isError := a.use(tool, arguments)
	require.False(a.t, isError, "%s %s: %s", tool, arguments, text)
	return text
}

func (a agent) refused(tool, arguments string, code api.Code) api.GatewayReply {
	a.t.Helper()
	text, isError := a.use(tool, arguments)
	require.True(a.t, isError, "%s %s: %s", tool, arguments, text)
	reply := decode[api.GatewayReply](a.t, text)
	require.EqualValues(a.t, code, reply.Code, "%s %s: %s", tool, arguments, text)
	return reply
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func guide(name string) map[string]string {
	return map[string]string{"SKILL.md": hubtest.SkillMD(name, "Explains how to write a "+name+".", "Begin with the facts.")}
}

func TestTheServerPromisesNoNoticesAndNoSharedCache(t *testing.T) {
	t.Parallel()
	a := connect(t, hubtest.Start(t).Anonymous())

	capabilities := a.InitializeResult().Capabilities
	assert.False(t, capabilities.Tools.ListChanged)
	assert.False(t, capabilities.Resources.ListChanged)
	assert.Contains(t, capabilities.Extensions, "io.modelcontextprotocol/skills")
	assert.Empty(t, a.ID(), "there is no session")

	listed, err := a.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Equal(t, "private", listed.CacheScope)
	readOnly := map[string]bool{}
	for _, tool := range listed.Tools {
		readOnly[tool.Name] = tool.Annotations.ReadOnlyHint
	}
	assert.Equal(t, map[string]bool{"discover_skills": true, "get_skill": true, "invoke_skill": false, "get_task": true}, readOnly)
}

func TestOneTokenSeesTheSameSkillsAsOverREST(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for _, namespace := range []string{"open", "payroll", "legal"} {
		h.Publish(hubtest.Manifest(namespace + "/send_report"))
		h.PublishFiles(namespace, guide("report"))
	}
	h.Put("/v1/namespaces/payroll", `{"visibility": "private"}`).Want(http.StatusOK)
	h.Put("/v1/namespaces/legal", `{"visibility": "private"}`).Want(http.StatusOK)

	for sees, caller := range map[int]*hubtest.Caller{1: h.Anonymous(), 2: h.With(api.ScopeRead, "payroll"), 3: h.Caller} {
		a := connect(t, caller)
		found := a.ok("discover_skills", `{"q": "report", "collapse": false}`)
		assert.JSONEq(t, string(caller.Get("/v1/skills/discover?q=report&collapse=false").Body), found)
		assert.Len(t, decode[api.Discovery](t, found).Results, 2*sees)

		var uris []string
		for _, listed := range hubtest.Items[api.Skill](caller, "/v1/skills?kind=instructions") {
			uris = append(uris, "skill://"+listed.Namespace+"/"+listed.Name+"/SKILL.md")
		}
		assert.Len(t, uris, sees)
		assert.Equal(t, uris, a.skillURIs())
		assert.Equal(t, uris, a.resourceURIs())
	}
}

func TestAPrivateSkillIsAnsweredAsAMissingOne(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	outsiders := []agent{connect(t, h.Anonymous()), connect(t, h.With(api.ScopeInvoke, "other"))}
	ask := func() (answers []any) {
		for _, a := range outsiders {
			for _, arguments := range []string{`{"skill": "payroll/pay"}`, `{"skill": "payroll/report@1.0.0"}`, `{"skill": "payroll/report@9"}`} {
				described, _ := a.use("get_skill", arguments)
				invoked, _ := a.use("invoke_skill", arguments)
				reply := decode[api.GatewayReply](t, invoked)
				answers = append(answers, described, reply.Code, reply.Message)
			}
			for _, uri := range []string{"skill://payroll/report/SKILL.md", "skill://payroll/1.0.0/report/SKILL.md", "skill://payroll/pay/SKILL.md"} {
				_, unread := a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
				_, ungot := a.skills("skills/get", skillsParams{URI: uri})
				answers = append(answers, rpcErrorOf(t, unread), rpcErrorOf(t, ungot))
			}
			answers = append(answers, a.ok("discover_skills", `{"namespace": "payroll"}`), a.skillURIs(), a.resourceURIs())
		}
		return answers
	}
	whileMissing := ask()

	h.Publish(hubtest.Manifest("payroll/pay"))
	h.PublishFiles("payroll", guide("report"), "version=1.0.0")
	h.Put("/v1/namespaces/payroll", `{"visibility": "private"}`).Want(http.StatusOK)

	assert.Equal(t, whileMissing, ask())
	assert.Contains(t, connect(t, h.Caller).ok("get_skill", `{"skill": "payroll/report"}`), "Begin with the facts.")
}

func TestABadOrMissingTokenIsRefusedBeforeAnyMethod(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t, func(config *hub.Config) { config.RequireAuth = true })

	for _, caller := range []*hubtest.Caller{h.Anonymous(), h.As("not-a-token")} {
		_, err := dial(t, caller)
		assert.Error(t, err)
		assert.Equal(t, "Bearer", post(caller, ping).Want(http.StatusUnauthorized).Header.Get("WWW-Authenticate"))
	}
	connect(t, h.With(api.ScopeRead, "*")).ok("discover_skills", `{}`)
}
