package skillserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/skillserver"
)

const (
	valid = `{"params": {"name": "a"}}`
	smoke = `{"params": {"name": "a"}, "context": {"mode": "smoke"}}`
)

func echo(_ context.Context, who person) (string, error) { return who.Name, nil }

func build(t *testing.T, run func(context.Context, person) (string, error), options ...skillserver.Option) *skillserver.Skill {
	t.Helper()
	skill, err := skillserver.New([]byte(greetManifest), run, append(options, skillserver.WithLogger(slog.New(slog.DiscardHandler)))...)
	require.NoError(t, err)
	return skill
}

// send posts a body, or polls it if it is a progress_url. Headers come in pairs.
func send(t *testing.T, skill http.Handler, body string, headers ...string) (int, api.Envelope) {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body))
	if strings.HasPrefix(body, "?") {
		request = httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/"+body, nil)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply := httptest.NewRecorder()
	skill.ServeHTTP(reply, request)
	var envelope api.Envelope
	require.NoError(t, json.Unmarshal(reply.Body.Bytes(), &envelope))
	return reply.Code, envelope
}

func TestFailuresKeepTheirCausesToThemselves(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		skill := build(t, func(ctx context.Context, who person) (string, error) {
			switch who.Name {
			case "panic":
				panic("secret")
			case "hang":
				<-ctx.Done()
			}
			return "", errors.New("secret")
		})
		for name, want := range map[string]api.Code{"panic": api.CodeInternal, "fail": api.CodeInternal, "hang": api.CodeSkillTimeout} {
			status, envelope := send(t, skill, `{"params": {"name": "`+name+`"}}`)
			assert.Equal(t, want.Status(), status)
			assert.EqualValues(t, want, envelope.Code)
			assert.NotContains(t, envelope.Message, "secret")
		}
	})
}

func TestTestCallsDoNotAct(t *testing.T) {
	t.Parallel()
	acted := 0
	act := func(context.Context, person) (string, error) { acted++; return "", nil }
	selfCheck := strings.Replace(smoke, "smoke", "self_check", 1)
	for _, body := range []string{smoke, selfCheck} {
		_, envelope := send(t, build(t, act), body)
		assert.Equal(t, "NOT_RUN", envelope.Code)
	}
	willing := build(t, act, skillserver.Harmless(), skillserver.WithSelfCheck(func(context.Context) (any, error) { return "well", nil }))
	_, envelope := send(t, willing, selfCheck)
	assert.JSONEq(t, `"well"`, string(envelope.Result))
	assert.Zero(t, acted)
	send(t, willing, smoke)
	assert.Equal(t, 1, acted)
}

func TestOnlySignedCallsPass(t *testing.T) {
	t.Parallel()
	const secret = "whsec_c2VjcmV0"
	skill := build(t, echo, skillserver.WithSigningSecret(secret+"\n"))
	signer, err := webhooks.NewWebhook(secret)
	require.NoError(t, err)
	status := func(signed string, at time.Time) int {
		signature, err := signer.Sign("m", at, []byte(signed))
		require.NoError(t, err)
		status, _ := send(t, skill, valid, "webhook-id", "m", "webhook-timestamp", strconv.FormatInt(at.Unix(), 10), "webhook-signature", signature)
		return status
	}
	assert.Equal(t, http.StatusOK, status(valid, time.Now()))
	assert.Equal(t, http.StatusUnauthorized, status(smoke, time.Now()))
	assert.Equal(t, http.StatusUnauthorized, status(valid, time.Now().Add(-time.Hour)))
	_, err = skillserver.New([]byte(greetManifest), echo, skillserver.WithSigningSecret(""))
	assert.ErrorContains(t, err, "whsec_")
}

func TestTasksAreBoundedAndExpire(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		skill := build(t, func(ctx context.Context, _ person) (string, error) {
			skillserver.Progress(ctx, 0.5)
			time.Sleep(time.Minute)
			return "done", ctx.Err()
		}, skillserver.AsTask(skillserver.TaskLimits{Running: 1}))
		status, started := send(t, skill, valid)
		require.Equal(t, http.StatusAccepted, status)
		status, _ = send(t, skill, valid)
		assert.Equal(t, http.StatusTooManyRequests, status)

		synctest.Wait()
		_, state := send(t, skill, started.ProgressURL)
		assert.Equal(t, new(0.5), state.Progress)
		time.Sleep(2 * time.Minute)
		_, state = send(t, skill, started.ProgressURL)
		assert.JSONEq(t, `"done"`, string(state.Result))
		time.Sleep(time.Hour)
		status, _ = send(t, skill, started.ProgressURL)
		assert.Equal(t, http.StatusNotFound, status)

		_, started = send(t, skill, valid)
		require.NoError(t, skill.Close(t.Context()))
		_, state = send(t, skill, started.ProgressURL)
		assert.Equal(t, api.StatusError, state.Status)
	})
}

func TestADependencyIsCalledAsTheCaller(t *testing.T) {
	t.Parallel()
	seen := make(chan []string, 1)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen <- []string{r.URL.Query().Get("version"), r.Header.Get("Authorization"), r.Header.Get(api.HeaderDepth), r.Header.Get("Traceparent")}
		_, _ = io.WriteString(w, `{"status": "error", "code": "STRANGER", "message": "who?"}`)
	}))
	defer hub.Close()
	skill := build(t, func(ctx context.Context, who person) (string, error) {
		return skillserver.Invoke[string](ctx, "office/find_person", who)
	}, skillserver.WithHub(hub.URL, "own"))

	_, envelope := send(t, skill, valid, api.HeaderDelegate, "lent", api.HeaderDepth, "2", "Traceparent", "trace")
	require.Equal(t, "STRANGER", envelope.Code)
	assert.Equal(t, []string{"", "Bearer lent", "2", "trace"}, <-seen)
	send(t, skill, valid)
	assert.Equal(t, []string{"^1.2", "Bearer own", "", ""}, <-seen)
}

func TestOnlyDirectCallsAreReported(t *testing.T) {
	t.Parallel()
	reports := make(chan api.UsageReport, 4)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var report api.UsageReport
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&report))
		reports <- report
		_, _ = io.WriteString(w, `{"accepted": 1}`)
	}))
	defer hub.Close()
	skill := build(t, echo, skillserver.Harmless(), skillserver.WithHub(hub.URL, "own"), skillserver.ReportUse())
	send(t, skill, smoke)
	send(t, skill, valid, api.HeaderDepth, "1")
	send(t, skill, valid)
	require.NoError(t, skill.Close(t.Context()))
	require.Len(t, reports, 1)
	calls := (<-reports).Calls
	require.Len(t, calls, 1)
	assert.Equal(t, "office/write_greeting", calls[0].Skill)
}

func TestAManifestIsReadAsTheHubReadsIt(t *testing.T) {
	t.Parallel()
	manifest := strings.Replace(greetManifest, "{type: string}", `{type: string, nullable: true, pattern: '^(?!x)'}`, 1)
	skill, err := skillserver.New([]byte(strings.Replace(manifest, "  errors:", "  timeout_ms: 3000.0\n  errors:", 1)), echo)
	require.NoError(t, err)
	for name, want := range map[string]int{`"a"`: http.StatusOK, `null`: http.StatusOK, `"x"`: http.StatusBadRequest} {
		status, _ := send(t, skill, `{"params": {"name": `+name+`}}`)
		assert.Equal(t, want, status, name)
	}
}

func TestPatternsMayHoldUnicodeEscapes(t *testing.T) {
	t.Parallel()
	manifest := strings.Replace(greetManifest, "{type: string}", `{pattern: '^[\u4e00-\u9fa5\ud83d\ude00\u{41}]+$'}`, 1)
	skill, err := skillserver.New([]byte(manifest), echo)
	require.NoError(t, err)
	for name, want := range map[string]int{"汇😀A": http.StatusOK, "u": http.StatusBadRequest} {
		status, _ := send(t, skill, `{"params": {"name": "`+name+`"}}`)
		assert.Equal(t, want, status, name)
	}
}
