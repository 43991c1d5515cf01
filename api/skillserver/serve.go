package skillserver

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/api/internal/exactjson"
)

const maxRequestBytes = 4 << 20

// ServeHTTP answers a call, or a poll of a task, with an envelope.
func (s *Skill) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var answer outcome
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	switch {
	case err != nil:
		answer = failure(api.CodeInvalidParam, "the request cannot be read: send up to 4 MiB of JSON")
	case s.verifier != nil && s.verifier.Verify(body, r.Header) != nil:
		answer = failure(api.CodeUnauthorized, "the request has no fresh signature from the hub: call through it, or check the signing secret and the clock")
	case r.Method == http.MethodPost:
		answer = s.serveCall(r, body)
	case r.Method == http.MethodGet && s.tasks != nil && r.URL.Query().Has(taskParameter):
		answer = s.tasks.poll(r.URL.Query().Get(taskParameter))
	default:
		w.Header().Set("Allow", http.MethodPost)
		answer = failure(api.CodeMethodNotAllowed, `this is a skill: POST {"params": {...}} to it`)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(answer.httpStatus)
	_ = json.NewEncoder(w).Encode(answer.Envelope) // fails only if the caller has gone
}

func (s *Skill) serveCall(r *http.Request, body []byte) outcome {
	var request api.InvokeRequest
	if len(body) > 0 && exactjson.Unmarshal(body, &request) != nil {
		return failure(api.CodeInvalidParam, `the body is not a call: send JSON such as {"request_id": "r1", "params": {...}}`)
	}
	call := newCall(s, request, r.Header)
	began := time.Now()
	finish := func(answer outcome) outcome {
		answer.RequestID, answer.TraceID = call.RequestID, call.TraceID
		if s.reporter != nil && call.direct() && answer.Status != api.StatusInProgress {
			s.reporter.add(s.spec, answer.Envelope, time.Since(began))
		}
		return answer
	}
	run, refused := s.choose(call, request.Params)
	if run == nil {
		return finish(refused)
	}
	ctx := context.WithValue(r.Context(), callKey{}, call)
	// A test call needs its result at once.
	if s.tasks != nil && call.Mode == "" {
		return finish(s.tasks.start(ctx, r.URL.Query(), func(ctx context.Context) outcome { return finish(s.perform(ctx, run)) }))
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout())
	defer cancel()
	return finish(s.perform(ctx, run))
}

// choose returns the function to run for a call, or else an immediate reply.
func (s *Skill) choose(call Call, params json.RawMessage) (work, outcome) {
	if call.Mode == api.ModeSelfCheck {
		return s.selfCheck, refusedWith(codeNotRun, "this skill has no self-check")
	}
	run, err := s.accept(params)
	if err != nil {
		return nil, failure(api.CodeInvalidParam, err.Error())
	}
	if call.Mode == api.ModeSmoke && !s.harmless {
		return nil, refusedWith(codeNotRun, "the params are valid, but this skill does not run on a smoke call: skillserver.Harmless allows that")
	}
	return run, outcome{}
}
