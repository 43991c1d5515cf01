package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// standIn serves routes on loopback, and returns a function that runs commands against them.
func standIn(t *testing.T, routes map[string]http.HandlerFunc) func(args ...string) (code int, stdout, stderr string) {
	t.Helper()
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.Handle(pattern, handler)
	}
	hub := httptest.NewServer(mux)
	t.Cleanup(hub.Close)
	return func(args ...string) (int, string, string) {
		return execute(t, append(args, "--url", hub.URL, "--token", "t")...)
	}
}

func fixed(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func TestInvokeWaitsForATask(t *testing.T) {
	t.Parallel()
	run := standIn(t, map[string]http.HandlerFunc{
		"POST /v1/skills/a/b/invoke": func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			assert.JSONEq(t, `{"params": {"n": 1}, "context": {"user_id": "u"}}`, string(body))
			assert.Equal(t, ">=1 <2", r.URL.Query().Get("version"))
			_, _ = io.WriteString(w, `{"status": "in_progress", "task_id": "t1"}`)
		},
		"GET /v1/tasks/t1/events": fixed("text/event-stream", `data: {"status": "ok", "result": 9007199254740993}`+"\n\n"),
	})
	args := []string{"invoke", "a/b@>=1 <2", "--user", "u", "--params", "@" + save(t, "p.json", "\ufeff{\"n\": 1}\r\n")}
	code, stdout, stderr := run(args...)
	assert.Equal(t, exitOK, code, stderr)
	assert.Equal(t, "9007199254740993\n", stdout)
	_, stdout, _ = run(append(args, "--no-wait")...)
	assert.Equal(t, "t1\n", stdout)
}

func TestInvokePrintsAFallbackPromptAsText(t *testing.T) {
	t.Parallel()
	const reply = `{"status": "error", "code": "FALLBACK_PROMPT", "prompt": "Do\n\u001b[31mit"}`
	run := standIn(t, map[string]http.HandlerFunc{"POST /v1/capabilities/c/invoke": fixed("application/json", reply)})
	code, stdout, stderr := run("invoke", "--capability", "c")
	assert.Equal(t, exitFailed, code)
	assert.Equal(t, "Do\nit\n", stdout)
	assert.Contains(t, stderr, "FALLBACK_PROMPT")
	_, stdout, _ = run("invoke", "--capability", "c", "--json")
	assert.JSONEq(t, reply, stdout)
}

func TestMistakesAreNamedBeforeAnyCall(t *testing.T) {
	t.Parallel()
	run := standIn(t, nil)
	for args, want := range map[string]string{
		"invoke":                        "either",
		"invoke a/b -p {n:1}":           "at byte 2",
		"invoke a/b -p []":              "not a JSON object",
		"yank a/b":                      "@VERSION",
		"rollout a/b --percent 5":       "go together",
		"publish a --canary 0":          "1 to 99",
		"publish a b --signature a.sig": "one at a time",
	} {
		code, _, stderr := run(strings.Fields(args)...)
		assert.NotEqual(t, exitOK, code, args)
		assert.Contains(t, stderr, want, args)
	}
}
