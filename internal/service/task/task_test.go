package task_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func beginTask(t *testing.T, c *hubtest.Caller, id string) (path string) {
	t.Helper()
	return "/v1/tasks/" + calltest.Expect(t, calltest.Post(c, id, calltest.Hello), http.StatusAccepted, "").TaskID
}

func TestTaskIsFollowedOnAnyReplica(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/long")).Play(calltest.Working("/jobs/inner", 0.25))
	agent := h.With(api.ScopeInvoke)
	other := h.Join().As(agent.Token)
	reply := calltest.Post(agent, "acme/long", calltest.Numbered("r1"))
	begun := calltest.Expect(t, reply, http.StatusAccepted, "")
	path := "/v1/tasks/" + begun.TaskID
	assert.Equal(t, h.URL+path, begun.ProgressURL)
	assert.NotContains(t, string(reply.Body), "inner")
	assert.Equal(t, begun.TaskID, calltest.Expect(t, calltest.Post(other, "acme/long", calltest.Numbered("r1")), http.StatusAccepted, "").TaskID)

	next := calltest.Watch(t, other, path)
	assert.Equal(t, new(0.25), next().Progress)
	endpoint.Play(calltest.Working("/jobs/inner", 0.75))
	assert.Equal(t, new(0.75), next().Progress)
	endpoint.Play(calltest.Done)
	last := next()
	assert.Nil(t, next())
	assert.JSONEq(t, `{"text": "done"}`, string(last.Result))
	assert.Equal(t, []any{"r1", begun.TraceID, begun.ServedBy}, []any{last.RequestID, last.TraceID, last.ServedBy})
	assert.Equal(t, *last, calltest.AwaitEnd(t, agent, path))

	calls := endpoint.Calls()
	assert.Equal(t, "/jobs/inner", calls[len(calls)-1].Request.URL.Path)
	hubtest.Eventually(t, "the task counts", func() bool { return h.Skill("acme/long").Health.Calls == 1 })

	h.With(api.ScopeAdmin, "acme").Get(path).Want(http.StatusOK)
	h.Anonymous().Get(path).Refused(api.CodeUnauthorized)
	for _, stranger := range []*hubtest.Caller{h.With(api.ScopeInvoke), h.With(api.ScopePublish, "acme"), h.With(api.ScopeAdmin, "other")} {
		stranger.Get(path).Refused(api.CodeNotFound)
		stranger.Get(path + "/events").Refused(api.CodeNotFound)
	}
}

func TestTaskSurvivesARestartInMidPoll(t *testing.T) {
	h := calltest.Start(t)
	polled := make(chan struct{}, 100)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/long")).Play(func(w http.ResponseWriter, call hubtest.Call) {
		if call.Request.Method == http.MethodPost {
			calltest.Working("/jobs/1", 0)(w, call)
			return
		}
		polled <- struct{}{}
		hubtest.Hang(w, call)
	})
	path := beginTask(t, h.Caller, "acme/long")
	<-polled
	h.Stop()
	endpoint.Play(calltest.Done)
	assert.Equal(t, api.StatusOK, calltest.AwaitEnd(t, h.Join().Caller, path).Status)
}

func TestTaskThatGoesWrong(t *testing.T) {
	h := calltest.Start(t)
	foreign := hubtest.NewEndpoint(t)
	calltest.Serve(t, h, calltest.Acting("acme/foreign")).Play(calltest.Working(foreign.URL+"/jobs/1", 0))
	assert.Empty(t, calltest.Refused(t, calltest.Post(h.Caller, "acme/foreign", calltest.Hello), api.CodeBadReply).TaskID)

	paths := map[string]string{}
	for name, then := range map[string]hubtest.Script{
		"lies":    hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": 7}}`),
		"refuses": calltest.FailWith(http.StatusOK, "NO_RATE"),
		"forgets": hubtest.Answer(http.StatusNotFound, nil),
		"silent":  hubtest.Answer(http.StatusBadGateway, "<html>"),
		"endless": calltest.Working("/jobs/1", 0.5),
	} {
		endpoint := calltest.Serve(t, h, calltest.Acting("acme/"+name)).Play(calltest.Working("/jobs/1", 0))
		paths[name] = beginTask(t, h.Caller, "acme/"+name)
		endpoint.Play(then)
	}
	ending := func(name string) api.Code { return api.Code(calltest.AwaitEnd(t, h.Caller, paths[name]).Code) }
	assert.Equal(t, api.CodeBadOutput, ending("lies"))
	assert.EqualValues(t, "NO_RATE", ending("refuses"))
	assert.Equal(t, api.CodeSkillUnreachable, ending("forgets"))
	assert.Equal(t, api.StatusInProgress, hubtest.Decode[api.GatewayReply](h.Get(paths["silent"])).Status)
	h.Clock.Advance(24 * time.Hour)
	assert.Equal(t, api.CodeBadReply, ending("silent"))
	assert.Equal(t, api.CodeSkillTimeout, ending("endless"))
	assert.Empty(t, foreign.Calls())
}

func TestStreamEndsWithItsTokenOrItsReplica(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Acting("acme/long")).Play(calltest.Working("/jobs/1", 0))
	token, err := h.Client.CreateToken(t.Context(), api.TokenRequest{Name: "brief", Scopes: []api.Scope{api.ScopeInvoke}, ExpiresIn: api.Duration(time.Hour)})
	require.NoError(t, err)
	path := beginTask(t, h.As(token.Token), "acme/long")
	brief, admin := calltest.Watch(t, h.As(token.Token), path), calltest.Watch(t, h.Caller, path)
	require.NotNil(t, brief())
	require.NotNil(t, admin())
	h.Clock.Advance(time.Hour)
	assert.Nil(t, brief())
	h.Replica.API.EndStreams()
	assert.Nil(t, admin())
}

func TestTaskOutlastsABusyPoll(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/long")).Play(calltest.Working("/jobs/1", 0))
	path := beginTask(t, h.Caller, "acme/long")
	before := len(endpoint.Play(calltest.FailWith(http.StatusServiceUnavailable, api.CodeUnavailable)).Calls())
	hubtest.Eventually(t, "it is polled again", func() bool { return len(endpoint.Calls()) >= before+2 })
	endpoint.Play(calltest.Done)
	assert.Equal(t, api.StatusOK, calltest.AwaitEnd(t, h.Caller, path).Status)
}
