package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// rateLimit keeps the limiter at work, and far above any load.
	rateLimit = 10_000_000

	embeddingsGauge = "skillshub_embeddings_pending"
	pendingTimeout  = time.Hour
	pollInterval    = 200 * time.Millisecond
)

// hub is the binary under measurement, on a private PostgreSQL of its own.
type hub struct {
	*server

	lab     *lab
	token   string
	dataDir string
	// size is the number of skills that grow has published.
	size int
	// guarded is true while it has the benchmark's hooks.
	guarded bool
}

// startHub starts a hub with an empty catalog. model may be empty.
func (l *lab) startHub(ctx context.Context, model string, flags ...string) (*hub, error) {
	return l.startBinary(ctx, l.Hub, model, flags...)
}

func (l *lab) startBinary(ctx context.Context, binary, model string, flags ...string) (*hub, error) {
	h := &hub{lab: l, token: rand.Text(), dataDir: filepath.Join(l.dir, fmt.Sprint("hub", len(l.servers)))}
	command := append([]string{binary, "serve", "--data-dir", h.dataDir, "--rate-limit", strconv.Itoa(rateLimit)}, flags...)
	if model != "" {
		command = append(command, "--embedding-model", model)
	}
	var err error
	h.server, err = l.launch(ctx, "the hub", append(withoutHubSettings(os.Environ()), "SKILLSHUB_ADMIN_TOKEN="+h.token), command...)
	return h, err
}

// withoutHubSettings keeps the hub at its defaults, and away from a real database.
func withoutHubSettings(env []string) []string {
	return slices.DeleteFunc(env, func(setting string) bool {
		return strings.HasPrefix(setting, "SKILLSHUB_") || strings.HasPrefix(setting, "DATABASE_URL=")
	})
}

// databaseURL names a database on the hub's PostgreSQL.
func (h *hub) databaseURL(database string) string {
	return "postgres://skillshub@/" + database + "?host=" + url.QueryEscape(filepath.Join(h.dataDir, "postgres"))
}

// await returns once a gauge of pending work reads 0. It may lag behind the last write, so it must do so twice.
func (h *hub) await(ctx context.Context, gauge string) error {
	ctx, cancel := context.WithTimeout(ctx, pendingTimeout)
	defer cancel()
	for poll, zeros := 1, 0; zeros < 2; poll++ {
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", gauge, ctx.Err())
		}
		pending, err := h.gauge(ctx, gauge)
		if err != nil {
			return err
		}
		if zeros++; pending > 0 {
			zeros = 0
		}
		if poll%50 == 0 {
			h.lab.progress("%s is %.0f", gauge, pending)
		}
	}
	return nil
}

// createToken takes the request as JSON, and returns the secret.
func (h *hub) createToken(ctx context.Context, request string) (string, error) {
	reply, err := h.fetch(ctx, call{method: http.MethodPost, path: "/v1/tokens", token: h.token, body: []byte(request), want: http.StatusCreated})
	if err != nil {
		return "", err
	}
	var created struct{ Token string }
	err = json.Unmarshal(reply, &created)
	return created.Token, err
}

func (h *hub) gauge(ctx context.Context, name string) (float64, error) {
	metrics, err := h.fetch(ctx, call{method: http.MethodGet, path: "/metrics", want: http.StatusOK})
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(metrics)) {
		if value, found := strings.CutPrefix(line, name+" "); found {
			return strconv.ParseFloat(strings.TrimSpace(value), 64)
		}
	}
	return 0, fmt.Errorf("the hub's /metrics has no %s", name)
}
