package hubtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
)

// Caller sends one token's requests to one replica.
type Caller struct {
	// URL is the replica's.
	URL            string
	Token, TokenID string
	// Client is the Go client. It does not wait out rate limits.
	Client *client.Client
	// Header is sent with each raw request.
	Header http.Header

	t        testing.TB
	server   *httptest.Server
	endpoint *Endpoint
}

func newCaller(t testing.TB, server *httptest.Server, endpoint *Endpoint, token string) *Caller {
	t.Helper()
	header := http.Header{}
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return &Caller{
		URL: server.URL, Token: token, Header: header, t: t, server: server, endpoint: endpoint,
		Client: client.New(server.URL, token, client.WithHTTPClient(server.Client()), client.WithRetries(0)),
	}
}

// Do sends a request. A string or []byte body goes as it is, and any other as
// JSON. It may be called from any goroutine.
func (c *Caller) Do(method, path string, body any) *Reply {
	c.t.Helper()
	reply := &Reply{t: c.t, request: method + " " + path}
	assert.NoError(c.t, c.exchange(method, path, body, reply), reply.request)
	return reply
}

func (c *Caller) exchange(method, path string, body any, reply *Reply) error {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, bytes.NewReader(encode(body)))
	if err != nil {
		return err
	}
	request.Header = c.Header.Clone()
	response, err := c.server.Client().Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	reply.Status, reply.Header = response.StatusCode, response.Header
	reply.Body, err = io.ReadAll(response.Body)
	return err
}

func encode(body any) []byte {
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	case []byte:
		return body
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Get sends a GET.
func (c *Caller) Get(path string) *Reply { return c.Do(http.MethodGet, path, nil) }

// Post sends a POST.
func (c *Caller) Post(path string, body any) *Reply { return c.Do(http.MethodPost, path, body) }

// Put sends a PUT.
func (c *Caller) Put(path string, body any) *Reply { return c.Do(http.MethodPut, path, body) }

// Delete sends a DELETE.
func (c *Caller) Delete(path string) *Reply { return c.Do(http.MethodDelete, path, nil) }

// Submit posts a manifest, with URL parameters such as "dry_run=true". A Draft
// that names no endpoint is served by the hub's shared Endpoint.
func (c *Caller) Submit(manifest any, params ...string) *Reply {
	c.t.Helper()
	if draft, ok := manifest.(Draft); ok && draft["endpoint"] == nil {
		params = append([]string{"endpoint=" + url.QueryEscape(c.endpoint.URL)}, params...)
	}
	return c.Post("/v1/skills?"+strings.Join(params, "&"), manifest)
}

// Publish is a Submit that must create the version.
func (c *Caller) Publish(manifest any, params ...string) api.Published {
	c.t.Helper()
	return Decode[api.Published](c.Submit(manifest, params...).Want(http.StatusCreated))
}

// Skill gets "namespace/name", which must be in service.
func (c *Caller) Skill(id string) api.Skill {
	c.t.Helper()
	return Decode[api.Skill](c.Get("/v1/skills/" + id).Want(http.StatusOK))
}

// Find returns the "namespace/name" of each hit for a query, best first.
func (c *Caller) Find(query string) (ids []string) {
	c.t.Helper()
	for _, hit := range Decode[api.Discovery](c.Get("/v1/skills/discover?q=" + url.QueryEscape(query)).Want(http.StatusOK)).Results {
		ids = append(ids, hit.Namespace+"/"+hit.Name)
	}
	return ids
}

// Reply is a response whose body has been read.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

// Want requires a status.
func (r *Reply) Want(status int) *Reply {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%.200s: %s", r.request, r.Body)
	return r
}

// Refused requires a problem with a code and, if any are given, with faults at
// exactly these pointers.
func (r *Reply) Refused(code api.Code, pointers ...string) api.Problem {
	r.t.Helper()
	problem := Decode[api.Problem](r.Want(code.Status()))
	require.Equal(r.t, code, problem.Code, "%.200s: %s", r.request, r.Body)
	if len(pointers) > 0 {
		var found []string
		for _, fault := range problem.Errors {
			found = append(found, fault.Pointer)
		}
		require.ElementsMatch(r.t, pointers, found, "%.200s: %s", r.request, r.Body)
	}
	return problem
}

// Decode reads a reply's JSON.
func Decode[T any](r *Reply) (value T) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal(r.Body, &value), "%.200s: %s", r.request, r.Body)
	return value
}

// Items gets one page of a list.
func Items[T any](c *Caller, path string) []T {
	c.t.Helper()
	return Decode[api.Page[T]](c.Get(path).Want(http.StatusOK)).Items
}
