// Package endpoint reaches skills that serve the hub's invoke protocol at a URL of their own.
package endpoint

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/transport"
	"skillshub/internal/transport/protocol"
)

// Transport calls endpoints.
type Transport struct {
	protocol.Verifier
	client *outbound.Client
}

// New returns a transport that sends its requests with client.
func New(client *outbound.Client) *Transport {
	t := &Transport{client: client}
	t.Verifier = protocol.NewVerifier(t.Invoke, func(target transport.Target) string { return target.Endpoint })
	return t
}

// Invoke posts the request to the endpoint. Missing params are sent as an empty object.
func (t *Transport) Invoke(ctx context.Context, target transport.Target, call transport.Call) (transport.Reply, error) {
	if len(call.Request.Params) == 0 {
		call.Request.Params = json.RawMessage("{}")
	}
	body, err := protocol.Encode(call.Request)
	if err != nil {
		return transport.Reply{}, err
	}
	return t.send(ctx, target, outbound.Request{URL: target.Endpoint, Header: call.Header, Body: body, Timeout: call.Timeout})
}

// Poll gets the task's progress URL.
func (t *Transport) Poll(ctx context.Context, target transport.Target, progressURL string, timeout time.Duration) (transport.Reply, error) {
	return t.send(ctx, target, outbound.Request{URL: progressURL, Timeout: timeout})
}

// send accepts a valid envelope at any HTTP status but 401 and 403.
func (t *Transport) send(ctx context.Context, target transport.Target, request outbound.Request) (transport.Reply, error) {
	identity, err := t.client.Authorize(ctx, target.Identity, request.Timeout)
	if err != nil {
		return transport.Reply{}, err
	}
	header := make(http.Header, len(request.Header)+5)
	maps.Copy(header, request.Header)
	if err := identity.Apply(header, "", request.Body); err != nil {
		return transport.Reply{}, err
	}
	header.Set(api.HeaderVersion, target.Manifest.Version)
	request.Header, request.Identity = header, identity

	status, body, err := t.client.Do(ctx, request)
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return transport.Reply{}, outbound.StatusFailure(status, "")
	}
	if err != nil {
		return transport.Reply{}, err
	}
	envelope, err := protocol.ReadEnvelope(body)
	if err != nil && status == http.StatusTooManyRequests {
		return transport.Reply{}, outbound.StatusFailure(status, "try again later")
	} else if err != nil {
		// An HTTP error in answer to a poll is about the poll, and does not end the task.
		if refusal, refused := readRefusal(status, body, target.Identity); refused && request.Body != nil {
			return refusal, nil
		}
		return transport.Reply{}, outbound.StatusFailure(status, err.Error())
	}
	envelope.Message = identity.Redact(envelope.Message)
	return transport.Reply{Envelope: envelope, HTTPStatus: status}, nil
}
