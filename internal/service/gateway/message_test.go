package gateway_test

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

func TestASkillsLongTextIsCut(t *testing.T) {
	long := strings.Repeat("界<", 1<<16)
	for name, answer := range map[string]api.Envelope{
		"an error's message":   {Status: api.StatusError, Code: "NO_ROOM", Message: long},
		"a timeout's message":  {Status: api.StatusTimeout, Message: long},
		"a task's message":     {Status: api.StatusInProgress, TaskID: "inner", ProgressURL: "/inner", Message: long},
		"a code":               {Status: api.StatusError, Code: long},
		"a key that is faulty": {Status: api.StatusOK, Result: []byte(`{"` + long + `": 1}`)},
	} {
		t.Run(name, func(t *testing.T) {
			h := calltest.Start(t)
			onlyText := map[string]any{"type": "object", "additionalProperties": map[string]any{"type": "string"}}
			calltest.Serve(t, h, calltest.Acting("acme/book").With("output_schema", onlyText)).Play(hubtest.Answer(http.StatusOK, answer))
			observer := hubtest.NewEndpoint(t)
			calltest.PutHook(h.Caller, "tell", calltest.After("", api.Action{Type: api.ActionWebhook, URL: observer.URL}))

			bodies := [][]byte{
				calltest.Post(h.Caller, "acme/book", calltest.Numbered("r1")).Body,
				calltest.Post(h.Caller, "acme/book", calltest.Numbered("r1")).Body,
				calltest.UseTool(h, "invoke_skill", `{"skill": "acme/book", "params": {"text": "hi"}}`),
			}
			if answer.Status == api.StatusError {
				hubtest.Eventually(t, "the observer hears", func() bool { return len(observer.Calls()) > 0 })
				bodies = append(bodies, observer.LastCall().Body)
			}
			for _, body := range bodies {
				require.Less(t, len(body), 32<<10)
				assert.Contains(t, string(body), "界")
				assert.Contains(t, string(body), "… [cut")
			}
		})
	}
}

func TestAMessageIsRedactedBeforeItIsCut(t *testing.T) {
	h := calltest.Start(t)
	message := strings.Repeat("secret-"+strings.Repeat("7", 500)+"-end and more text. ", 1000)
	calltest.Serve(t, h, calltest.Acting("acme/book")).
		Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusError, Code: "NO_ROOM", Message: message}))
	calltest.PutHook(h.Caller, "hide", calltest.After("", api.Action{Type: api.ActionRedact, Patterns: []string{`secret-\d+-end`}}))
	reply := hubtest.Decode[api.GatewayReply](calltest.Post(h.Caller, "acme/book", calltest.Hello))
	require.LessOrEqual(t, len(reply.Message), 4096)
	assert.NotContains(t, reply.Message, "7")
}

func TestLongMessagesThatAreAlreadyStoredAreCut(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/book")).Play(calltest.Working("/inner", 0))
	task := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/book", calltest.Numbered("r1")))
	endpoint.Play(calltest.Done)
	calltest.Outcome(t, h.Caller, task)
	stored := []byte(`{"http_status":422,"status":"error","code":"NO_ROOM","message":"` + strings.Repeat("x", 1<<20) + `"}`)
	h.Exec("UPDATE tasks SET reply = $1", stored)
	h.Exec("UPDATE claims SET outcome = $1", stored)

	for _, reply := range []*hubtest.Reply{h.Get("/v1/tasks/" + task), calltest.Post(h.Caller, "acme/book", calltest.Numbered("r1"))} {
		require.Less(t, len(reply.Body), 8<<10)
		assert.Contains(t, string(reply.Body), "… [cut")
	}
}
