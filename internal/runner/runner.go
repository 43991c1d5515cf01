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
// publisher during a smoke invoke, but never to a caller.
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
	// Waiting may take half of the time, so that no script is started only to be killed.
	waitCtx, cancel := context.WithDeadline(ctx, began.Add(timeout/2))
	defer cancel()

	folder, release, err := r.fetch(waitCtx, call)
	if err != nil {
		return Outcome{}, err
	}
	defer release()
	command, err := r.commandFor(folder, m.Entry, call.Trust.Level == api.TrustSubprocess)
	if err != nil {
		return Outcome{}, err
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
	leave, err := r.queue.enter(waitCtx)
	if err != nil {
		return Outcome{}, err
	}
	defer leave()

	job.Command, job.Package, job.Limits.Timeout = command, folder, timeout-time.Since(began)
	if job.Limits.Timeout <= 0 {
		return Outcome{}, notStarted(api.CauseBusy, "the call's time ran out while its files arrived; try again")
	}
	result, err := r.sandbox.Run(ctx, job)
	if ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	} else if err != nil {
		// The cause may name the operator's paths.
		r.options.Logger.ErrorContext(ctx, "the sandbox failed", "error", err)
		return Outcome{}, notStarted(api.CauseUnable, "its sandbox failed; its log has the cause")
	}
	job.Limits.Timeout = timeout
	return outcomeOf(result, job.Limits, call.Smoke), nil
}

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
