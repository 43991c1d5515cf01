package main

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api/skillserver"
	rules "skillshub/internal/format/manifest"
)

func TestTheManifestDrawsNoWarning(t *testing.T) {
	t.Parallel()
	parsed, err := rules.Parse(manifest)
	require.NoError(t, err)
	assert.Empty(t, parsed.Warnings)
}

func TestOnlyAWholeAnswerIsAResult(t *testing.T) {
	t.Parallel()
	for completion, want := range map[string]string{
		`{"choices": [{"message": {"content": " Bees.\n"}, "finish_reason": "stop"}]}`: `"result":{"summary":"Bees."}`,
		`{"choices": [{"message": {"content": "Be"}, "finish_reason": "length"}]}`:     "INTERNAL",
		`{"choices": []}`: "INTERNAL",
		`<html>`:          "INTERNAL",
	} {
		standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct {
				Model    string
				Messages [2]message
			}
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
			assert.Equal(t, []string{"/v1/chat/completions", "Bearer k", "small", "On bees"},
				[]string{r.URL.Path, r.Header.Get("Authorization"), request.Model, request.Messages[1].Content})
			_, _ = io.WriteString(w, completion)
		}))
		t.Cleanup(standIn.Close)
		skill, err := newSkill(model{standIn.URL + "/v1/", "small", "k"}, skillserver.WithLogger(slog.New(slog.DiscardHandler)))
		require.NoError(t, err)
		reply := httptest.NewRecorder()
		skill.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(`{"params": {"text": "On bees", "tiers_down": 1}}`)))
		assert.Contains(t, reply.Body.String(), want)
	}
}
