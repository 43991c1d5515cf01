// Package openapi imports the operations of an OpenAPI document, and calls them over HTTP.
package openapi

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/openapi"
	"skillshub/internal/transport"
)

const probeTimeout = 10 * time.Second

// Transport calls HTTP services.
type Transport struct {
	transport.NoTasks
	client *outbound.Client
	// parsing lets one large document be parsed at a time, since that takes many times its size.
	parsing chan struct{}
}

// New returns a transport that sends its requests with client.
func New(client *outbound.Client) *Transport {
	return &Transport{client: client, parsing: make(chan struct{}, 1)}
}

// Invoke sends the request that the skill's operation describes.
func (t *Transport) Invoke(ctx context.Context, target transport.Target, call transport.Call) (reply transport.Reply, err error) {
	op := target.Manifest.Upstream.Operation
	if op == nil {
		return reply, outbound.Failf(api.ReasonNotProtocol, "the manifest names no operation: sync its source")
	}
	request, err := openapi.NewRequest(target.Endpoint, op, call.Request.Params)
	if err != nil {
		return transport.Refusal(api.CodeInvalidParam, err.Error()), nil
	}
	identity, err := t.client.Authorize(ctx, target.Identity, call.Timeout)
	if err != nil {
		return reply, err
	}
	header := http.Header(request.Header)
	maps.Copy(header, call.Header)
	err = t.client.Exchange(ctx, outbound.Request{
		Method: op.Method, URL: request.URL, Header: header, Body: request.Body, Identity: identity, Timeout: call.Timeout,
		Acts: !target.Manifest.Idempotent,
	}, func(response *outbound.Response) (err error) {
		reply, err = readReply(response, identity)
		return err
	})
	return reply, err
}

// Verify only connects to the service: no request is sure to be harmless.
func (t *Transport) Verify(ctx context.Context, target transport.Target, _ transport.Check) (transport.Report, error) {
	return transport.Listed(t.client.Connect(ctx, target.Endpoint, probeTimeout))
}

// VerifyMayAct is false, since Verify sends no request.
func (*Transport) VerifyMayAct(*manifest.Manifest) bool { return false }

// CheckSource requires either a URL or a document.
func (*Transport) CheckSource(settings api.SourceSettings) (faults []api.Fault) {
	if (settings.URL == "") == (settings.Document == "") {
		faults = append(faults, api.Faultf("/url", "required", "give either url, the document's address, or document, its text"))
	}
	if len(settings.Document) > api.MaxDocumentBytes {
		faults = append(faults, api.Faultf("/document", "too_large", "%s", documentTooLarge))
	}
	if settings.TrustAnnotations {
		faults = append(faults, api.Faultf("/trust_annotations", "not_allowed", "only an MCP server has annotations: leave it out"))
	}
	return faults
}

// invalid turns a fault in a document into SOURCE_FAILED, and keeps its place.
func invalid(err error) error {
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok {
		return err
	}
	first := cmp.Or(append(problem.Errors, api.Fault{Message: problem.Detail})...)
	failed := transport.SourceFailed(api.ReasonInvalidDocument, "the document cannot be read: %s", first.Message)
	failed.Errors = problem.Errors
	return failed
}
