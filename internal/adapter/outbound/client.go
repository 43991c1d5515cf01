// Package outbound sends the HTTP requests that go to skills and webhooks.
//
// Publishers choose the URLs, so nothing about the far end is trusted:
//
//   - A [Guard] checks the resolved address at each dial. No proxy is used and no
//     redirect is followed, since either would bypass it.
//   - A reply is at most 4 MiB once decompressed, and one timeout covers all of it.
//   - A request that may have arrived is never sent again. [Failure.Sent] tells
//     the caller whether it is safe to do so.
//   - A [Failure] never quotes the reply, so the hub cannot be used to read a page.
package outbound

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"skillshub/api"
)

const (
	// MaxReplyBytes is the size limit of a reply, once decompressed.
	MaxReplyBytes  = 4 << 20
	maxHeaderBytes = 64 << 10
	webhookTimeout = 10 * time.Second
)

// Client sends HTTP requests. It is safe for concurrent use.
type Client struct {
	transport *http.Transport
}

// New makes a client that dials only what guard passes.
func New(guard *Guard) *Client { return newClient(guard.dialer()) }

// NewUnguarded makes a client for an address that the operator chose. Never give it a publisher's URL.
func NewUnguarded() *Client { return newClient(new(net.Dialer)) }

func newClient(dialer *net.Dialer) *Client {
	// HTTP/1 only: the HTTP/2 transport may retry a request that has already arrived.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &Client{transport: &http.Transport{
		DialContext:            dialer.DialContext,
		Protocols:              &protocols,
		TLSHandshakeTimeout:    30 * time.Second,
		MaxIdleConns:           4096,
		MaxIdleConnsPerHost:    512,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}}
}

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Post delivers a JSON webhook. Any 2xx is success. The error is a *Failure, or
// ctx's own if the caller cancelled.
func (c *Client) Post(ctx context.Context, url string, header http.Header, body []byte) error {
	_, err := c.Ask(ctx, url, header, body, webhookTimeout)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.HTTPStatus/100 == 2 {
		// The webhook arrived, even if its reply could not be read.
		return nil
	}
	return err
}

// Ask is Post for a webhook whose reply matters.
func (c *Client) Ask(ctx context.Context, url string, header http.Header, body []byte, timeout time.Duration) ([]byte, error) {
	var replyHeader http.Header
	status, reply, err := c.Do(ctx, Request{URL: url, Header: header, Body: body, Timeout: timeout, replyHeader: &replyHeader})
	if err == nil && status/100 != 2 {
		failure := StatusFailure(status, "a webhook must answer with a 2xx status")
		failure.RetryAfter = retryAfter(replyHeader.Get("Retry-After"))
		return nil, failure
	}
	return reply, err
}

// Request is a POST of Body, or a GET if Body is nil.
type Request struct {
	URL    string
	Header http.Header
	Body   []byte
	// Timeout runs from the dial to the reply's last byte.
	Timeout time.Duration

	// replyHeader, if not nil, receives the header of the reply.
	replyHeader *http.Header
}

// Do sends a request once. It reads up to MaxReplyBytes+1 bytes, so that the caller can tell a reply that
// is too long. status is set if it arrived, even with an error. The error is as for Post, or UNAVAILABLE
// if the hub had no memory for the reply.
func (c *Client) Do(caller context.Context, r Request) (status int, reply []byte, err error) {
	ctx, cancel := context.WithCancel(caller)
	defer cancel()
	clock := timeout{time.AfterFunc(r.Timeout, cancel), time.Now().Add(r.Timeout)}
	defer clock.Stop()

	// The transport asks for a second connection only if it wrote nothing to the first.
	var sent atomic.Bool
	request, err := newRequest(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { sent.Store(false) },
		GotConn: func(httptrace.GotConnInfo) { sent.Store(true) },
	}), r.URL, r.Header, r.Body)
	if err != nil {
		return 0, nil, err
	}

	response, err := c.transport.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		status = response.StatusCode
		if r.replyHeader != nil {
			*r.replyHeader = response.Header
		}
		reply, err = readReply(caller, response, clock)
	}
	if err == nil {
		return status, reply, nil
	}
	if errors.Is(caller.Err(), context.Canceled) {
		return status, nil, caller.Err()
	}
	if api.CodeOf(err) == api.CodeUnavailable {
		return status, nil, err
	}
	failure := transportFailure(ctx, err, r.Timeout, sent.Load())
	failure.HTTPStatus, failure.Sent = status, sent.Load()
	return status, nil, failure
}

func newRequest(ctx context.Context, url string, header http.Header, body []byte) (*http.Request, error) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil || request.URL.Hostname() == "" || (request.URL.Scheme != "http" && request.URL.Scheme != "https") {
		return nil, Failf(api.ReasonUnreachable, "the endpoint is not a URL; write it as https://host/path")
	}
	// Sized once: a gateway call has a dozen headers, and growing the map shows in a profile.
	request.Header = make(http.Header, len(header)+4)
	request.Header["Content-Type"] = []string{"application/json"}
	request.Header["Accept"] = []string{"application/json"}
	request.Header["User-Agent"] = []string{"skillshub"}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	maps.Copy(request.Header, header)
	// The transport decompresses only if it chose the encoding itself.
	request.Header.Del("Accept-Encoding")

	// Either header lets net/http replay a request that was already written,
	// unless it has a body that cannot be rewound.
	if request.Header.Values("Idempotency-Key") != nil || request.Header.Values("X-Idempotency-Key") != nil {
		request.Body, request.GetBody = io.NopCloser(bytes.NewReader(body)), nil
	}
	return request, nil
}
