package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
)

// This file holds what the transports of imported kinds share: their servers do not speak the hub's invoke protocol.

// NoTasks is embedded by a transport whose skills never answer "in_progress".
type NoTasks struct{}

// Poll finds no task.
func (NoTasks) Poll(context.Context, Target, string, time.Duration) (Reply, error) {
	return Reply{}, outbound.Failf(api.ReasonNotFound, "skills of this kind have no tasks")
}

// Refusal is a reply that turns one call down, and says nothing against the skill.
func Refusal(code api.Code, message string) Reply {
	return Reply{Envelope: api.Envelope{Status: api.StatusError, Code: string(code), Message: message}, HTTPStatus: code.Status()}
}

// RateLimited passes an upstream's 429 on.
func RateLimited(response *http.Response) Reply {
	reply := Refusal(api.CodeRateLimited, "the upstream is limiting its calls: retry later")
	reply.UpstreamStatus, reply.RetryAfter = response.StatusCode, outbound.RetryAfter(response.Header.Get("Retry-After"))
	return reply
}

// StatusFailure returns the failure for an upstream's HTTP status.
func StatusFailure(status int) *outbound.Failure {
	reason, advice := api.ReasonNotProtocol, "see its log"
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		reason, advice = api.ReasonUnauthorized, "the namespace's admin must store a credential that it accepts"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusGone:
		reason, advice = api.ReasonNotFound, "check the source's URL"
	case status/100 == 3:
		advice = "the hub follows no redirect, so give the source the final URL"
	}
	failure := outbound.Failf(reason, "the upstream answered HTTP %d: %s", status, advice)
	failure.HTTPStatus, failure.Sent = status, true
	return failure
}

// AsResult returns a JSON object as it is, and other JSON as {"value": ...}. It reports false for what is not JSON.
func AsResult(text []byte) (json.RawMessage, bool) {
	value := jsontext.Value(text)
	if !value.IsValid() {
		// Repeated keys and broken UTF-8 are a service's own affair, but nothing downstream should meet them.
		var lenient any
		if !json.Valid(text) || decodeExactly(text, &lenient) != nil {
			return nil, false
		}
		value, _ = json.Marshal(lenient) // it came from JSON
	}
	_ = value.Compact() // it is valid
	if value.Kind() != '{' {
		return json.RawMessage(`{"value":` + string(value) + "}"), true
	}
	return json.RawMessage(value), true
}

// Listed returns what Verify does, for a check that called no tool and ended with err.
func Listed(err error) (Report, error) {
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		problem := api.Problemf(api.CodeSmokeFailed, "%s", failure.Message)
		problem.Reason, err = failure.Reason, problem
	}
	return Report{Smoke: api.Smoke{Level: api.SmokeListed}}, err
}

func decodeExactly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}
