package client

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

// InvokeError is a call or a task that ended without a result.
type InvokeError struct {
	Reply *api.GatewayReply
	// HTTPStatus tells a refusal (4xx) from a failure (5xx). It is 0 for a task.
	HTTPStatus int
}

func (e *InvokeError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the reply as an [*api.Problem], so that [api.CodeOf] finds its code, whether the hub's or
// the skill's.
func (e *InvokeError) Unwrap() error {
	return &api.Problem{
		Title: e.Reply.Message, Status: e.HTTPStatus, Code: api.Code(e.Reply.Code), Detail: e.Reply.Message,
		Errors: append([]api.Fault{}, e.Reply.Errors...), Successor: e.Reply.Successor, RequestID: e.Reply.RequestID,
	}
}

// Invoke calls a skill through the gateway. An empty range means the current
// version. A reply that is neither ok nor in_progress is returned together with an
// [*InvokeError]. Pass one that is in_progress to [Client.Wait].
func (c *Client) Invoke(ctx context.Context, namespace, name, versionRange string, request api.GatewayRequest) (*api.GatewayReply, error) {
	return c.invokeHit(ctx, namespace+"/"+name, query{"version": versionRange}.on(skillPath(namespace, name)+"/invoke"), request)
}

// InvokeCapability is [Client.Invoke] for a capability's provider: the bound one,
// or else the best in request.Namespaces.
func (c *Client) InvokeCapability(ctx context.Context, capability string, request api.GatewayRequest) (*api.GatewayReply, error) {
	return c.invoke(ctx, capabilityPath(capability)+"/invoke", request)
}

// invokeHit is invoke, with the words of a recent search that found the named skill.
func (c *Client) invokeHit(ctx context.Context, name, path string, request api.GatewayRequest) (*api.GatewayReply, error) {
	if request.FoundBy != "" {
		return c.invoke(ctx, path, request)
	}
	words, restore := c.recent.take(name)
	taught := request
	taught.FoundBy = words
	reply, err := c.invoke(ctx, path, taught)
	switch {
	case err == nil || words == "":
	case refusesFoundBy(err):
		return c.invoke(ctx, path, request)
	default:
		restore()
	}
	return reply, err
}

func (c *Client) invoke(ctx context.Context, path string, request api.GatewayRequest) (*api.GatewayReply, error) {
	payload, err := json.Marshal(request)
	if err != nil {
		return nil, fmt.Errorf("encode the request: %w", err)
	}
	for attempt := 0; ; attempt++ {
		answer, err := c.exchange(ctx, http.MethodPost, path, payload)
		if err != nil {
			return nil, err
		}
		// Without an id, the hub cannot tell a retry from a second call.
		repeatable := request.RequestID != "" && answer.status == http.StatusTooManyRequests
		pause := answer.retryAfter()
		if !repeatable || attempt >= c.retries || pause > c.maxPause {
			state, ok := parseState(answer.body)
			if !ok {
				return nil, answer.refusal()
			}
			return state, failureOf(state, answer.status)
		}
		if err := sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func parseState(body []byte) (*api.GatewayReply, bool) {
	var state api.GatewayReply
	if json.Unmarshal(body, &state) != nil {
		return nil, false
	}
	switch state.Status {
	case api.StatusOK:
		return &state, state.Result != nil
	case api.StatusInProgress:
		return &state, state.TaskID != ""
	case api.StatusError, api.StatusTimeout:
		return &state, true
	}
	return nil, false
}

func failureOf(state *api.GatewayReply, httpStatus int) error {
	if state.Status == api.StatusOK || state.Status == api.StatusInProgress {
		return nil
	}
	return &InvokeError{Reply: state, HTTPStatus: httpStatus}
}

// CallFilter narrows the call log. An empty field matches everything.
type CallFilter struct {
	TraceID   string
	RequestID string
	// Skill is "namespace/name".
	Skill string
	// Caller is a token's id or name, or a provider's subject.
	Caller string
	// Failed keeps only the calls that ended in an error or a timeout.
	Failed bool
}

// Calls lists the call log, newest first.
func (c *Client) Calls(ctx context.Context, filter CallFilter) iter.Seq2[api.Call, error] {
	params := query{"trace_id": filter.TraceID, "request_id": filter.RequestID, "skill": filter.Skill, "caller": filter.Caller}
	if filter.Failed {
		params["failed"] = "true"
	}
	return list[api.Call](ctx, c, "/v1/calls", params)
}

func capabilityPath(capability string) string {
	return "/v1/capabilities/" + url.PathEscape(capability)
}

// Bindings lists the capabilities whose provider an admin has chosen.
func (c *Client) Bindings(ctx context.Context) iter.Seq2[api.Binding, error] {
	return list[api.Binding](ctx, c, "/v1/capabilities", nil)
}

// Bind chooses a capability's provider: "namespace/name", with "@range" if wanted.
func (c *Client) Bind(ctx context.Context, capability, skill string) (*api.Binding, error) {
	return call[api.Binding](ctx, c, http.MethodPut, capabilityPath(capability), api.Binding{Skill: skill})
}

// Unbind undoes Bind.
func (c *Client) Unbind(ctx context.Context, capability string) error {
	return c.remove(ctx, capabilityPath(capability))
}
