package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

// observed is a hub that logs params, with a webhook on each of the gateway's events.
type observed struct {
	*hubtest.Hub
	t        *testing.T
	db       *pgx.Conn
	receiver *hubtest.Endpoint
}

func startObserved(t *testing.T) observed {
	t.Helper()
	var database string
	h := calltest.Start(t, calltest.With(gateway.Settings{LogParams: true}), func(c *hub.Config) { database = c.DatabaseURL })
	db, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close(context.Background()) })
	o := observed{h, t, db, hubtest.NewEndpoint(t)}
	for name, event := range map[string]string{
		"start": api.EventTaskStart, "before": api.EventBeforeCall, "after": api.EventAfterCall,
		"error": api.EventError, "end": api.EventTaskEnd, "parked": api.EventApprovalRequested,
	} {
		calltest.PutHook(h.Caller, name, api.Hook{Event: event, Action: api.Action{Type: api.ActionWebhook, URL: o.receiver.URL}})
	}
	return o
}

// heard waits for every delivery that was queued, so what it lacks will never come.
func (o observed) heard() []hubtest.Call {
	o.Get("/v1/calls").Want(http.StatusOK)
	var queued int
	require.NoError(o.t, o.db.QueryRow(o.t.Context(), "SELECT count(*) FROM river_job WHERE kind = 'delivery'").Scan(&queued))
	hubtest.Eventually(o.t, "every delivery arrives", func() bool { return len(o.receiver.Calls()) >= queued })
	return o.receiver.Calls()
}

// fired requires exactly these events for each request_id, as "hook skill code" with commas between.
func (o observed) fired(want map[string]string) {
	o.t.Helper()
	got := map[string][]string{}
	for _, call := range o.heard() {
		var event api.Event
		require.NoError(o.t, json.Unmarshal(call.Body, &event))
		line := event.Hook + " " + event.Skill.Name
		if event.Error != nil {
			line += " " + event.Error.Code
		}
		got[event.RequestID] = append(got[event.RequestID], line)
	}
	for id, events := range want {
		assert.ElementsMatch(o.t, strings.Split(events, ", "), got[id], id)
	}
}

func TestEachEventFiresOnce(t *testing.T) {
	o := startObserved(t)
	calltest.Serve(t, o.Hub, calltest.Acting("acme/pay"))
	calltest.Serve(t, o.Hub, calltest.Acting("acme/closed"))
	calltest.Serve(t, o.Hub, calltest.Idempotent("acme/down")).Play(calltest.Crash)
	calltest.Serve(t, o.Hub, calltest.FallingTo(calltest.Idempotent("acme/front"), "acme/closed", "acme/pay")).Play(calltest.Crash)
	calltest.Serve(t, o.Hub, calltest.FallingTo(calltest.Idempotent("acme/hopeless"), "acme/down")).Play(calltest.Crash)
	calltest.PutHook(o.Caller, "closed", calltest.Before(`skill.name == "closed"`, deny))

	calltest.Served(t, calltest.Post(o.Caller, "acme/pay", calltest.Numbered("repeated")))
	calltest.Served(t, calltest.Post(o.Caller, "acme/pay", calltest.Numbered("repeated")))
	calltest.Refused(t, calltest.Post(o.Caller, "acme/pay", `{"request_id": "invalid"}`), api.CodeInvalidParam)
	calltest.Refused(t, calltest.Post(o.Caller, "acme/closed", calltest.Numbered("denied")), api.CodeDenied)
	calltest.Post(o.Caller, "acme/down", calltest.Numbered("failed")).Want(http.StatusBadGateway)
	calltest.Served(t, calltest.Post(o.Caller, "acme/front", calltest.Numbered("fell")))
	calltest.Served(t, calltest.Post(o.Caller, "acme/front", calltest.Numbered("twice")))
	calltest.Served(t, calltest.Post(o.Caller, "acme/front", calltest.Numbered("twice")))
	calltest.Refused(t, calltest.Post(o.Caller, "acme/hopeless", calltest.Numbered("prompt")), api.CodeFallbackPrompt)

	const front = "start front, before front, after front INTERNAL, error front INTERNAL, end front"
	const fell = front + ", error closed DENIED, before pay, after pay"
	o.fired(map[string]string{
		"repeated": "start pay, before pay, after pay, end pay",
		"invalid":  "start pay, error pay INVALID_PARAM, end pay INVALID_PARAM",
		"denied":   "start closed, error closed DENIED, end closed DENIED",
		"failed":   "start down, before down, after down INTERNAL, error down INTERNAL, end down INTERNAL",
		"fell":     fell,
		"twice":    fell + ", " + front,
		"prompt": "start hopeless, before hopeless, after hopeless INTERNAL, error hopeless INTERNAL, " +
			"before down, after down INTERNAL, error down INTERNAL, end hopeless FALLBACK_PROMPT",
	})
}

func TestEventsOfTasksAndApprovals(t *testing.T) {
	o := startObserved(t)
	long := calltest.Serve(t, o.Hub, calltest.Acting("acme/long")).Play(calltest.Working("/jobs/1", 0))
	calltest.Serve(t, o.Hub, calltest.FallingTo(calltest.Idempotent("acme/front"), "acme/long")).Play(calltest.Crash)
	calltest.Serve(t, o.Hub, calltest.Dangerous(calltest.Idempotent("acme/risky")))
	tasks := map[string]string{}
	for id, name := range map[string]string{"task": "long", "fell": "front", "old": "long", "approved": "risky", "rejected": "risky"} {
		tasks[id] = calltest.TaskOf(t, calltest.Post(o.Caller, "acme/"+name, calltest.Numbered(id)))
	}
	assert.Equal(t, tasks["approved"], calltest.TaskOf(t, calltest.Post(o.Caller, "acme/risky", calltest.Numbered("approved"))))
	// As a release that had no hooks left it.
	_, err := o.db.Exec(t.Context(), "DELETE FROM task_calls WHERE task_id = $1", tasks["old"])
	require.NoError(t, err)

	long.Play(calltest.Done)
	approver := o.With(api.ScopeApprove, "*")
	calltest.Decide(approver, tasks["approved"], api.DecisionApprove).Want(http.StatusOK)
	calltest.Decide(approver, tasks["rejected"], api.DecisionReject).Want(http.StatusOK)
	for id, task := range tasks {
		assert.Equal(t, id != "rejected", calltest.Outcome(t, o.Caller, task).Status == api.StatusOK, id)
	}
	o.fired(map[string]string{
		"task":     "start long, before long, after long, end long",
		"old":      "start long, before long, after long, end long",
		"fell":     "start front, before front, after front INTERNAL, error front INTERNAL, before long, after long, end front",
		"approved": "start risky, parked risky, before risky, after risky, end risky",
		"rejected": "start risky, parked risky, error risky DENIED, end risky DENIED",
	})
}

func TestNothingIsToldOfAParkingThatWasRolledBack(t *testing.T) {
	o := startObserved(t)
	calltest.Serve(t, o.Hub, calltest.Dangerous(calltest.Acting("acme/pay")))
	_, err := o.db.Exec(t.Context(), `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE cannot_connect_now; END';
		CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON approvals INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`)
	require.NoError(t, err)
	calltest.Refused(t, calltest.Post(o.Caller, "acme/pay", calltest.Numbered("r1")), api.CodeUnavailable)
	o.fired(map[string]string{"r1": "start pay, error pay UNAVAILABLE, end pay UNAVAILABLE"})
}

const (
	ssn       = "078-05-1120"
	sensitive = `{"request_id": "%s", "params": {"text": "mine is ` + ssn + `", "pin": "opensesame"}}`
)

var hide = api.Action{Type: api.ActionRedact, Fields: []string{"pin"}, Patterns: []string{`\d{3}-\d\d-\d{4}\b`}}

func assertRedacted(t *testing.T, what string, text []byte) {
	t.Helper()
	assert.NotRegexp(t, ssn+"|opensesame", string(text), what)
	assert.Contains(t, string(text), "[redacted]", what)
}

func TestRedactionReachesEveryCopy(t *testing.T) {
	o := startObserved(t)
	pay := calltest.Serve(t, o.Hub, calltest.Reviewer(calltest.Acting("acme/pay")))
	whole := calltest.Serve(t, o.Hub, calltest.Idempotent("acme/whole").Needs("acme/pay@^1"))
	long := calltest.Serve(t, o.Hub, calltest.Acting("acme/long")).Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusInProgress, TaskID: "1", ProgressURL: "/1", Message: "at " + ssn}))
	calltest.Serve(t, o.Hub, calltest.FallingTo(calltest.Idempotent("acme/hopeless").With("usage", "Such as "+ssn+"."))).Play(calltest.Crash)
	calltest.Serve(t, o.Hub, calltest.Dangerous(calltest.Acting("acme/risky")))
	calltest.PutHook(o.Caller, "hide", calltest.After("", hide))
	send := func(c *hubtest.Caller, id string) *hubtest.Reply {
		return calltest.Post(c, id, fmt.Sprintf(sensitive, id))
	}

	assertRedacted(t, "reply", send(o.Caller, "acme/pay").Body)
	assert.Contains(t, string(calltest.Invoked(pay)[0].Params), ssn)
	assertRedacted(t, "repeat", send(o.Caller, "acme/pay").Body)
	assertRedacted(t, "capability", o.Post(reviewInAcme, fmt.Sprintf(sensitive, "by capability")).Body)
	assertRedacted(t, "prompt", send(o.Caller, "acme/hopeless").Body)
	calltest.Served(t, send(o.Caller, "acme/whole"))
	assertRedacted(t, "delegate", calltest.Post(o.As(calltest.Invoked(whole)[0].Request.Header.Get(api.HeaderDelegate)), "acme/pay", fmt.Sprintf(sensitive, "by delegate")).Body)
	assertRedacted(t, "MCP", calltest.UseTool(o.Hub, "invoke_skill", `{"skill": "acme/pay", "params": {"text": "`+ssn+`"}}`))
	calltest.TaskOf(t, send(o.Caller, "acme/risky"))

	next := calltest.Watch(t, o.Caller, "/v1/tasks/"+calltest.TaskOf(t, send(o.Caller, "acme/long")))
	assert.Equal(t, "at [redacted]", next().Message)
	long.Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusInProgress, TaskID: "1", ProgressURL: "/1", Message: "past " + ssn}))
	assert.Equal(t, "past [redacted]", next().Message)
	long.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "`+ssn+`"}}`))
	assertRedacted(t, "task", next().Result)

	assertRedacted(t, "log", o.Get("/v1/calls?limit=100").Body)
	for _, call := range o.heard() {
		assertRedacted(t, "webhook", call.Body)
	}
}

func TestFallbackIsNoWayRoundARedaction(t *testing.T) {
	h := calltest.Start(t)
	spare := calltest.Serve(t, h, calltest.Idempotent("vendor/spare"))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/front"), "vendor/spare")).Play(calltest.Crash)
	acme := h.With(api.ScopeAdmin, "acme")
	body := fmt.Sprintf(sensitive, "r1")

	calltest.PutHook(acme, "hide", calltest.Before("", hide))
	calltest.Served(t, calltest.Post(h.Caller, "acme/front", body))
	assertRedacted(t, "params", calltest.Invoked(spare)[0].Params)

	calltest.PutHook(acme, "hide", api.Hook{Event: api.EventTaskEnd, Action: hide})
	assertRedacted(t, "result", calltest.Post(h.Caller, "acme/front", body).Want(http.StatusOK).Body)
	assert.Contains(t, string(calltest.Post(h.Caller, "vendor/spare", body).Body), ssn)
	spare.Play(calltest.Working("/jobs/1", 0))
	task := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/front", body))
	spare.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "`+ssn+`"}}`))
	assertRedacted(t, "task", calltest.Outcome(t, h.Caller, task).Result)

	calltest.PutHook(acme, "hide", calltest.After(`result.text.contains("078")`, deny))
	calltest.Refused(t, calltest.Post(h.Caller, "acme/front", body), api.CodeDenied)
}
