// Package mcp imports the tools of an MCP server, and calls them. It speaks Streamable
// HTTP with and without "initialize", and the older HTTP+SSE.
//
// It does not use the SDK's client, which reads a result's numbers as floats, fails a whole
// listing on one odd tool, and cannot say whether a failed call reached the server.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/limits"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
)

// The JSON-RPC errors that the hub tells apart.
const (
	codeInvalidParams     = "-32602"
	codeInternalError     = "-32603"
	codeMissingCapability = "-32021"
	codeURLElicitation    = "-32042"
)

// unknownTool tells apart the two meanings that MCP gives to "invalid params".
var unknownTool = regexp.MustCompile(`(?i)unknown tool|tool \S+ not found|tool not found`)

// Transport calls MCP servers.
type Transport struct {
	transport.NoTasks
	client   *outbound.Client
	sessions pool
}

// New returns a transport that sends its requests with client.
func New(client *outbound.Client) *Transport {
	return &Transport{client: client, sessions: pool{open: map[sessionKey]*pooled{}}}
}

// Close ends the open sessions.
func (t *Transport) Close() { t.sessions.close() }

// Invoke calls the skill's tool, in its caller's own session.
func (t *Transport) Invoke(ctx context.Context, target transport.Target, call transport.Call) (transport.Reply, error) {
	deadline := time.Now().Add(call.Timeout)
	identity, err := t.client.Authorize(ctx, target.Identity, call.Timeout)
	if err != nil {
		return transport.Reply{}, err
	}
	name, arguments := target.Manifest.Upstream.Name, cmp.Or(jsonyaml.ValueOf(call.Request.Params), "{}")
	r := request{
		method: "tools/call", params: `"name":` + string(jsonyaml.Quote(name)) + `,"arguments":` + string(arguments),
		header: http.Header{}, identity: identity, deadline: deadline, limit: outbound.MaxReplyBytes,
	}
	maps.Copy(r.header, call.Header)
	r.header.Set("Mcp-Name", headerValue(name))
	mirrorArguments(r.header, target.Manifest.InputSchema, arguments)

	key := sessionKey{target.Manifest.Namespace, target.Endpoint, call.Caller, cmp.Or(target.Identity.OAuth, target.Identity.Value)}
	answer, err := t.send(ctx, key, r)
	if errors.Is(err, errSessionEnded) {
		// The server refused the request before reading it, so it cannot have acted.
		answer, err = t.send(ctx, key, r)
	}
	if limited, ok := errors.AsType[*rateLimited](err); ok {
		return limited.reply, nil
	} else if errors.Is(err, errAsksUser) {
		return inputRequired(), nil
	} else if err != nil {
		return transport.Reply{}, asFailure(err)
	}
	if err := limits.ReservationOf(ctx).ForDecoding(context.WithoutCancel(ctx), []byte(answer.result)); err != nil {
		return transport.Reply{}, err
	}
	return readResult(answer, identity)
}

func (t *Transport) send(ctx context.Context, key sessionKey, r request) (message, error) {
	p := t.sessions.acquire(key)
	defer t.sessions.release(p)
	s, err := p.session(ctx, r.deadline, func() (*session, error) { return connect(ctx, t.client, key.url, r) })
	if err != nil {
		return message{}, err
	}
	return s.call(ctx, r)
}

func readResult(answer message, identity outbound.Identity) (transport.Reply, error) {
	if answer.failure.Exists() {
		text := identity.Redact(answer.failure.Get("message").Str())
		switch code := answer.failure.Get("code").Text(); {
		case code == codeMissingCapability || code == codeURLElicitation:
			return inputRequired(), nil
		case code == codeInvalidParams && !unknownTool.MatchString(text):
			return transport.Refusal(api.CodeToolError, text), nil
		}
		return transport.Reply{}, rpcFailure(answer, identity)
	}
	object, valid := transport.AsResult([]byte(answer.result))
	if !valid || !answer.result.IsObject() {
		return transport.Reply{}, notMCP("the tool's result is not an object")
	}
	fields := maps.Collect(jsonyaml.ValueOf(identity.RedactResult(object)).Members())
	content := fields["content"]
	if !content.IsArray() {
		content = "[]"
	}
	switch structured := fields["structuredContent"]; {
	case fields["resultType"].Str() == "input_required":
		return inputRequired(), nil
	case fields["isError"] == "true":
		reason := identity.Redact(cmp.Or(textOf(content), structured.NormalText()))
		return transport.Refusal(api.CodeToolError, cmp.Or(reason, "the tool failed, and gave no reason")), nil
	case structured.IsObject():
		return success(structured, content), nil
	case !structured.IsNull():
		return success(`{"value":`+structured+`}`, content), nil
	}
	return success(`{"content":`+content+`}`, content), nil
}

func success(result, content jsonyaml.Value) transport.Reply {
	envelope := api.Envelope{Status: api.StatusOK, Result: json.RawMessage(result)}
	return transport.Reply{Envelope: envelope, HTTPStatus: http.StatusOK, Content: json.RawMessage(content)}
}

func inputRequired() transport.Reply {
	return transport.Refusal(api.CodeInputRequired, "the tool asked its user a question, which the hub cannot pass on: give it all in the params")
}

func textOf(content jsonyaml.Value) string {
	var texts []string
	for _, block := range content.Items() {
		texts = append(texts, block.Get("text").Str())
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// Verify lists the server's tools. A full check also requires the skill's tool among them.
func (t *Transport) Verify(ctx context.Context, target transport.Target, check transport.Check) (transport.Report, error) {
	tools, incomplete, err := t.list(ctx, target.Endpoint, request{identity: target.Identity})
	name := target.Manifest.Upstream.Name
	listed := slices.ContainsFunc(tools, func(tool jsonyaml.Value) bool { return tool.Get("name").Str() == name })
	if err == nil && check == transport.Full && !listed && incomplete == "" {
		err = outbound.Failf(api.ReasonNotFound, "the server does not list the tool %q", name)
	}
	return transport.Listed(err)
}

// VerifyMayAct is false, since Verify calls no tool.
func (*Transport) VerifyMayAct(*manifest.Manifest) bool { return false }
