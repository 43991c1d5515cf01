package usage_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/health"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

const ratePath, greeting = "/v1/skills/acme/rate", `{"params": {"text": "a private word"}}`

func TestUsageCountsErrorsWithoutParamsForThirtyDays(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(calltest.Idempotent("acme/rate"))
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusError, Code: "UNKNOWN", Message: "no a private word here"}))
	h.Post(ratePath+"/invoke", greeting).Want(http.StatusUnprocessableEntity)
	h.ReportCalls("acme/rate", 2, "UNKNOWN")
	read := func() api.Usage { return hubtest.Decode[api.Usage](h.Get(ratePath + "/usage").Want(http.StatusOK)) }

	usage := read()
	require.Len(t, usage.Callers, 1)
	assert.Equal(t, "1.0.0", usage.Callers[0].Version)
	assert.EqualValues(t, 3, usage.Callers[0].Refusals)
	require.Len(t, usage.Errors, 1)
	assert.EqualValues(t, 3, usage.Errors[0].Count)
	assert.Equal(t, "no [param] here", usage.Errors[0].LastMessage)

	h.With(api.ScopeInvoke).ReportCalls("acme/rate", 1, "A_STRANGERS_CODE")
	assert.NotContains(t, fmt.Sprint(read().Errors), "A_STRANGERS_CODE")
	for i := range health.MaxErrorCodes + 5 {
		h.ReportCalls("acme/rate", 1, fmt.Sprint("CODE_", i))
	}
	assert.Len(t, read().Errors, health.MaxErrorCodes)
	h.Clock.Advance(31 * 24 * time.Hour)
	assert.Equal(t, api.Usage{Callers: []api.CallerUsage{}, Errors: []api.RecentError{}}, read())
}

func TestAnOwnerSeesNoPartOfALongParam(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(calltest.Idempotent("acme/rate"))
	var lines []string
	for i := range 300 {
		lines = append(lines, fmt.Sprint("private line ", i))
	}
	letter := strings.Join(lines, ". ")
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusError, Code: "BAD", Message: "bad: " + letter[70:700] + "…"}))
	h.Post(ratePath+"/invoke", map[string]any{"params": map[string]string{"text": letter}}).Want(http.StatusUnprocessableEntity)
	assert.Equal(t, "bad: [param]…", hubtest.Decode[api.Usage](h.Get(ratePath + "/usage")).Errors[0].LastMessage)
}

func TestAnOwnerSeesNoParamThatASkillEscapes(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(calltest.Idempotent("acme/rate"))
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusError, Code: "BAD", Message: `no "\u5f20\u4e09\ud83d\ude00" here`}))
	h.Post(ratePath+"/invoke", `{"params": {"text": "\u5F20三😀"}}`).Want(http.StatusUnprocessableEntity)
	assert.Equal(t, `no "[param]" here`, hubtest.Decode[api.Usage](h.Get(ratePath + "/usage")).Errors[0].LastMessage)
}

func TestAnOwnerSeesNoParamThatAHookRedactsFromATask(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(calltest.Idempotent("acme/rate"))
	calltest.PutHook(h.Caller, "hide", calltest.After("", api.Action{Type: api.ActionRedact, Fields: []string{"text"}}))
	h.Endpoint.Play(calltest.Working("/progress", 0.5))
	task := calltest.TaskOf(t, h.Post(ratePath+"/invoke", greeting))
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusError, Code: "BAD", Message: "bad: a private word"}))
	calltest.AwaitEnd(t, h.Caller, "/v1/tasks/"+task)
	var usage api.Usage
	hubtest.Eventually(t, "the task is counted", func() bool {
		usage = hubtest.Decode[api.Usage](h.Get(ratePath + "/usage"))
		return len(usage.Errors) > 0
	})
	assert.Equal(t, "bad: [param]", usage.Errors[0].LastMessage)
}

func TestWarningsCarryDatesAndOutlastATask(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(calltest.Idempotent("acme/rate"))
	assert.Empty(t, h.Post(ratePath+"/invoke", greeting).Want(http.StatusOK).Header.Get("Deprecation"))
	h.Put(ratePath+"/state", `{"state": "deprecated"}`).Want(http.StatusOK)
	h.Clock.Advance(61 * 24 * time.Hour)
	require.Len(t, h.Sweep(nil), 1)
	zombie := h.Skill("acme/rate")

	h.Endpoint.Play(calltest.Working("/progress", 0.5))
	reply := h.Post(ratePath+"/invoke", greeting).Want(http.StatusAccepted)
	assert.Equal(t, fmt.Sprint("@", zombie.DeprecatedAt.Unix()), reply.Header.Get("Deprecation"))
	assert.Equal(t, zombie.RetireAt.Format(http.TimeFormat), reply.Header.Get("Sunset"))
	started := hubtest.Decode[api.GatewayReply](reply)
	require.Len(t, started.Warnings, 2)
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "done"}}`))
	assert.Equal(t, started.Warnings, calltest.AwaitEnd(t, h.Caller, "/v1/tasks/"+started.TaskID).Warnings)
}

func TestAffectedCountsWhatTheOwnerMayNotSee(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(calltest.Idempotent("acme/rate").With("capabilities", []string{"rates"}))
	h.Put("/v1/namespaces/vault", `{"visibility": "private"}`).Want(http.StatusOK)
	h.Publish(hubtest.Manifest("vault/plan").Needs("acme/rate@^1"))
	h.Put("/v1/namespaces/acme/toolsets/agent", `{"skills": ["acme/rate"]}`)
	h.Put("/v1/capabilities/rates", `{"skill": "acme/rate"}`).Want(http.StatusOK)
	h.Put("/v1/schedules/yearly", `{"cron": "@yearly", "skill": "acme/rate", "params": {"text": "hi"}}`)

	owner := h.With(api.ScopePublish, "acme")
	want := []string{"binding rates", "toolset acme/agent", "dependents that you may not see: 1", "schedules that you may not see: 1"}
	assert.Equal(t, want, hubtest.Decode[api.Skill](owner.Delete(ratePath+"?dry_run=true")).Affected.Lines())
	assert.Equal(t, want, hubtest.Decode[api.Version](owner.Put(ratePath+"/versions/1.0.0/yank?dry_run=true", nil)).Affected.Lines())
	h.Delete(ratePath + "?dry_run=true&purge=true").Want(http.StatusBadRequest)
	owner.Put(ratePath+"/state", `{"state": "retired", "if_state": "zombie"}`).Want(http.StatusConflict)
	assert.Equal(t, "1.0.0", h.Skill("acme/rate").Version)
	assert.Empty(t, h.AuditActions("action=state_change"))
}

func TestCallersAreNotSentToARetiredSuccessor(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for _, id := range []string{"acme/rate", "acme/next", "acme/last"} {
		h.Publish(calltest.Idempotent(id))
	}
	advised := func() string { return calltest.Served(t, h.Post(ratePath+"/invoke", greeting)).Warnings[0].Successor }
	h.Put(ratePath+"/state", `{"state": "deprecated", "successor": "acme/next"}`).Want(http.StatusOK)
	retired := hubtest.Decode[api.Skill](h.Put("/v1/skills/acme/next/state", `{"state": "retired", "successor": "acme/last"}`))
	assert.Equal(t, []string{"acme/rate"}, retired.Affected.Dependents)
	assert.Equal(t, "acme/last", advised())
	h.Put("/v1/skills/acme/last/state", `{"state": "retired"}`).Want(http.StatusOK)
	assert.Empty(t, advised())
}
