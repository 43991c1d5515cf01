package client_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
)

func TestToolsReadsEveryPageInOneFormat(t *testing.T) {
	t.Parallel()
	pages := map[string]string{"": `{"tools": [1, 2], "next_cursor": "on"}`, "on": `{"tools": [3], "next_cursor": null}`}
	hub := connect(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, api.FormatGemini, r.URL.Query().Get("format"))
		answer(w, http.StatusOK, "application/json", pages[r.URL.Query().Get("cursor")])
	})
	tools, err := client.Collect(hub.Tools(t.Context(), "a", "b", api.FormatGemini))
	require.NoError(t, err)
	assert.Equal(t, []json.RawMessage{[]byte("1"), []byte("2"), []byte("3")}, tools)
}
