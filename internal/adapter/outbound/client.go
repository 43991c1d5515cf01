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
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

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
	// tokens holds access tokens by Identity.OAuth.
	tokens        *lru.Cache[string, *oauth2.Token]
	tokenRequests singleflight.Group
}

// New makes a client that dials only what guard passes.
func New(guard *Guard) *Client { return newClient(guard.dialer()) }

// NewUnguarded makes a client for an address that the operator chose. Never give it a publisher's URL.
func NewUnguarded() *Client { return newClient(new(net.Dialer)) }

func newClient(dialer *net.Dialer) *Client {
	// HTTP/1 only: the HTTP/2 transport may retry a request that has already arrived.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	tokens, _ := lru.New[string, *oauth2.Token](cachedTokens) // fails only for a size below 1
	return &Client{tokens: tokens, transport: &http.Transport{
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
func (c *Client) Ask(ctx context.Context, url string, header http.Header, body []byte, timeout time.Duration) (reply []byte, err error) {
	err = c.Exchange(ctx, Request{URL: url, Header: header, Body: body, Timeout: timeout}, func(response *Response) (err error) {
		if reply, err = response.ReadAll(); err == nil && response.StatusCode/100 != 2 {
			failure := StatusFailure(response.StatusCode, "a webhook must answer with a 2xx status")
			failure.RetryAfter = RetryAfter(response.Header.Get("Retry-After"))
			reply, err = nil, failure
		}
		return err
	})
	return reply, err
}

// Request is one HTTP request.
type Request struct {
	// Method is POST if it is empty, or GET if Body is nil too.
	Method string
	URL    string
	Header http.Header
	Body   []byte
	// Identity gives the credential. It must have been through Authorize.
	Identity Identity
	// Timeout runs from the dial to the reply's last byte.
	Timeout time.Duration
	// Acts is true if even a GET must not arrive twice.
	Acts bool
}

// Do sends a request once. It reads up to MaxReplyBytes+1 bytes, so that the caller can tell a reply that
// is too long. status is set if it arrived, even with an error. The error is as for Exchange.
func (c *Client) Do(ctx context.Context, r Request) (status int, reply []byte, err error) {
	err = c.Exchange(ctx, r, func(response *Response) (err error) {
		status = response.StatusCode
		reply, err = response.ReadAll()
		return err
	})
	return status, reply, err
}

// Exchange sends a request once, and has read take its response. read returns a *Failure, or the error
// that reading met. Exchange's error is as for Post, or UNAVAILABLE if the hub had no memory for the reply.
func (c *Client) Exchange(caller context.Context, r Request, read func(*Response) error) error {
	ctx, cancel := context.WithCancel(caller)
	defer cancel()
	clock := timeout{time.AfterFunc(r.Timeout, cancel), time.Now().Add(r.Timeout)}
	defer clock.Stop()

	// The transport asks for a second connection only if it wrote nothing to the first.
	var sent atomic.Bool
	request, err := newRequest(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { sent.Store(false) },
		GotConn: func(httptrace.GotConnInfo) { sent.Store(true) },
	}), r)
	if err != nil {
		return err
	}

	status := 0
	response, err := c.transport.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		if status = response.StatusCode; status == http.StatusUnauthorized {
			c.tokens.Remove(r.Identity.OAuth)
		}
		err = read(&Response{Response: response, Abort: cancel, caller: caller, clock: clock})
	}
	failure, explained := err.(*Failure) //nolint:errorlint // one that the dialer wrapped is transportFailure's to explain
	switch {
	case err == nil || api.CodeOf(err) == api.CodeUnavailable:
		return err
	case errors.Is(caller.Err(), context.Canceled):
		return caller.Err()
	case !explained:
		failure = transportFailure(ctx, err, r.Timeout.Round(time.Millisecond), sent.Load())
	}
	failure.HTTPStatus, failure.Sent = status, sent.Load()
	return failure
}

// Connect checks that a URL's host takes connections, and sends nothing.
func (c *Client) Connect(ctx context.Context, address string, timeout time.Duration) error {
	request, err := newRequest(ctx, Request{URL: address})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := c.transport.DialContext(ctx, "tcp", net.JoinHostPort(request.URL.Hostname(), cmp.Or(request.URL.Port(), request.URL.Scheme)))
	if err != nil {
		return transportFailure(ctx, err, timeout, false)
	}
	return conn.Close()
}

func newRequest(ctx context.Context, r Request) (*http.Request, error) {
	method, header, body := http.MethodPost, r.Header, r.Body
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.Method, method), r.URL, bytes.NewReader(body))
	if err != nil || request.URL.Hostname() == "" || (request.URL.Scheme != "http" && request.URL.Scheme != "https") {
		return nil, Failf(api.ReasonUnreachable, "the endpoint is not a URL; write it as https://host/path")
	}
	// Sized once: a gateway call has a dozen headers, and growing the map shows in a profile.
	request.Header = make(http.Header, len(header)+4)
	if r.Method == "" {
		request.Header["Content-Type"] = []string{"application/json"}
	}
	request.Header["Accept"] = []string{"application/json"}
	request.Header["User-Agent"] = []string{"skillshub"}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	maps.Copy(request.Header, header)
	r.Identity.addCredential(request)
	// The transport decompresses only if it chose the encoding itself.
	request.Header.Del("Accept-Encoding")

	// A safe method, or either header, lets net/http replay a request that was already
	// written, unless it has a body that cannot be rewound.
	safe := slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, request.Method)
	if safe && r.Acts || request.Header.Values("Idempotency-Key") != nil || request.Header.Values("X-Idempotency-Key") != nil {
		request.Body, request.GetBody = io.NopCloser(bytes.NewReader(body)), nil
	}
	return request, nil
}
