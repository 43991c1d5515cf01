package gateway_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/skillserver"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/task"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

const finished = `{"status": "ok", "result": {"text": "done"}}`

var willCallBack = hubtest.Answer(http.StatusAccepted, `{"status": "in_progress"}`)

// callbackPath returns the path and query of the URL that came with a skill's latest call.
func callbackPath(t *testing.T, h *hubtest.Hub, skill *hubtest.Endpoint) string {
	t.Helper()
	calls := calltest.Invoked(skill)
	path, found := strings.CutPrefix(calls[len(calls)-1].Request.Header.Get(api.HeaderCallback), h.URL)
	require.True(t, found, "the call came with no callback URL on the hub")
	return path
}

func TestASkillReportsItsTaskToAnyReplica(t *testing.T) {
	h := calltest.Start(t)
	slow := calltest.Serve(t, h, calltest.Acting("acme/slow")).Play(willCallBack)
	id := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/slow", calltest.Hello))
	callback := callbackPath(t, h, slow)
	worker := h.Join(func(c *hub.Config) { c.RequireAuth = true }).Anonymous()

	h.Clock.Advance(2 * task.MaxSilence)
	worker.Post(callback, `{"status": "in_progress", "progress": 0.4, "message": "page 4"}`).Want(http.StatusNoContent)
	state := hubtest.Decode[api.GatewayReply](h.Get("/v1/tasks/" + id))
	assert.Equal(t, new(0.4), state.Progress)
	assert.Equal(t, "page 4", state.Message)

	assert.Contains(t, worker.Post(callback, `{"status": "ok"}`).Refused(api.CodeInvalidRequest).Detail, `needs a "result"`)
	worker.Post(callback, finished).Want(http.StatusNoContent)
	worker.Post(callback, `{"status": "error", "code": "INTERNAL"}`).Refused(api.CodeConflict)
	assert.JSONEq(t, `{"text": "done"}`, string(calltest.Outcome(t, h.Caller, id).Result))
	assert.Len(t, slow.Calls(), 2, "the smoke invoke and the call, with no poll")
}

func TestACallbackURLOpensOnlyItsOwnTask(t *testing.T) {
	h := calltest.Start(t)
	slow := calltest.Serve(t, h, calltest.Acting("acme/slow")).Play(willCallBack)
	other := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/slow", calltest.Hello))
	own := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/slow", calltest.Hello))
	callback := callbackPath(t, h, slow)
	for _, path := range []string{strings.Replace(callback, own, other, 1), callback[:len(callback)-1], "/v1/tasks/" + own + "/callback"} {
		h.Post(path, finished).Refused(api.CodeForbidden)
	}

	slow.Play(hubtest.Echo)
	calltest.Served(t, calltest.Post(h.Caller, "acme/slow", calltest.Hello))
	assert.Contains(t, h.Anonymous().Post(callbackPath(t, h, slow), finished).Refused(api.CodeNotFound).Detail, "in_progress")

	h.Clock.Advance(task.MaxAge)
	assert.EqualValues(t, api.CodeSkillTimeout, calltest.Outcome(t, h.Caller, own).Code)
}

func TestACallbackIsCheckedLikeAPoll(t *testing.T) {
	h := calltest.Start(t)
	slow := calltest.Serve(t, h, calltest.Acting("acme/slow")).Play(calltest.Working("/poll", 0.1))
	report := func(envelope string) api.GatewayReply {
		id := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/slow", calltest.Hello))
		h.Anonymous().Post(callbackPath(t, h, slow), envelope).Want(http.StatusNoContent)
		return calltest.Outcome(t, h.Caller, id)
	}
	assert.EqualValues(t, api.CodeBadOutput, report(`{"status": "ok", "result": {"text": 7}}`).Code)
	assert.Equal(t, new(0.0), calltest.HealthOf(h, "acme/slow").SuccessRate)
	calltest.PutHook(h.Caller, "withhold", calltest.After("true", api.Action{Type: api.ActionDeny}))
	assert.EqualValues(t, api.CodeDenied, report(finished).Code)
}

func TestACallbackWaitsForTheMemoryToDecodeItsResult(t *testing.T) {
	h := calltest.Start(t)
	slow := calltest.Serve(t, h, calltest.Acting("acme/slow")).Play(willCallBack)
	id := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/slow", calltest.Hello))
	callback, calls := callbackPath(t, h, slow), h.Replica.API.Gateway
	_, signature, _ := strings.Cut(callback, "signature=")
	dense := `{"status": "ok", "result": {"text": "done", "rows": [` + strings.Repeat(`{},`, 1000) + `{}]}}`

	_, wholeShare := calls.Memory.Begin(t.Context(), "admin")
	require.NoError(t, wholeShare.ForDecoding(t.Context(), []byte(strings.Repeat("{", 1<<20))))
	impatient, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	assert.Error(t, calls.Callback(impatient, id, signature, func() ([]byte, error) { return []byte(dense), nil }))
	wholeShare.End()
	h.Anonymous().Post(callback, dense).Want(http.StatusNoContent)
}

func TestACallbackMayOvertakeTheReplyToAnApprovedCall(t *testing.T) {
	h := calltest.Start(t)
	slow := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/slow")))
	sent := make(chan (<-chan *hubtest.Reply), 1)
	slow.Play(func(w http.ResponseWriter, call hubtest.Call) {
		path := strings.TrimPrefix(call.Request.Header.Get(api.HeaderCallback), h.URL)
		sent <- calltest.Background(func() *hubtest.Reply { return h.Anonymous().Post(path, finished) })
		willCallBack(w, call)
	})
	id := calltest.TaskOf(t, calltest.Post(h.With(api.ScopeInvoke), "acme/slow", calltest.Hello))
	calltest.Decide(h.Caller, id, api.DecisionApprove).Want(http.StatusOK)
	(<-<-sent).Want(http.StatusNoContent)
	assert.Equal(t, api.StatusOK, calltest.Outcome(t, h.Caller, id).Status)
}

func TestACallerCannotChooseWhereCallbacksGo(t *testing.T) {
	h := calltest.Start(t)
	slow := calltest.Serve(t, h, calltest.Acting("acme/slow"))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, h.URL+"/v1/skills/acme/slow/invoke", strings.NewReader(calltest.Hello))
	require.NoError(t, err)
	request.Header, request.Host = h.Header, "elsewhere.invalid"
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	callbackPath(t, h, slow)

	proxied := h.Join(func(c *hub.Config) { c.PublicURL = "https://hub.invalid/skills/" })
	calltest.Served(t, calltest.Post(proxied.Caller, "acme/slow", calltest.Hello))
	assert.Contains(t, slow.LastCall().Request.Header.Get(api.HeaderCallback), "https://hub.invalid/skills/v1/tasks/")
}

func TestAGoSkillHandsItsWorkOn(t *testing.T) {
	h := calltest.Start(t)
	draft, queue := calltest.Acting("acme/slow"), make(chan string, 1)
	slow, err := skillserver.New(draft.JSON(), func(ctx context.Context, _ any) (any, error) {
		queue <- skillserver.CallOf(ctx).CallbackURL
		return nil, skillserver.ErrDeferred
	})
	require.NoError(t, err)
	server := httptest.NewServer(slow)
	defer server.Close()
	h.Publish(draft.With("endpoint", server.URL))
	id := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/slow", calltest.Hello))

	// The URL names the first replica, and the worker's client another.
	other := h.Join()
	h.Stop()
	worker, done := other.Anonymous().Client, api.Envelope{Status: api.StatusOK, Result: []byte(`{"text": "done"}`)}
	require.ErrorContains(t, worker.Callback(t.Context(), other.URL+"/v1/tokens", done), "not a callback URL")
	require.NoError(t, worker.Callback(t.Context(), <-queue, done))
	assert.JSONEq(t, `{"text": "done"}`, string(calltest.Outcome(t, other.Caller, id).Result))
}
