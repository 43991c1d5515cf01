//go:build chaos

package chaos

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

// hang is longer than any answer may take: a call can wait out several of the
// database's deadlines, one after another.
const hang = 90 * time.Second

var (
	faultFigures = newTable("Fault", "Requests", "Searches", "Failed searches", "Publishes", "Lost", "Recorded calls", "Run twice", "Unknown", "503", "Wrong")
	crowdFigures = newTable("Crowd", "Sent", "Shed", "Searches and probes", "Failed", "Peak MiB")
)

func TestMain(m *testing.M) {
	code := m.Run()
	faultFigures.print()
	crowdFigures.print()
	os.Exit(code)
}

type table struct {
	mu   sync.Mutex
	rows []string
}

func newTable(heads ...any) *table {
	t := &table{}
	t.add(heads...)
	return t
}

func (t *table) add(cells ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rows = append(t.rows, fmt.Sprintf(strings.Repeat("| %v \t", len(cells))+"|\n", cells...))
}

func (t *table) print() {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 0, ' ', 0)
	fmt.Fprint(out, "\n", strings.Join(t.rows, ""))
	_ = out.Flush()
}

// answer is a reply, or the error that came in its place.
type answer struct {
	status           int
	retryAfter, code string
	body             []byte
	err              error
}

func (a answer) ok() bool { return a.err == nil && a.status/100 == 2 }

func (a answer) shed() bool {
	return a.err == nil && (a.status == http.StatusServiceUnavailable || a.status == http.StatusTooManyRequests) && a.retryAfter != ""
}

func (a answer) String() string { return fmt.Sprintf("%d %.300s (error: %v)", a.status, a.body, a.err) }

// caller never repeats a request, which would hide its failure.
type caller struct {
	url, token string
	client     *http.Client
}

func newCaller(t *testing.T, url string) caller {
	t.Helper()
	transport := &http.Transport{MaxIdleConnsPerHost: 16, ExpectContinueTimeout: hang}
	t.Cleanup(transport.CloseIdleConnections)
	return caller{url, hubtest.AdminToken, &http.Client{Timeout: hang, Transport: transport}}
}

func (c caller) anonymous() caller {
	c.token = ""
	return c
}

func (c caller) get(path string) answer { return c.send(http.MethodGet, path, nil) }

func (c caller) send(method, path string, body []byte) answer {
	request, err := http.NewRequestWithContext(context.Background(), method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return answer{err: err}
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if len(body) > 1<<20 {
		request.Header.Set("Expect", "100-continue") // as curl does
	}
	response, err := c.client.Do(request)
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	a := answer{status: response.StatusCode, retryAfter: response.Header.Get("Retry-After")}
	if a.body, a.err = io.ReadAll(response.Body); !a.ok() {
		var refusal struct{ Code string }
		_ = json.Unmarshal(a.body, &refusal)
		a.code = refusal.Code
	}
	return a
}

// search fails unless it finds the skill that every scenario begins with.
func (c caller) search() answer {
	a := c.anonymous().get("/v1/skills/discover?q=quote")
	if a.ok() && !bytes.Contains(a.body, []byte(`"name":"quote"`)) {
		a.err = errors.New("the skill was not found")
	}
	return a
}

func (c caller) invoke(name, id, text string) answer {
	return c.send(http.MethodPost, "/v1/skills/acme/"+name+"/invoke", invocation(id, text))
}

func invocation(id, text string) []byte {
	return fmt.Appendf(nil, `{"request_id":"%s","params":{"text":"%s"}}`, id, text)
}

// seed publishes acme/quote, which is idempotent, and acme/pay, whose calls are recorded.
func (c caller) seed(t *testing.T, endpoint string) {
	t.Helper()
	for name, idempotent := range map[string]bool{"quote": true, "pay": false} {
		draft := hubtest.Manifest("acme/"+name).With("idempotent", idempotent).With("timeout_ms", hang.Milliseconds())
		a := c.send(http.MethodPost, "/v1/skills?endpoint="+endpoint, draft.JSON())
		require.True(t, a.ok(), a)
	}
}

func startHub(t *testing.T, database string, flags ...string) *hubproc.Hub {
	t.Helper()
	return hubproc.Start(t, hubproc.Options{
		Flags: append([]string{"--database-url", database, "--endpoint-allow", "127.0.0.1", "--log-level", "error"}, flags...),
		Env:   []string{"SKILLSHUB_ADMIN_TOKEN=" + hubtest.AdminToken, "SKILLSHUB_RATE_LIMIT=0"},
	})
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(hang); !holds(); time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "still waiting until %s", what)
	}
}

// repeat runs work, with a pause between turns, until stop is called or t ends.
func repeat(t *testing.T, pause time.Duration, works ...func(turn int)) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	for _, work := range works {
		workers.Go(func() {
			for turn := 0; ctx.Err() == nil; turn++ {
				work(turn)
				time.Sleep(pause)
			}
		})
	}
	stop = func() { cancel(); workers.Wait() }
	t.Cleanup(stop)
	return stop
}

// procStatus returns a number from /proc/PID/status, or 0 if the process is gone.
func procStatus(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(`(?m)^` + field + `:\s+(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(string(match[1]))
	return number
}
