//go:build chaos

package chaos

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

// contest sets a greedy token against a modest one. Each administers a namespace.
type contest struct {
	*siege
	greedy, modest caller
	sent, refused  atomic.Int32
}

// One token asks for ten times the hub's slots, hooks, storage and streams, and keeps all that it gets.
func TestGreedyToken(t *testing.T) {
	t.Parallel()
	s := besieged(t)
	c := &contest{siege: s, greedy: s.newToken(api.ScopeAdmin, "greedy"), modest: s.newToken(api.ScopeAdmin, "modest")}
	stopCalling := s.keepCalling(c.modest)
	c.takeSlots()
	c.takeHooks()
	c.takeStorage()
	c.takeStreams()
	stopCalling()
	s.report("One token after every slot, hook, byte and stream", int(c.sent.Load()), int(c.refused.Load()))
}

// grab tries count times, and returns how many got through. The rest must be refused with one status.
func (c *contest) grab(count, refusal int, try func(turn int) answer) int {
	var granted atomic.Int32
	inParallel(count, 4, func(turn int) {
		if a := try(turn); a.ok() {
			granted.Add(1)
		} else if c.refused.Add(1); a.status != refusal {
			c.t.Errorf("neither granted nor refused: %s", a)
		}
	})
	c.sent.Add(int32(count))
	return int(granted.Load())
}

func (c *contest) granted(a answer) answer {
	require.True(c.t, a.ok(), a)
	return a
}

// serve publishes a skill, which then answers as script does.
func (c *contest) serve(id string, script hubtest.Script) *hubtest.Endpoint {
	endpoint := hubtest.NewEndpoint(c.t)
	c.must(http.MethodPost, "/v1/skills?endpoint="+endpoint.URL, hubtest.Manifest(id).With("timeout_ms", 300_000))
	return endpoint.Play(script)
}

func (c *contest) takeSlots() {
	stuck := c.serve("greedy/stuck", hubtest.Hang)
	yearly := func(id string) api.Schedule {
		return api.Schedule{Cron: "@yearly", Skill: id, Params: json.RawMessage(`{"text":"hi"}`), MaxInstances: 100}
	}
	c.granted(c.greedy.sendJSON(http.MethodPut, "/v1/schedules/flood", yearly("greedy/stuck")))
	c.grab(200, http.StatusConflict, func(int) answer { return c.greedy.send(http.MethodPost, "/v1/schedules/flood/runs", nil) })
	calltest.AwaitCalls(c.t, stuck, 2)

	c.granted(c.modest.sendJSON(http.MethodPut, "/v1/schedules/job", yearly("acme/quote")))
	c.granted(c.modest.send(http.MethodPost, "/v1/schedules/job/runs", nil))
	await(c.t, "the other token's run succeeds", func() bool {
		return strings.Contains(string(c.modest.get("/v1/schedules/job/runs").body), api.RunSucceeded)
	})
}

func (c *contest) takeHooks() {
	hook := calltest.Before(`params.text == "never"`, api.Action{Type: api.ActionDeny})
	assert.Equal(c.t, 500, c.grab(10_000, http.StatusConflict, func(turn int) answer {
		return c.greedy.sendJSON(http.MethodPut, fmt.Sprint("/v1/hooks/greedy-", turn), hook)
	}))
	c.granted(c.modest.sendJSON(http.MethodPut, "/v1/hooks/modest", hook))
}

// takeStorage lowers the quota, to spare the disk.
func (c *contest) takeStorage() {
	const quota, size = 8 << 20, 1 << 19
	c.must(http.MethodPut, "/v1/namespaces/greedy/storage", api.StorageChange{QuotaBytes: quota})
	upload := func(as caller, namespace string, turn int) answer {
		files := map[string]string{
			"SKILL.md": hubtest.SkillMD("notes", "Keeps notes.", "Read the data."), "data.txt": fmt.Sprint(turn, strings.Repeat(" ", size)),
		}
		return as.send(http.MethodPost, fmt.Sprintf("/v1/skills?namespace=%s&version=1.0.%d", namespace, turn), hubtest.Zip(files))
	}
	assert.Equal(c.t, quota/size-1, c.grab(10*quota/size, http.StatusRequestEntityTooLarge, func(turn int) answer {
		return upload(c.greedy, "greedy", turn)
	}))
	c.granted(upload(c.modest, "modest", 0))
}

// takeStreams ends by sending a result of 4 MB to every stream at once.
func (c *contest) takeStreams() {
	long := c.serve("acme/long", calltest.Working("/inner", 0))
	begin := func(as caller) string {
		var begun api.GatewayReply
		require.NoError(c.t, json.Unmarshal(c.granted(as.invoke("long", "", "go")).body, &begun))
		return begun.ProgressURL + "/events"
	}
	var readers sync.WaitGroup
	var results sync.Map
	watch := func(as caller, url string) answer {
		request, err := http.NewRequestWithContext(c.t.Context(), http.MethodGet, url, nil)
		if err != nil {
			return answer{err: err}
		}
		request.Header.Set("Authorization", "Bearer "+as.token)
		response, err := as.client.Transport.RoundTrip(request)
		if err != nil {
			return answer{err: err}
		}
		readers.Go(func() {
			defer response.Body.Close()
			if size, _ := io.Copy(io.Discard, response.Body); size > 4_000_000 {
				results.Store(as.token, nil)
			}
		})
		return answer{status: response.StatusCode}
	}
	events := begin(c.greedy)
	assert.Equal(c.t, 500, c.grab(10_000, http.StatusTooManyRequests, func(int) answer { return watch(c.greedy, events) }))
	c.granted(watch(c.modest, begin(c.modest)))

	long.Play(hubtest.Answer(http.StatusOK, `{"status":"ok","result":{"text":"`+strings.Repeat("x", 4_000_000)+`"}}`))
	readers.Wait()
	// A stream that waits too long for its turn is closed, and its client would reconnect. Only the greedy token's may be.
	for _, as := range []caller{c.greedy, c.modest} {
		_, got := results.Load(as.token)
		assert.True(c.t, got, "no stream of a token got the result")
	}
}
