package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/transport"
)

var (
	errSessionEnded = errors.New("the server ended the session")
	errAsksUser     = errors.New("the server asked for input")
)

// rateLimited is a 429, which a call passes on.
type rateLimited struct{ reply transport.Reply }

func (r *rateLimited) Error() string { return "the server answered HTTP 429: try again later" }

// asFailure turns this package's own errors into failures. None of those requests can have acted.
func asFailure(err error) error {
	if _, limited := errors.AsType[*rateLimited](err); limited || errors.Is(err, errSessionEnded) || errors.Is(err, errAsksUser) {
		return outbound.Failf(api.ReasonUnreachable, "%v", err)
	}
	return err
}

func notMCP(trouble string) *outbound.Failure {
	return &outbound.Failure{Reason: api.ReasonNotProtocol, Message: "the server does not answer as MCP says: " + trouble, Sent: true}
}

func rpcFailure(answer message, identity outbound.Identity) *outbound.Failure {
	failure := outbound.Failf(api.ReasonNotProtocol, "the server answered with the error %.20s: %.500q",
		answer.failure.Get("code").Text(), identity.Redact(answer.failure.Get("message").Str()))
	failure.Sent = true
	return failure
}

// redirected names the URL to give instead. It leaves out the user and the query, where a credential may be.
func redirected(response *outbound.Response, identity outbound.Identity) *outbound.Failure {
	failure := transport.StatusFailure(response.StatusCode)
	if to, err := response.Location(); err == nil {
		bare := url.URL{Scheme: to.Scheme, Host: to.Host, Path: identity.Redact(to.Path)}
		failure.Message += fmt.Sprintf("; it redirects to %.300s", &bare)
	}
	return failure
}

// message is a JSON-RPC message. A request has a method, and an answer a result or a failure.
type message struct{ id, method, result, failure jsonyaml.Value }

// parseMessage returns an empty message for anything that is not JSON.
func parseMessage(data []byte) (m message) {
	if !json.Valid(data) {
		return m
	}
	for name, value := range jsonyaml.ValueOf(data).Members() {
		switch {
		case value.IsNull():
		case name == "id":
			m.id = value
		case name == "method":
			m.method = value
		case name == "result":
			m.result = value
		case name == "error" && value.IsObject():
			m.failure = value
		}
	}
	return m
}

func (m message) isAnswer() bool { return m.result.Exists() || m.failure.Exists() }

func (m message) isRequest() bool { return m.method.Exists() && m.id.Exists() }

// event is one server-sent event.
type event struct {
	name string
	data []byte
}

// events reads a stream whose events have at most limit bytes. It ends with an error, which is io.ErrUnexpectedEOF if the stream just ends.
func events(stream io.Reader, limit int) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, limit)
		var next event
		for len(next.data) <= limit && lines.Scan() {
			field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
			switch value = bytes.TrimPrefix(value, []byte(" ")); {
			case string(field) == "event":
				next.name = string(value)
			case string(field) == "data":
				next.data = append(append(next.data, value...), '\n')
			case len(lines.Bytes()) == 0:
				if next.data != nil && !yield(next, nil) {
					return
				}
				next = event{}
			}
		}
		switch err := lines.Err(); {
		case len(next.data) > limit || errors.Is(err, bufio.ErrTooLong):
			yield(event{}, outbound.TooLarge(limit))
		case err != nil:
			yield(event{}, err)
		default:
			yield(event{}, io.ErrUnexpectedEOF)
		}
	}
}
