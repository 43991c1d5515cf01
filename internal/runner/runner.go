// Package runner hosts scripts behind the invoke protocol. It has no database and
// never calls the hub: each call brings the manifest, the trust and, when the
// runner asks for them, the files.
//
// A call ends in one of two ways:
//
//   - An [*api.NotStarted] means that no process was started, so a retry is safe.
//   - An [Outcome] holds the script's own envelope, or the runner's: INVALID_PARAM
//     before the start, SKILL_TIMEOUT, or INTERNAL for a crash, a limit, or output
//     that is no envelope.
//
// A script gets the permissions in its manifest, limited to the paths and variables that the operator
// configured, plus what an admin's trust adds. Its stderr goes to the log, and a little of it to the
// script's owners, during a smoke invoke or when their hook fails, but never to a caller.
package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"skillshub/api"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
)

const (
	cachedManifests = 256
	// maxUploads bounds the memory that packages hold on their way to the disk.
	maxUploads = 2
)

// Options are the operator's settings.
type Options struct {
	// Limits apply to each call. Timeout caps the one in a manifest.
	Limits sandbox.Limits
	// Read lists the paths that a script with files.read may read. Env lists the NAME=VALUE settings that one with env.read gets.
	Read, Env []string
	// Runtimes are those of the sandbox, whose bin folders are searched for interpreters first.
	Runtimes []string
	// Writable gives the path of each folder that trust may name.
	Writable map[string]string
	// Dial makes the connections of a script that has a network permission.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// MaxScripts run at once, and Queue more wait for a turn.
	MaxScripts, Queue int
	// CacheDir holds up to CacheBytes of packages. It defaults to the temporary folder.
	CacheDir   string
	CacheBytes int64
	Logger     *slog.Logger
}

// Runner runs scripts. It is safe for concurrent use.
type Runner struct {
	options   Options
	sandbox   *sandbox.Sandbox
	cache     *cache
	queue     *queue
	uploads   *semaphore.Weighted
	manifests *lru.Cache[[sha256.Size]byte, *manifest.Manifest]
	metrics   *metrics
	// calls is read-locked by each call under way.
	calls sync.RWMutex
}

// Call is one run of a script.
type Call struct {
	api.ScriptCall
	// Files is nil if none came with the call.
	Files func() (*bundle.Bundle, error)
	// Header is what the gateway sends to any skill.
	Header http.Header
}

// A readyCall is a call whose files have arrived.
type readyCall struct {
	Call
	manifest *manifest.Manifest
	folder   string
	command  command
	began    time.Time
	timeout  time.Duration
}

// Open makes a runner. It works without confinement, for the scripts that need none.
func Open(box *sandbox.Sandbox, options Options) (*Runner, error) {
	packages, err := openCache(options.CacheDir, options.CacheBytes)
	if err != nil {
		return nil, fmt.Errorf("make the cache of scripts: %w", err)
	}
	r := &Runner{
		options: options, sandbox: box, cache: packages,
		queue: newQueue(options.MaxScripts, options.Queue), uploads: semaphore.NewWeighted(maxUploads),
	}
	r.manifests, _ = lru.New[[sha256.Size]byte, *manifest.Manifest](cachedManifests) // fails only for a size below 1
	r.metrics = newMetrics(r)
	return r, nil
}

// Drain turns away the calls that have not started, and lets the others finish.
func (r *Runner) Drain() { r.queue.close() }

// Close waits for the calls under way, and removes the cache.
func (r *Runner) Close() error {
	r.Drain()
	r.calls.Lock()
	defer r.calls.Unlock()
	return r.cache.close()
}

// Run makes one call. The error is an *api.NotStarted, or ctx's own.
func (r *Runner) Run(ctx context.Context, call Call) (Outcome, error) {
	r.calls.RLock()
	defer r.calls.RUnlock()
	began := time.Now()
	m, err := r.compile(call.Manifest)
	if err != nil {
		r.metrics.count(Outcome{}, err)
		return Outcome{}, err
	}
	outcome, err := r.run(ctx, call, m, began)
	outcome.Envelope.RequestID = call.Request.RequestID
	r.record(ctx, m, outcome, err, time.Since(began))
	return outcome, err
}

func (r *Runner) run(ctx context.Context, call Call, m *manifest.Manifest, began time.Time) (Outcome, error) {
	timeout := min(manifest.Timeout(&m.Spec), r.options.Limits.Timeout)
	if call.TimeoutMS > 0 && call.TimeoutMS < timeout.Milliseconds() {
		timeout = time.Duration(call.TimeoutMS) * time.Millisecond
	}
	waitCtx, cancel := context.WithDeadline(ctx, lastStart(began, timeout))
	defer cancel()

	folder, release, err := r.fetch(waitCtx, call)
	if err != nil {
		return Outcome{}, err
	}
	defer release()
	s := readyCall{Call: call, manifest: m, folder: folder, began: began, timeout: timeout}
	if s.command, err = r.commandFor(folder, m.Entry, call.Trust.Level == api.TrustSubprocess); err != nil {
		return Outcome{}, err
	}
	if call.CheckEntry {
		if err := r.checkEntry(ctx, s); err != nil {
			return Outcome{}, err
		}
	}
	if len(call.Request.Params) == 0 {
		call.Request.Params = []byte("{}")
	}
	// Params are checked before the sandbox is required, so that a smoke invoke needs no sandbox: a script must be published before
	// it can be trusted.
	if faults := m.Input.Validate(call.Request.Params, "/params"); len(faults) > 0 {
		return invalidParams(faults), nil
	}
	job, err := r.job(call, m)
	if err != nil {
		return Outcome{}, err
	}
	job.Command = s.command.toRun(call.Hook)
	result, err := r.execute(ctx, s, job)
	if err != nil {
		return Outcome{}, err
	}
	job.Limits.Timeout = timeout
	result.Stdout = keepDeclaredResult(result.Stdout, m)
	return outcomeOf(result, job.Limits, call.Smoke || call.Hook != nil && call.Hook.ShowStderr), nil
}

// execute waits for a turn, and runs a job in the time that the call has left.
func (r *Runner) execute(ctx context.Context, s readyCall, job sandbox.Job) (sandbox.Result, error) {
	waitCtx, cancel := context.WithDeadline(ctx, lastStart(s.began, s.timeout))
	defer cancel()
	leave, err := r.queue.enter(waitCtx)
	if err != nil {
		return sandbox.Result{}, err
	}
	defer leave()

	job.Package, job.Limits.Timeout = s.folder, s.timeout-time.Since(s.began)
	if job.Limits.Timeout <= 0 {
		return sandbox.Result{}, notStarted(api.CauseBusy, "the call's time ran out before its script could start; try again")
	}
	result, err := r.sandbox.Run(ctx, job)
	if ctx.Err() != nil {
		return result, ctx.Err()
	} else if err != nil {
		// The cause may name the operator's paths.
		r.options.Logger.ErrorContext(ctx, "the sandbox failed", "error", err)
		return result, notStarted(api.CauseUnable, "its sandbox failed; its log has the cause")
	}
	return result, nil
}

// lastStart lets waiting take half of a call's time, so that no script is started only to be killed.
func lastStart(began time.Time, timeout time.Duration) time.Time { return began.Add(timeout / 2) }

func (r *Runner) compile(compact []byte) (*manifest.Manifest, error) {
	key := sha256.Sum256(compact)
	if m, ok := r.manifests.Get(key); ok {
		return m, nil
	}
	m, err := manifest.Compile(compact)
	if err != nil {
		return nil, notStarted(api.CauseBadCall, "the manifest cannot be read: %v", err)
	}
	r.manifests.Add(key, m)
	return m, nil
}

// fetch returns the folder of a call's package, which stays until it is released.
func (r *Runner) fetch(ctx context.Context, call Call) (folder string, release func(), err error) {
	if call.Files == nil {
		if folder, release = r.cache.get(call.Digest); release == nil {
			return "", nil, notStarted(api.CauseNoFiles, "it lacks the script's files")
		}
		return folder, release, nil
	}
	if r.uploads.Acquire(ctx, 1) != nil {
		return "", nil, notStarted(api.CauseBusy, "it is busy receiving other scripts; try again shortly")
	}
	defer r.uploads.Release(1)
	files, err := call.Files()
	if err != nil {
		return "", nil, notStarted(api.CauseBadCall, "the script's files cannot be read: %v", err)
	}
	return r.cache.put(call.Digest, files)
}

func notStarted(cause, format string, args ...any) error {
	return &api.NotStarted{Cause: cause, Message: fmt.Sprintf(format, args...)}
}
