package gateway_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

var done = hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "done"}}`)

func working(url string, progress float64) hubtest.Script {
	return hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusInProgress, TaskID: "inner", ProgressURL: url, Progress: &progress})
}

func beginTask(t *testing.T, c *hubtest.Caller, id string) (path string) {
	t.Helper()
	return "/v1/tasks/" + expect(t, post(c, id, hello), http.StatusAccepted, "").TaskID
}

func awaitEnd(t *testing.T, c *hubtest.Caller, path string) (reply api.GatewayReply) {
	t.Helper()
	hubtest.Eventually(t, "the task ends", func() bool {
		reply = hubtest.Decode[api.GatewayReply](c.Get(path).Want(http.StatusOK))
		return reply.Status != api.StatusInProgress
	})
	return reply
}

// watch opens a task's stream. next gives nil once it has closed.
func watch(t *testing.T, c *hubtest.Caller, path string) (next func() *api.GatewayReply) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL+path+"/events", nil)
	require.NoError(t, err)
	request.Header = c.Header
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, "text/event-stream", response.Header.Get("Content-Type"))
	lines := bufio.NewReader(response.Body)
	return func() (event *api.GatewayReply) {
		for {
			line, err := lines.ReadString('\n')
			if err != nil {
				require.ErrorIs(t, err, io.EOF)
				return nil
			}
			if data, found := strings.CutPrefix(line, "data: "); found {
				require.NoError(t, json.Unmarshal([]byte(data), &event))
				return event
			}
		}
	}
}

func TestTaskIsFollowedOnAnyReplica(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, acting("acme/long")).Play(working("/jobs/inner", 0.25))
	agent := h.With(api.ScopeInvoke)
	other := h.Join().As(agent.Token)
	reply := post(agent, "acme/long", numbered("r1"))
	begun := expect(t, reply, http.StatusAccepted, "")
	path := "/v1/tasks/" + begun.TaskID
	assert.Equal(t, h.URL+path, begun.ProgressURL)
	assert.NotContains(t, string(reply.Body), "inner")
	assert.Equal(t, begun.TaskID, expect(t, post(other, "acme/long", numbered("r1")), http.StatusAccepted, "").TaskID)

	next := watch(t, other, path)
	assert.Equal(t, new(0.25), next().Progress)
	endpoint.Play(working("/jobs/inner", 0.75))
	assert.Equal(t, new(0.75), next().Progress)
	endpoint.Play(done)
	last := next()
	assert.Nil(t, next())
	assert.JSONEq(t, `{"text": "done"}`, string(last.Result))
	assert.Equal(t, []any{"r1", begun.TraceID, begun.ServedBy}, []any{last.RequestID, last.TraceID, last.ServedBy})
	assert.Equal(t, *last, awaitEnd(t, agent, path))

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
	h := start(t)
	polled := make(chan struct{}, 100)
	endpoint := serve(t, h, acting("acme/long")).Play(func(w http.ResponseWriter, call hubtest.Call) {
		if call.Request.Method == http.MethodPost {
			working("/jobs/1", 0)(w, call)
			return
		}
		polled <- struct{}{}
		hubtest.Hang(w, call)
	})
	path := beginTask(t, h.Caller, "acme/long")
	<-polled
	h.Stop()
	endpoint.Play(done)
	assert.Equal(t, api.StatusOK, awaitEnd(t, h.Join().Caller, path).Status)
}

func TestTaskThatGoesWrong(t *testing.T) {
	h := start(t)
	foreign := hubtest.NewEndpoint(t)
	serve(t, h, acting("acme/foreign")).Play(working(foreign.URL+"/jobs/1", 0))
	assert.Empty(t, refused(t, post(h.Caller, "acme/foreign", hello), api.CodeBadReply).TaskID)

	paths := map[string]string{}
	for name, then := range map[string]hubtest.Script{
		"lies":    hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": 7}}`),
		"refuses": failWith(http.StatusOK, "NO_RATE"),
		"forgets": hubtest.Answer(http.StatusNotFound, nil),
		"silent":  hubtest.Answer(http.StatusBadGateway, "<html>"),
		"endless": working("/jobs/1", 0.5),
	} {
		endpoint := serve(t, h, acting("acme/"+name)).Play(working("/jobs/1", 0))
		paths[name] = beginTask(t, h.Caller, "acme/"+name)
		endpoint.Play(then)
	}
	ending := func(name string) api.Code { return api.Code(awaitEnd(t, h.Caller, paths[name]).Code) }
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
	h := start(t)
	serve(t, h, acting("acme/long")).Play(working("/jobs/1", 0))
	token, err := h.Client.CreateToken(t.Context(), api.TokenRequest{Name: "brief", Scopes: []api.Scope{api.ScopeInvoke}, ExpiresIn: api.Duration(time.Hour)})
	require.NoError(t, err)
	path := beginTask(t, h.As(token.Token), "acme/long")
	brief, admin := watch(t, h.As(token.Token), path), watch(t, h.Caller, path)
	require.NotNil(t, brief())
	require.NotNil(t, admin())
	h.Clock.Advance(time.Hour)
	assert.Nil(t, brief())
	h.Replica.API.EndStreams()
	assert.Nil(t, admin())
}

func TestTaskOutlastsABusyPoll(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, acting("acme/long")).Play(working("/jobs/1", 0))
	path := beginTask(t, h.Caller, "acme/long")
	before := len(endpoint.Play(failWith(http.StatusServiceUnavailable, api.CodeUnavailable)).Calls())
	hubtest.Eventually(t, "it is polled again", func() bool { return len(endpoint.Calls()) >= before+2 })
	endpoint.Play(done)
	assert.Equal(t, api.StatusOK, awaitEnd(t, h.Caller, path).Status)
}
