package client_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
)

func connect(t *testing.T, handler http.HandlerFunc) *client.Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return client.New(server.URL+"/", "secret\n", client.WithHTTPClient(server.Client()))
}

func answer(w http.ResponseWriter, status int, contentType, body string) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func limit(w http.ResponseWriter, retryAfter string) {
	w.Header().Set("Retry-After", retryAfter)
	answer(w, http.StatusTooManyRequests, "application/problem+json", `{"code": "RATE_LIMITED"}`)
}

func TestPublishSendsTheSameBytesAfterARateLimit(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	hub := connect(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, "skill: {}\r\n", string(body))
		assert.Equal(t, "/v1/skills?dry_run=true&endpoint=a%26b", r.RequestURI)
		assert.Equal(t, "Bearer secret", r.Header.Get("Authorization"))
		if calls.Add(1) < 3 {
			limit(w, "0")
			return
		}
		answer(w, http.StatusOK, "application/json", `{"version": "1.0.0"}`)
	})
	published, err := hub.Publish(t.Context(), []byte("skill: {}\r\n"), api.PublishOptions{DryRun: true, Endpoint: "a&b"})
	require.NoError(t, err)
	assert.Equal(t, "1.0.0", published.Version)
}

func TestRetriesAreBounded(t *testing.T) {
	t.Parallel()
	for retryAfter, want := range map[string]int32{"0": 4, "3600": 1} {
		var calls atomic.Int32
		hub := connect(t, func(w http.ResponseWriter, _ *http.Request) { calls.Add(1); limit(w, retryAfter) })
		assert.Equal(t, api.CodeRateLimited, api.CodeOf(hub.Ready(t.Context())))
		assert.Equal(t, want, calls.Load())
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	hub := connect(t, func(w http.ResponseWriter, _ *http.Request) { limit(w, "20"); cancel() })
	assert.ErrorIs(t, hub.Ready(ctx), context.Canceled)
}

func TestAnotherServiceIsNotTakenForAHub(t *testing.T) {
	t.Parallel()
	for name, handler := range map[string]http.HandlerFunc{
		"page": func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, "text/html", "<p>Hi") },
		"other JSON": func(w http.ResponseWriter, _ *http.Request) {
			answer(w, http.StatusOK, "application/json", `{"ok": true}`)
		},
		"plain 404": http.NotFound,
		"redirect":  http.RedirectHandler("/login", http.StatusFound).ServeHTTP,
	} {
		hub := connect(t, handler)
		_, err := hub.Publish(t.Context(), []byte("{}"), api.PublishOptions{})
		assert.ErrorIs(t, err, client.ErrNotHub, name)
		assert.ErrorIs(t, hub.RevokeToken(t.Context(), "t"), client.ErrNotHub, name)
	}
	assert.ErrorContains(t, client.New("localhost:8080", "").Alive(t.Context()), "write it like http://")
}

func TestListsFetchPagesAsNeeded(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	hub := connect(t, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		assert.Equal(t, "x", r.URL.Query().Get("tag"))
		answer(w, http.StatusOK, "application/json", map[string]string{
			"":  `{"items": [{"name": "a"}], "next_cursor": "2"}`,
			"2": `{"items": [{"name": "b"}], "next_cursor": null}`,
		}[r.URL.Query().Get("cursor")])
	})
	skills := hub.Skills(t.Context(), client.SkillFilter{Tag: "x"})
	for range skills {
		break
	}
	assert.EqualValues(t, 1, calls.Load())
	all, err := client.Collect(skills)
	require.NoError(t, err)
	assert.Equal(t, []api.Skill{{Name: "a"}, {Name: "b"}}, all)
}
