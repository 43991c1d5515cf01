package main

import (
	"bytes"
	"context"
	"fmt"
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

// client is the ordinary net/http client, keeping its connections to one server.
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

// send replaces what is in reply with the reply's body.
func (c *client) send(ctx context.Context, call call, reply *bytes.Buffer) error {
	request, err := http.NewRequestWithContext(ctx, call.method, c.url+call.path, bytes.NewReader(call.body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if call.token != "" {
		request.Header.Set("Authorization", "Bearer "+call.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply.Reset()
	if _, err := reply.ReadFrom(response.Body); err != nil {
		return err
	}
	if response.StatusCode != call.want {
		return fmt.Errorf("%s %s answered %d, not %d: %.500q", call.method, call.path, response.StatusCode, call.want, reply.Bytes())
	}
	return nil
}

func (c *client) fetch(ctx context.Context, call call) ([]byte, error) {
	var reply bytes.Buffer
	err := c.send(ctx, call, &reply)
	return reply.Bytes(), err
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
