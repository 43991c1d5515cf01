package gateway_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestAnHTTPRefusalCarriesItsWords(t *testing.T) {
	h := calltest.Start(t)
	room := calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/book")).With("errors", []api.DeclaredError{{Code: "CLOSED"}}))
	const fastAPI = `{"detail": [{"type": "missing", "loc": ["body", "params", "room"], "msg": "Field required", "input": {"key": "SECRET"}},
		{"loc": ["body", "params", "days", 0], "msg": "Input should be a valid date"}]}`
	for _, test := range []struct {
		status      int
		body, words string
	}{
		{422, `{"detail": "the room is taken"}`, "the room is taken"},
		{422, fastAPI, "params.room: Field required; params.days.0: Input should be a valid date"},
		{409, `{"type": "about:blank", "title": "Conflict", "status": 409, "detail": "会议室已被占用"}`, "会议室已被占用"},
		{402, `{"title": "Out of credit", "status": 402}`, "Out of credit"},
		{400, `{"error": {"message": "no such day", "type": "invalid_request_error"}}`, "no such day"},
		{400, `{"statusCode": 400, "message": ["day is empty", "room is empty"], "error": "Bad Request"}`, "day is empty; room is empty"},
		{400, `{"room": ["This field is required."]}`, `{"room":["This field is required."]}`},
		{400, `{"title": "One or more validation errors occurred.", "errors": {"Room": ["is taken"]}}`, "Room: is taken"},
		{400, strings.Repeat(`{"error":[`, 31) + `"deep"` + strings.Repeat(`]}`, 31), "deep"},
		{400, `{"errors": {"email": [{"message": "is taken", "input": "SECRET"}]}}`, "email: is taken"},
		{404, `{"detail": "there is no room 9"}`, "there is no room 9"},
		{400, "pick a\x00 weekday\xff\n", "pick a weekday"},
		{400, strings.Repeat("é", 5000), strings.Repeat("é", 488) + "… [cut to 1000 bytes]"},
		{413, "<html><h1>413</h1></html>", "HTTP 413 Request Entity Too Large"},
		{422, "", "HTTP 422 Unprocessable Entity"},
	} {
		room.Play(hubtest.Answer(test.status, test.body))
		for range 7 {
			reply := calltest.Expect(t, calltest.Post(h.Caller, "acme/book", calltest.Hello), http.StatusUnprocessableEntity, "SKILL_REFUSED")
			assert.Equal(t, test.words, reply.Message)
		}
	}
	assert.EqualValues(t, 15*7, calltest.HealthOf(h, "acme/book").Refusals)
}

func TestAnHTTPRefusalDoesNotShowTheCredential(t *testing.T) {
	h := calltest.Start(t, hubtest.WithKeys(t, "the operator's key"))
	h.StoreCredential().Want(http.StatusOK)
	h.Publish(calltest.Idempotent("acme/book"))
	h.Endpoint.Play(hubtest.Answer(http.StatusBadRequest, strings.Repeat("x", 964)+hubtest.Credential+strings.Repeat("x", 100)))
	reply := calltest.Expect(t, calltest.Post(h.Caller, "acme/book", calltest.Hello), http.StatusUnprocessableEntity, "SKILL_REFUSED")
	assert.NotContains(t, reply.Message, "open-")
}

func TestOnlyAnAnswerThatEveryCallerWouldGetOpensTheCircuit(t *testing.T) {
	h := calltest.Start(t)
	for name, test := range map[string]struct {
		status int
		body   string
		code   api.Code
		opens  bool
	}{
		"forbidden": {403, `{"detail": "not your room"}`, api.CodeSkillUnreachable, false},
		"no_route":  {404, `{"detail": "Not Found"}`, api.CodeSkillUnreachable, false},
		"no_app":    {404, `{"message": "Application not found"}`, api.CodeSkillUnreachable, false},
		"gone":      {410, "<h1>Gone</h1>", api.CodeBadReply, false},
		"throttled": {429, `{"detail": "slow down"}`, api.CodeSkillBusy, false},
		"suspended": {402, "Payment required", api.CodeBadReply, false},
		"no_key":    {401, `{"detail": "Not authenticated"}`, api.CodeSkillUnreachable, true},
		"no_post":   {405, `{"detail": "Method Not Allowed"}`, api.CodeSkillUnreachable, true},
		"crashed":   {500, `{"detail": "oops"}`, api.CodeBadReply, true},
	} {
		endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/"+name)).Play(hubtest.Answer(test.status, test.body))
		for range 5 {
			calltest.Refused(t, calltest.Post(h.Caller, "acme/"+name, calltest.Hello), test.code)
		}
		endpoint.Play(hubtest.Echo)
		next := hubtest.Decode[api.GatewayReply](calltest.Post(h.Caller, "acme/"+name, calltest.Hello))
		assert.Equal(t, test.opens, next.Code == string(api.CodeCircuitOpen), name)
	}
}
