package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/api/internal/exactjson"
)

// The largest reply is a package's zip: 64 MiB of files, and their headers.
const maxReplyBytes = 80 << 20

// reply is a response whose body has been read.
type reply struct {
	request *http.Request
	status  int
	header  http.Header
	body    []byte
}

// call sends body as JSON, unless it is nil, and decodes the answer.
func call[T any](ctx context.Context, c *Client, method, path string, body any) (*T, error) {
	var payload []byte
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return nil, fmt.Errorf("encode the request: %w", err)
		}
	}
	answer, err := c.send(ctx, method, path, payload)
	if err != nil {
		return nil, err
	}
	return decode[T](answer)
}

// decode rejects JSON that sets no field of T, since it must come from some other service.
func decode[T any](answer *reply) (*T, error) {
	var value T
	if exactjson.Unmarshal(answer.body, &value) != nil || reflect.ValueOf(value).IsZero() {
		return nil, answer.notHub()
	}
	return &value, nil
}

// document gets a body that is not decoded.
func (c *Client) document(ctx context.Context, path string) ([]byte, error) {
	answer, err := c.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	if answer.mediaType() == "text/html" {
		return nil, answer.notHub()
	}
	return answer.body, nil
}

// remove sends a DELETE whose reply has no body.
func (c *Client) remove(ctx context.Context, path string) error {
	return c.expectNoContent(ctx, http.MethodDelete, path, nil)
}

func (c *Client) expectNoContent(ctx context.Context, method, path string, body []byte) error {
	answer, err := c.send(ctx, method, path, body)
	if err == nil && answer.status != http.StatusNoContent {
		return answer.notHub()
	}
	return err
}

// send retries rate-limited requests, and returns a reply only if it is a success.
func (c *Client) send(ctx context.Context, method, path string, body []byte) (*reply, error) {
	for attempt := 0; ; attempt++ {
		answer, err := c.exchange(ctx, method, path, body)
		if err != nil {
			return nil, err
		}
		if answer.status < http.StatusMultipleChoices {
			return answer, nil
		}
		pause := answer.retryAfter()
		if answer.status != http.StatusTooManyRequests || attempt >= c.retries || pause > c.maxPause {
			return nil, answer.refusal()
		}
		c.onPause(pause)
		if err := sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Client) exchange(ctx context.Context, method, path string, body []byte) (*reply, error) {
	response, err := c.open(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return read(response)
}

func (c *Client) open(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	base, err := url.Parse(c.baseURL)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" || base.RawQuery+base.Fragment != "" {
		return nil, fmt.Errorf("%q is not a hub's URL: write it like http://127.0.0.1:8080", c.baseURL)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("build the request: %w", err)
	}
	request.Header = c.header.Clone()
	if len(body) > 0 {
		request.Header.Set("Content-Type", contentType(body))
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return nil, fmt.Errorf("no answer from a hub at %s: %w", base.Redacted(), err)
	}
	return response, nil
}

func contentType(body []byte) string {
	switch {
	case bytes.HasPrefix(body, []byte("PK\x03\x04")):
		return "application/zip"
	case bytes.HasPrefix(body, []byte("\x1f\x8b")):
		return "application/gzip"
	case json.Valid(body):
		return "application/json"
	}
	return "application/yaml"
}

func read(response *http.Response) (*reply, error) {
	content, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if err != nil {
		return nil, fmt.Errorf("read the reply from %s: %w", response.Request.URL.Host, err)
	}
	return &reply{response.Request, response.StatusCode, response.Header, content}, nil
}

func (r *reply) retryAfter() time.Duration {
	value := r.header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return time.Second
}

func (r *reply) mediaType() string {
	mediaType, _, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
	return mediaType
}

func (r *reply) refusal() error {
	var problem api.Problem
	if r.mediaType() != "application/problem+json" || json.Unmarshal(r.body, &problem) != nil || problem.Code == "" {
		return r.notHub()
	}
	return &problem
}

func (r *reply) notHub() error {
	what := fmt.Sprintf("HTTP %d of type %q", r.status, r.mediaType())
	if location := r.header.Get("Location"); location != "" {
		what = fmt.Sprintf("a redirect to %q", location)
	}
	return fmt.Errorf("%w: %s %s gave %s; check the URL, and any proxy in front of the hub",
		ErrNotHub, r.request.Method, r.request.URL.Redacted(), what)
}
