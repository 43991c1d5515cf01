package skillserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"math"
	"net/http"
	"net/url"
	"sync"
	"time"

	"skillshub/api"
)

// taskParameter turns the endpoint into a progress_url, so one route serves both.
const taskParameter = "task"

// TaskLimits bounds a skill's tasks. A zero field takes its default.
type TaskLimits struct {
	// Running is how many may run at once, 100 by default. One more gets SKILL_BUSY.
	Running int
	// Timeout ends a task's context. The default is an hour.
	Timeout time.Duration
	// Kept is how many finished tasks can be polled, 1,000 by default. The oldest are dropped first.
	Kept int
	// Retention is how long a finished one can be polled. The default is an hour.
	Retention time.Duration
}

type progressKey struct{}

// Progress reports the fraction of a task that is done, from 0 to 1. Outside a task it does nothing.
func Progress(ctx context.Context, done float64) {
	if set, ok := ctx.Value(progressKey{}).(func(float64)); ok && !math.IsNaN(done) {
		set(min(max(done, 0), 1))
	}
}

type task struct {
	state   api.Envelope
	expires time.Time
}

type taskTable struct {
	limits   TaskLimits
	lifetime context.Context
	stop     context.CancelFunc
	workers  sync.WaitGroup

	mu   sync.Mutex
	byID map[string]*task
	// finished holds ids, oldest first. The rest of byID is running.
	finished []string
}

func newTaskTable(limits TaskLimits) *taskTable {
	table := &taskTable{byID: map[string]*task{}, limits: TaskLimits{
		Running: cmp.Or(limits.Running, 100), Timeout: cmp.Or(limits.Timeout, time.Hour),
		Kept: cmp.Or(limits.Kept, 1000), Retention: cmp.Or(limits.Retention, time.Hour),
	}}
	table.lifetime, table.stop = context.WithCancel(context.Background())
	return table
}

// start keeps the endpoint's query in the progress_url, since a router may need it.
func (t *taskTable) start(ctx context.Context, query url.Values, run func(context.Context) outcome) outcome {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byID)-len(t.finished) >= t.limits.Running || t.lifetime.Err() != nil {
		return failure(api.CodeSkillBusy, "the skill can take no more tasks now: try again later")
	}
	// The id must be unguessable: it is all that protects the result.
	id := rand.Text()
	query.Set(taskParameter, id)
	started := &task{state: api.Envelope{Status: api.StatusInProgress, TaskID: id, ProgressURL: "?" + query.Encode(), Progress: new(0.0)}}
	t.byID[id] = started
	t.workers.Go(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), t.limits.Timeout)
		defer cancel()
		defer context.AfterFunc(t.lifetime, cancel)()
		answer := run(context.WithValue(ctx, progressKey{}, func(done float64) { t.advance(started, done) }))

		t.mu.Lock()
		defer t.mu.Unlock()
		answer.TaskID = id
		started.state, started.expires = answer.Envelope, time.Now().Add(t.limits.Retention)
		t.finished = append(t.finished, id)
		t.prune()
	})
	return outcome{started.state, http.StatusAccepted}
}

func (t *taskTable) advance(running *task, done float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if running.state.Status == api.StatusInProgress {
		running.state.Progress = &done
	}
}

// poll answers 200 for a failed task too: an error status would say that the poll failed.
func (t *taskTable) poll(id string) outcome {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.prune()
	if found, ok := t.byID[id]; ok {
		return outcome{found.state, http.StatusOK}
	}
	return failure(api.CodeNotFound, "there is no such task: it has expired, or the skill has restarted")
}

func (t *taskTable) prune() {
	for len(t.finished) > 0 && (len(t.finished) > t.limits.Kept || !time.Now().Before(t.byID[t.finished[0]].expires)) {
		delete(t.byID, t.finished[0])
		t.finished = t.finished[1:]
	}
}

func (t *taskTable) close(ctx context.Context) error {
	t.mu.Lock()
	t.stop()
	t.mu.Unlock()
	done := make(chan struct{})
	go func() { t.workers.Wait(); close(done) }()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
