package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// connections is how many requests are in flight under load.
	connections    = 8
	requestTimeout = 2 * time.Minute
)

// call is a request and the only status that may answer it.
type call struct {
	method, path string
	token        string
	body         []byte
	want         int
}

// client is the ordinary net/http client, keeping its connections to one server. It is for all but the load.
type client struct {
	url  string
	http *http.Client
}

func newClient(url string) *client {
	return &client{url, &http.Client{Transport: &http.Transport{
		MaxConnsPerHost:       connections,
		MaxIdleConnsPerHost:   connections,
		DisableCompression:    true,
		ResponseHeaderTimeout: requestTimeout,
	}}}
}

// fetch returns the reply's body.
func (c *client) fetch(ctx context.Context, call call) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, call.method, c.url+call.path, bytes.NewReader(call.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream") // as MCP requires
	if call.token != "" {
		request.Header.Set("Authorization", "Bearer "+call.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	return reply, call.checkStatus(response.StatusCode, reply)
}

func (c call) checkStatus(status int, reply []byte) error {
	if status != c.want {
		return fmt.Errorf("%s %s answered %d, not %d: %.500q", c.method, c.path, status, c.want, reply)
	}
	return nil
}

// inParallel does jobs 0 to n-1, one for each connection at a time, until one fails.
func inParallel(ctx context.Context, n int, job func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range connections {
		group.Go(func() error {
			for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
				if err := job(ctx, i-1); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
