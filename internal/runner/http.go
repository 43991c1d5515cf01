package runner

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

const (
	// SecretVariable holds the secret that the hub and its runner share.
	SecretVariable = "SKILLSHUB_RUNNER_SECRET"
	minSecret      = 16
	// maxCallBytes is room for a manifest, and for params that hold a skill's whole result.
	maxCallBytes = 16 << 20
)

var refusalStatus = map[string]int{
	api.CauseNoFiles:  http.StatusPreconditionFailed,
	api.CauseBusy:     http.StatusTooManyRequests,
	api.CauseUnable:   http.StatusUnprocessableEntity,
	api.CauseBadEntry: http.StatusUnprocessableEntity,
	api.CauseBadCall:  http.StatusBadRequest,
}

// CheckSecret reports a secret that is too short or not printable. The error never quotes it.
func CheckSecret(secret string) error {
	if len(secret) < minSecret || strings.ContainsFunc(secret, func(r rune) bool { return r < ' ' || r > '~' }) {
		return fmt.Errorf("%s must hold %d or more printable ASCII characters, the same for the hub and its runner: "+
			"make one with 'openssl rand -hex 24'", SecretVariable, minSecret)
	}
	return nil
}

// Handler serves calls that carry the secret. /healthz, /readyz and /metrics are open to anyone.
func (r *Runner) Handler(secret string) http.Handler {
	routes := chi.NewRouter()
	routes.With(r.requireSecret(secret)).Post(api.RunnerPath, r.invoke)
	routes.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) {
		respond(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	routes.Get("/readyz", r.ready)
	routes.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(r.metrics.registry, promhttp.HandlerOpts{}))
	return routes
}

func (r *Runner) requireSecret(secret string) func(http.Handler) http.Handler {
	// Comparing hashes keeps the secret's length out of the timing too.
	wanted := sha256.Sum256([]byte("Bearer " + secret))
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			given := sha256.Sum256([]byte(request.Header.Get("Authorization")))
			if subtle.ConstantTimeCompare(given[:], wanted[:]) != 1 {
				r.metrics.calls.WithLabelValues("unauthorized").Inc()
				w.Header().Set("WWW-Authenticate", "Bearer")
				respond(w, http.StatusUnauthorized, map[string]string{"message": "a runner takes calls only from its hub"})
				return
			}
			next.ServeHTTP(w, request)
		})
	}
}

func (r *Runner) ready(w http.ResponseWriter, _ *http.Request) {
	status, report := http.StatusOK, map[string]string{"status": "ready", "sandbox": "ok", "limits": r.sandbox.LimitedBy()}
	if err := r.sandbox.Unavailable(); err != nil {
		report["sandbox"] = err.Error()
	}
	if r.queue.draining() {
		status, report["status"] = http.StatusServiceUnavailable, "draining"
	}
	respond(w, status, report)
}

func (r *Runner) invoke(w http.ResponseWriter, request *http.Request) {
	body := http.MaxBytesReader(w, request.Body, maxCallBytes+bundle.MaxZip)
	var outcome Outcome
	call, err := readCall(body)
	if err == nil {
		call.Header = request.Header
		outcome, err = r.Run(request.Context(), call)
	} else {
		r.metrics.count(outcome, err)
	}
	if refusal, ok := errors.AsType[*api.NotStarted](err); ok {
		// Read the rest of the body: a hub whose upload is cut off cannot tell that nothing started.
		_, _ = io.Copy(io.Discard, body)
		respond(w, refusalStatus[refusal.Cause], refusal)
	} else if err == nil {
		reply := api.ScriptReply{Envelope: outcome.Envelope}
		if reply.Status != api.StatusOK {
			reply.Stderr = outcome.Stderr
		}
		respond(w, outcome.HTTPStatus, reply)
	}
}

// readCall leaves attached files unread until they are asked for.
func readCall(body io.Reader) (Call, error) {
	var call Call
	limited := &io.LimitedReader{R: body, N: maxCallBytes}
	reader := bufio.NewReader(limited)
	line, err := reader.ReadBytes('\n')
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber() // a long id in the context must reach the script whole
	if (err != nil && !errors.Is(err, io.EOF)) || decoder.Decode(&call.ScriptCall) != nil || call.Digest == "" {
		return call, notStarted(api.CauseBadCall,
			"a call must begin with one line of JSON, within %d MiB, that has a digest, a manifest and a request", maxCallBytes>>20)
	}
	limited.N = bundle.MaxZip + 1
	if _, err := reader.Peek(1); err == nil {
		call.Files = func() (*bundle.Bundle, error) {
			zip, err := io.ReadAll(reader)
			if err != nil {
				return nil, err
			}
			return bundle.ReadZip(zip)
		}
	}
	return call, nil
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // fails only if the hub has hung up
}
