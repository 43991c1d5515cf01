package demo_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/manifest"
	"skillshub/internal/server/demo"
)

// serve starts the examples, and returns a function that posts a body to one.
func serve(t *testing.T) func(skill, body string) (int, api.Envelope) {
	t.Helper()
	t.Parallel()
	server := httptest.NewServer(demo.Handler(""))
	t.Cleanup(server.Close)
	return func(skill, body string) (int, api.Envelope) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/v1/skills/"+skill+"/invoke", strings.NewReader(body))
		require.NoError(t, err)
		response, err := server.Client().Do(request)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		var envelope api.Envelope
		require.NoError(t, json.NewDecoder(response.Body).Decode(&envelope))
		return response.StatusCode, envelope
	}
}

func TestEachExampleKeepsItsManifest(t *testing.T) {
	invoke := serve(t)
	var earlier []string
	for _, content := range demo.Manifests() {
		skill, err := manifest.Parse(content)
		require.NoError(t, err)
		id := skill.Namespace + "/" + skill.Name
		assert.Empty(t, skill.Warnings, id)
		assert.Empty(t, skill.Endpoint, id)
		for _, dependency := range skill.Dependencies {
			needed, _, _ := strings.Cut(dependency, "@")
			assert.Contains(t, earlier, needed)
		}
		earlier = append(earlier, id)

		for _, body := range []string{`{"params": {}}`, `{}`, `{"params": null}`, `{"params": []}`, `not json`} {
			status, envelope := invoke(id, body)
			assert.Equal(t, http.StatusBadRequest, status, "%s %s", id, body)
			assert.Equal(t, api.StatusError, envelope.Status)
			assert.Equal(t, "INVALID_PARAM", envelope.Code)
		}
		_, envelope := invoke(id, `{"request_id": "r1", "context": {"mode": "smoke"}, "params": `+string(skill.Examples[0].Params)+`}`)
		require.Equal(t, api.StatusOK, envelope.Status, envelope.Message)
		assert.Equal(t, "r1", envelope.RequestID)
		assert.Empty(t, skill.Output.Validate(envelope.Result, ""), id)
	}
	assert.Len(t, earlier, 8)
}

func TestResults(t *testing.T) {
	invoke := serve(t)
	const source = `"source": "sample rates, not market data"`
	for _, c := range []struct{ skill, params, want string }{
		{"finance.currency/get_exchange_rate", `{"from": "usd", "to": "EUR", "amount": 100}`, `{"rate": 0.9, "converted": 90, ` + source + `}`},
		{"finance.currency/get_exchange_rate", `{"from": "USD", "to": "JPY"}`, `{"rate": 150, "converted": 150, ` + source + `}`},
		{"finance.currency/get_exchange_rate", `{"from": "USD", "to": "JPY", "amount": 0}`, `{"rate": 150, "converted": 0, ` + source + `}`},
		{
			"finance.travel/total_expenses",
			`{"currency": "USD", "expenses": [{"amount": 90, "currency": "EUR"}, {"amount": 3000, "currency": "JPY"}]}`,
			`{"total": 120, ` + source + `}`,
		},
		{"office.reports/write_weekly_report", `{"date": "2027-01-01", "done": ["a\nb"]}`, `{"markdown": "# Weekly report: week 53 of 2026\n\n- a b\n"}`},
		{"office.reports/write_monthly_report", `{"date": "2027-01-01", "done": ["a"]}`, `{"markdown": "# Monthly report: January 2027\n\n- a\n"}`},
		{"text/count_words", `{"text": "it's Go语言 - ok"}`, `{"words": 5, "characters": 14}`},
		{"text/quote_opening", `{"text": "Pi is 3.14 or so. 你好。再见。", "sentences": 2}`, `{"summary": "Pi is 3.14 or so. 你好。"}`},
		{"text/summarize_article", `{"text": "Hello there. Bees make honey. Honey feeds bees. Goodbye now.", "sentences": 2}`, `{"summary": "Bees make honey. Honey feeds bees."}`},
	} {
		_, envelope := invoke(c.skill, `{"params": `+c.params+`}`)
		assert.JSONEq(t, c.want, string(envelope.Result), c.params)
	}
}

func TestAnUnknownCurrencyIsTheDeclaredError(t *testing.T) {
	status, envelope := serve(t)("finance.travel/total_expenses", `{"params": {"currency": "XXX", "expenses": [{"amount": 1, "currency": "USD"}]}}`)
	assert.Equal(t, http.StatusUnprocessableEntity, status)
	assert.Equal(t, "UNKNOWN_CURRENCY", envelope.Code)
	assert.Contains(t, envelope.Message, "XXX: use one of AUD")
}

func TestCountPrimesIsATask(t *testing.T) {
	invoke := serve(t)
	status, _ := invoke("math/count_primes", `{"params": {"up_to": 10}}`)
	assert.Equal(t, http.StatusAccepted, status)
	_, envelope := invoke("math/count_primes", `{"params": {"up_to": 100000}, "context": {"mode": "smoke"}}`)
	assert.JSONEq(t, `{"primes": 9592}`, string(envelope.Result))
}

func TestTiersGoDownOneAfterAnother(t *testing.T) {
	invoke := serve(t)
	for down, want := range map[string][2]int{"0": {200, 200}, "1": {500, 200}, "2": {500, 500}} {
		body := `{"params": {"text": "Hi.", "tiers_down": ` + down + `}}`
		first, _ := invoke("text/summarize_article", body)
		second, _ := invoke("text/quote_opening", body)
		assert.Equal(t, want, [2]int{first, second}, down)
	}
}

func TestExpensesAskTheHubForTheRate(t *testing.T) {
	t.Parallel()
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/v1/skills/finance.currency/get_exchange_rate/invoke", r.URL.Path)
		_, _ = io.WriteString(w, `{"status": "ok", "result": {"rate": 7}}`)
	}))
	defer hub.Close()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/v1/skills/finance.travel/total_expenses/invoke",
		strings.NewReader(`{"params": {"currency": "USD", "expenses": [{"amount": 3, "currency": "EUR"}]}}`))
	request.Header.Set(api.HeaderDelegate, "lent")
	reply := httptest.NewRecorder()
	demo.Handler(hub.URL).ServeHTTP(reply, request)
	assert.Contains(t, reply.Body.String(), `"total":21`)
}
