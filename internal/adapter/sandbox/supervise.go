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

// An enclosure is what differs between a confined and an unconfined run.
type enclosure interface {
	// enter returns when the script may start.
	enter(ctx context.Context, p *process) error
	// members lists the script's processes.
	members() []member
	diskBytes(final bool) int64
	// kill ends every process of the run, even if enter failed.
	kill(p *process)
}

// A member is one process of a script's tree.
type member struct {
	pid, threads int
	// task is a thread that is alive, which the first need not be.
	task   int
	memory int64
}

// supervise runs cmd, which leads to a keeper, until the script exits or passes a limit.
func supervise(ctx context.Context, cmd *exec.Cmd, job Job, owner int, e enclosure) (Result, error) {
	// A child that is to die with its parent dies with the thread that started it.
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
	err = e.enter(ctx, p)
	if !started() {
		err = starting.Err()
	}

	var result Result
	if err == nil {
		result = watch(ctx, p, job.Limits, e)
	}
	e.kill(p)
	p.wait()

	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if err != nil {
		if said := bytes.TrimSpace(p.stderr.kept.Bytes()); len(said) > 0 {
			return Result{}, fmt.Errorf("starting the sandbox: %s", said)
		}
		return Result{}, fmt.Errorf("starting the sandbox: %w", err)
	}
	if result.Stopped == "" && len(p.flooded) > 0 {
		result.Stopped = Output
	}
	if result.Stopped != "" {
		result.ExitCode = -1
	}
	result.Stdout, result.Stderr = p.stdout.kept.Bytes(), p.stderr.kept.Bytes()
	return result, nil
}

func watch(ctx context.Context, p *process, limits Limits, e enclosure) Result {
	exited := make(chan int, 1)
	go func() { exited <- p.release() }()
	deadline := time.NewTimer(limits.Timeout)
	defer deadline.Stop()
	samples := time.NewTimer(shortestPause)
	defer samples.Stop()

	for {
		select {
		case code := <-exited:
			// A script that the kernel refused a process or a block often exits between two samples.
			reason, _ := sample(limits, e, true)
			return Result{ExitCode: code, Stopped: reason}
		case <-samples.C:
			reason, memory := sample(limits, e, false)
			if reason != "" {
				return Result{Stopped: reason}
			}
			safe := time.Duration((limits.MemoryBytes - memory) / fastestGrowth)
			samples.Reset(min(max(safe, shortestPause), longestPause))
		case <-p.flooded:
			return Result{Stopped: Output}
		case <-deadline.C:
			return Result{Stopped: Timeout}
		case <-ctx.Done():
			return Result{}
		}
	}
}

// sample names a limit that the script is over, if there is one, and the most memory it may hold.
func sample(limits Limits, e enclosure, final bool) (over Reason, memory int64) {
	members := e.members()
	threads := 0
	for _, m := range members {
		threads += m.threads
		memory += m.memory
	}
	switch {
	case threads > limits.Processes:
		over = Processes
	case e.diskBytes(final) > limits.DiskBytes:
		over = Disk
	// The plain sum counts a page once for each fork that shares it. The true figure is slow to get.
	case memory > limits.MemoryBytes && distinctMemory(members) > limits.MemoryBytes:
		over = Memory
	}
	return over, memory
}
