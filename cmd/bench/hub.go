package main

import (
	"context"
	"crypto/rand"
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

	pendingGauge      = "skillshub_embeddings_pending"
	embeddingsTimeout = time.Hour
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
	h := &hub{lab: l, token: rand.Text(), dataDir: filepath.Join(l.dir, fmt.Sprint("hub", len(l.servers)))}
	command := append([]string{l.Hub, "serve", "--data-dir", h.dataDir, "--rate-limit", strconv.Itoa(rateLimit)}, flags...)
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

// awaitEmbeddings returns once every skill has its vector. The gauge may lag
// behind the last publish, so it must read 0 twice, a second apart.
func (h *hub) awaitEmbeddings(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, embeddingsTimeout)
	defer cancel()
	for poll, zeros := 0, 0; zeros < 2; poll++ {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return fmt.Errorf("waiting for embeddings: %w", ctx.Err())
		}
		pending, err := h.gauge(ctx, pendingGauge)
		if err != nil {
			return err
		}
		if zeros++; pending > 0 {
			zeros = 0
		}
		if poll%10 == 0 {
			h.lab.progress("%.0f embeddings pending", pending)
		}
	}
	return nil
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
