// Package client calls a hub's REST API.
//
// The hub's errors are returned as an [*api.Problem], so [api.CodeOf] tells what went wrong. A reply that
// no hub would send wraps [ErrNotHub]. A rate-limited request is retried after its Retry-After; nothing
// else is retried, and no redirect is followed. A call to a skill is retried only if it has a request_id,
// and fails with an [*InvokeError]. Lists are iterators that fetch pages as they are needed. The context
// bounds each call.
//
// When a skill that [Client.Discover] found in the last ten minutes is called or reported, the search's words go
// with it as found_by, until one call succeeds. The hub learns from them. [WithoutFoundBy] turns that off.
package client

import (
	"errors"
	"net/http"
	"strings"
	"time"
)

const (
	defaultRetries = 3
	// A longer Retry-After is returned as an error, for the caller to handle.
	defaultMaxPause = 30 * time.Second
)

// ErrNotHub means that something answered, but not as a hub does.
var ErrNotHub = errors.New("the reply is not a Skills Hub's")

// Client talks to one hub. It is safe for concurrent use.
type Client struct {
	baseURL string
	token   string
	http    *http.Client
	retries int
	header  http.Header
	recent  *recentHits

	maxPause time.Duration
	onPause  func(time.Duration)
}

// Option adjusts a Client.
type Option func(*Client)

// WithHTTPClient sends requests with the given client's transport and timeout.
func WithHTTPClient(httpClient *http.Client) Option {
	return func(c *Client) { *c.http = *httpClient }
}

// WithRetries sets how many times a rate-limited request is retried. The default is 3.
func WithRetries(retries int) Option {
	return func(c *Client) { c.retries = retries }
}

// WithPatience sets the longest Retry-After to wait for, 30 seconds by default. announce is called before
// each wait.
func WithPatience(longest time.Duration, announce func(pause time.Duration)) Option {
	return func(c *Client) { c.maxPause, c.onPause = longest, announce }
}

// WithHeader adds a header, such as traceparent, to every request. An empty value adds none.
func WithHeader(name, value string) Option {
	return func(c *Client) {
		if value != "" {
			c.header.Set(name, value)
		}
	}
}

// New returns a client for the hub at baseURL. An empty token calls anonymously.
func New(baseURL, token string, options ...Option) *Client {
	c := &Client{
		baseURL: strings.TrimRight(strings.TrimSpace(baseURL), "/"),
		token:   strings.TrimSpace(token),
		http:    &http.Client{},
		retries: defaultRetries,
		header:  http.Header{},
		recent:  &recentHits{},

		maxPause: defaultMaxPause,
		onPause:  func(time.Duration) {},
	}
	for _, option := range options {
		option(c)
	}
	// Following a redirect would turn a POST into a GET, which may then succeed.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c
}
