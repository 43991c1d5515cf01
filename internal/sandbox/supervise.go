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
	// A core touches some 2 GiB of new memory a second, so 20 MiB between two samples.
	sampleEvery = 10 * time.Millisecond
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
	samples := time.NewTicker(sampleEvery)
	defer samples.Stop()

	for {
		select {
		case code := <-exited:
			// A script that the kernel refused a process or a block often exits between two samples.
			return Result{ExitCode: code, Stopped: passed(limits, e, true)}
		case <-samples.C:
			if reason := passed(limits, e, false); reason != "" {
				return Result{Stopped: reason}
			}
		case <-p.flooded:
			return Result{Stopped: Output}
		case <-deadline.C:
			return Result{Stopped: Timeout}
		case <-ctx.Done():
			return Result{}
		}
	}
}

// passed names a limit that the script is over, if there is one.
func passed(limits Limits, e enclosure, final bool) Reason {
	members := e.members()
	threads, memory := 0, int64(0)
	for _, m := range members {
		threads += m.threads
		memory += m.memory
	}
	switch {
	case threads > limits.Processes:
		return Processes
	case e.diskBytes(final) > limits.DiskBytes:
		return Disk
	// The plain sum counts a page once for each fork that shares it. The true figure is slow to get.
	case memory > limits.MemoryBytes && distinctMemory(members) > limits.MemoryBytes:
		return Memory
	}
	return ""
}
