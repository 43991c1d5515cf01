package client_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
)

// searchAndCall plays a hub that finds a/get-rate, and returns the found_by of each call and report that work makes.
// An old hub refuses the field.
func searchAndCall(t *testing.T, old bool, work func(*client.Client), options ...client.Option) []string {
	t.Helper()
	var mu sync.Mutex
	var sent []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/skills/discover" {
			answer(w, http.StatusOK, "application/json",
				`{"results": [{"namespace": "a", "name": "get-rate", "tool_name": "a__get_rate", "copies": ["b/get-rate"]}]}`)
			return
		}
		var body struct {
			api.GatewayRequest
			api.UsageReport
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&body))
		mediaType, pointer := "application/json", "/found_by"
		if len(body.Calls) > 0 {
			body.FoundBy, mediaType, pointer = body.Calls[0].FoundBy, "application/problem+json", "/calls/0/found_by"
		}
		mu.Lock()
		defer mu.Unlock()
		switch sent = append(sent, body.FoundBy); {
		case old && body.FoundBy != "":
			status := map[bool]string{true: `"error"`, false: "422"}[len(body.Calls) == 0]
			answer(w, http.StatusUnprocessableEntity, mediaType,
				`{"status": `+status+`, "code": "INVALID_REQUEST", "errors": [{"pointer": "`+pointer+`", "code": "unknown_field"}]}`)
		case body.Params != nil:
			answer(w, http.StatusBadRequest, "application/json", `{"status": "error", "code": "INVALID_PARAM"}`)
		default:
			answer(w, http.StatusOK, "application/json", `{"status": "ok", "result": 1, "accepted": 1}`)
		}
	}))
	hub := client.New(server.URL, "secret", options...)
	_, err := hub.Discover(t.Context(), api.DiscoverRequest{Query: "yen"})
	require.NoError(t, err)
	work(hub)
	server.Close()
	return sent
}

func TestACallOfAHitCarriesItsSearch(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	invoke := func(namespace string) func(*client.Client) {
		return func(hub *client.Client) {
			require.NoError(t, errorOf(hub.Invoke(ctx, namespace, "get_rate", "", api.GatewayRequest{})))
		}
	}
	report := func(hub *client.Client) {
		calls := []api.ReportedCall{{Skill: "a/get_rate", Status: api.StatusOK}}
		require.NoError(t, errorOf(hub.ReportUsage(ctx, calls...)))
		assert.Empty(t, calls[0].FoundBy)
	}

	assert.Equal(t, []string{"", "own", "yen", "yen", ""}, searchAndCall(t, false, func(hub *client.Client) {
		invoke("other")(hub)
		require.NoError(t, errorOf(hub.Invoke(ctx, "a", "get_rate", "", api.GatewayRequest{FoundBy: "own"})))
		require.Error(t, errorOf(hub.Invoke(ctx, "a", "get_rate", "", api.GatewayRequest{Params: []byte(`{}`)})))
		require.NoError(t, errorOf(hub.InvokeTool(ctx, "a__get_rate", "", api.GatewayRequest{})))
		invoke("a")(hub)
	}), "a search serves until one call succeeds")
	assert.Equal(t, []string{"yen"}, searchAndCall(t, false, invoke("b")))
	assert.Equal(t, []string{"yen"}, searchAndCall(t, false, report))
	assert.Equal(t, []string{""}, searchAndCall(t, false, invoke("a"), client.WithoutFoundBy()))
	assert.Equal(t, []string{"yen", ""}, searchAndCall(t, true, invoke("a")))
	assert.Equal(t, []string{"yen", ""}, searchAndCall(t, true, report))
}
