// Package demo holds a few example skills that really work: their manifests, and a
// handler that serves them on the invoke protocol. None of them acts on anything,
// so a smoke invoke is answered like any other call.
package demo

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"skillshub/api"
	"skillshub/internal/manifest"
)

const maxRequestBytes = 4 << 20

//go:embed manifests
var files embed.FS

// examples is in dependency order.
var examples = []struct {
	file string
	run  runFunc
}{
	{"get_exchange_rate.yaml", typed(getExchangeRate)},
	{"total_expenses.yaml", typed(totalExpenses)},
	{"write_weekly_report.yaml", typed(writeWeeklyReport)},
	{"write_monthly_report.yaml", typed(writeMonthlyReport)},
	{"count_words.json", typed(countWords)},
}

// refusal is a skill's ordinary way to say no.
type refusal struct {
	code    api.Code
	message string
}

// runFunc is given only params that fit the skill's input schema.
type runFunc func(params json.RawMessage) (any, *refusal)

func typed[P, R any](run func(P) (R, *refusal)) runFunc {
	return func(raw json.RawMessage) (any, *refusal) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, &refusal{api.CodeInvalidParam, err.Error()}
		}
		return run(params)
	}
}

// Manifests returns the examples' manifests, each after those that it depends on.
// They name no endpoint: publish them with the URL where Handler is served.
func Manifests() [][]byte {
	manifests := make([][]byte, len(examples))
	for i, example := range examples {
		manifests[i] = must(files.ReadFile("manifests/" + example.file))
	}
	return manifests
}

// Handler serves each example at POST /v1/skills/{namespace}/{name}/invoke.
func Handler() http.Handler {
	mux := http.NewServeMux()
	for i, content := range Manifests() {
		skill := endpoint{must(manifest.Parse(content)), examples[i].run}
		mux.Handle(fmt.Sprintf("POST /v1/skills/%s/%s/invoke", skill.manifest.Namespace, skill.manifest.Name), skill)
	}
	return mux
}

// must is for the embedded files, which no input can change.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type endpoint struct {
	manifest *manifest.Manifest
	run      runFunc
}

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request api.InvokeRequest
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	if err != nil {
		respond(w, "", nil, &refusal{api.CodeInvalidParam, `send up to 4 MiB of JSON, as {"params": {...}}: ` + err.Error()})
		return
	}
	result, refused := e.invoke(request.Params)
	respond(w, request.RequestID, result, refused)
}

func (e endpoint) invoke(params json.RawMessage) (any, *refusal) {
	if len(params) == 0 {
		params = json.RawMessage("{}")
	}
	var messages []string
	for _, fault := range e.manifest.Input.Validate(params, "/params") {
		messages = append(messages, fault.Pointer+": "+fault.Message)
	}
	if len(messages) > 0 {
		return nil, &refusal{api.CodeInvalidParam, strings.Join(messages, "; ")}
	}
	return e.run(params)
}

func respond(w http.ResponseWriter, requestID string, result any, refused *refusal) {
	status, envelope := http.StatusOK, api.Envelope{RequestID: requestID, Status: api.StatusOK}
	var err error
	if refused != nil {
		envelope.Status, envelope.Code, envelope.Message = api.StatusError, string(refused.code), refused.message
		status = http.StatusUnprocessableEntity
		if refused.code == api.CodeInvalidParam {
			status = http.StatusBadRequest
		}
	} else if envelope.Result, err = json.Marshal(result); err != nil {
		envelope.Status, envelope.Code, envelope.Message = api.StatusError, string(api.CodeInternal), err.Error()
		status = http.StatusInternalServerError
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(envelope) // fails only if the caller has gone
}
