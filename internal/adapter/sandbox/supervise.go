package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"time"
)

const (
	// Samples come closer together as a script nears its memory limit.
	shortestPause = 10 * time.Millisecond
	longestPause  = 50 * time.Millisecond
	// fastestGrowth is the new memory that a few cores can touch, in bytes a nanosecond.
	fastestGrowth = 8
	// startTimeout is for the sandbox's own start. The script's time begins after it.
	startTimeout = 20 * time.Second
)

// A processTree is what differs between a confined and an unconfined run.
type processTree interface {
	// awaitReady returns when the script may start.
	awaitReady(ctx context.Context, p *process) error
	// processes lists the script's processes.
	processes() []processUsage
	diskBytes(final bool) int64
	// socketBytes is 0 if the script's sockets cannot be told from others.
	socketBytes() int64
	// kill ends every process of the run, even if awaitReady failed.
	kill(p *process)
}

// A processUsage is one process of a script's tree.
type processUsage struct {
	pid, threads int
	// task is a live thread, whose /proc entry is read. The main thread may have exited.
	task   int
	memory int64
}

// supervise runs cmd, which starts the keeper, until the script exits or exceeds a limit.
func supervise(ctx context.Context, cmd *exec.Cmd, job Job, owner int, tree processTree) (Result, error) {
	// The parent-death signal is sent when the thread that started the child ends, so keep this thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	p, err := start(cmd, job, owner)
	if err != nil {
		return Result{}, fmt.Errorf("starting the sandbox: %w", err)
	}
	starting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	started := context.AfterFunc(starting, func() { p.control.Close() })
	err = tree.awaitReady(ctx, p)
	if !started() {
		err = starting.Err()
	}

	var result Result
	if err == nil {
		result = watch(ctx, p, job.Limits, tree)
	}
	tree.kill(p)
	p.wait()

	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if err != nil {
		if stderr := bytes.TrimSpace(p.stderr.kept.Bytes()); len(stderr) > 0 {
			return Result{}, fmt.Errorf("starting the sandbox: %s", stderr)
		}
		return Result{}, fmt.Errorf("starting the sandbox: %w", err)
	}
	if result.Stopped == "" && len(p.outputExceeded) > 0 {
		result.Stopped = Output
	}
	if result.Stopped != "" {
		result.ExitCode = -1
	}
	result.Stdout, result.Stderr = p.stdout.kept.Bytes(), p.stderr.kept.Bytes()
	return result, nil
}

func watch(ctx context.Context, p *process, limits Limits, tree processTree) Result {
	exited := make(chan int, 1)
	go func() { exited <- p.runScript() }()
	deadline := time.NewTimer(limits.Timeout)
	defer deadline.Stop()
	samples := time.NewTimer(shortestPause)
	defer samples.Stop()

	for {
		select {
		case code := <-exited:
			// Sample once more: a script that was refused a process or disk space often exits before the next sample.
			reason, _ := sample(limits, tree, true)
			return Result{ExitCode: code, Stopped: reason}
		case <-samples.C:
			reason, memory := sample(limits, tree, false)
			if reason != "" {
				return Result{Stopped: reason}
			}
			safe := time.Duration((limits.MemoryBytes - memory) / fastestGrowth)
			samples.Reset(min(max(safe, shortestPause), longestPause))
		case <-p.outputExceeded:
			return Result{Stopped: Output}
		case <-deadline.C:
			return Result{Stopped: Timeout}
		case <-ctx.Done():
			return Result{}
		}
	}
}

// sample returns the limit that the script exceeds, if any, and an upper bound on its memory.
func sample(limits Limits, tree processTree, final bool) (over Reason, memory int64) {
	processes := tree.processes()
	threads, sockets := 0, tree.socketBytes()
	memory = sockets
	for _, m := range processes {
		threads += m.threads
		memory += m.memory
	}
	switch {
	case threads > limits.Processes:
		over = Processes
	case tree.diskBytes(final) > limits.DiskBytes:
		over = Disk
	// The plain sum counts a shared page once for each fork. The exact figure is slow to get, so it is only read to confirm.
	case memory > limits.MemoryBytes && sockets+distinctMemory(processes) > limits.MemoryBytes:
		over = Memory
	}
	return over, memory
}
