// Package sandbox runs scripts within limits, and leaves nothing of them behind.
//
// Every run has a fresh working folder and an environment of its own. It ends when the command
// exits, or when its process tree passes a limit; either way the whole tree is then killed.
//
// A confined run is also inside bubblewrap. It sees the system's programs, its package and the
// folders that the [Job] names. It has no network but an HTTP proxy that dials through
// [Job.Network], and it is never root: a root caller's scripts run as user 65534.
//
// The tree is measured every 10 to 50 ms, so it can pass a limit by what it does in that time. For
// a confined run the kernel holds hard bounds just above the limits on processes and disk. Given
// [Options.Cgroups], it also holds one on memory, and a quota of CPU time. Few users may make
// a cgroup, so without one a run is pinned to its share of the cores instead.
//
// A program that uses this package calls [Init] first, in main and in TestMain.
package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// Options says where things are on this machine. The zero value suits most.
type Options struct {
	// Bubblewrap is the bwrap program. By default it is looked up in PATH.
	Bubblewrap string
	// Runtimes are installations outside /usr, such as /opt/node. Every script can read them,
	// and has their bin folders first in its PATH.
	Runtimes []string
	// Cgroups are folders in which this process may make a cgroup for each run: one of
	// cgroup v2, or those of v1's memory and cpu controllers.
	Cgroups []string
}

// A Sandbox runs jobs, any number at once.
type Sandbox struct {
	options     Options
	limiter     limiter
	jail        *jail
	unavailable error
}

// Open tests whether confinement works. If it does not, Open still succeeds: see [Sandbox.Unavailable].
func Open(ctx context.Context, options Options) (*Sandbox, error) {
	for _, folder := range options.Runtimes {
		if _, err := os.Stat(filepath.Join(folder, "bin")); err != nil || !filepath.IsAbs(folder) {
			return nil, fmt.Errorf("runtime %q must be the absolute path of a folder that holds bin/", folder)
		}
	}
	closeInheritedOnExec()
	options.Bubblewrap = cmp.Or(options.Bubblewrap, "bwrap")
	limiter, err := newLimiter(options.Cgroups)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{options: options, limiter: limiter}
	if err := s.probe(ctx); err != nil {
		s.unavailable = fmt.Errorf("scripts cannot be confined here: %w", err)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// closeInheritedOnExec keeps scripts from inheriting the descriptors that this process inherited. Go sets close-on-exec only on those
// that it opens, and bubblewrap passes on all that it gets.
func closeInheritedOnExec() {
	open, _ := os.ReadDir(descriptorFolder) // on Linux, the probe fails too without /proc
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

// Unavailable says why confinement does not work here, and how to fix that. It is nil if it works.
func (s *Sandbox) Unavailable() error { return s.unavailable }

// LimitedBy names what bounds a run's memory and CPU: "cgroup" or "rlimits".
func (s *Sandbox) LimitedBy() string {
	if len(s.options.Cgroups) > 0 {
		return "cgroup"
	}
	return "rlimits"
}

// Run runs job to its end. A script that fails or is stopped gives a Result. An error means that
// it could not be started, or that ctx ended. A confined job never runs without confinement.
func (s *Sandbox) Run(ctx context.Context, job Job) (Result, error) {
	job, err := job.normalized()
	if err != nil {
		return Result{}, err
	}
	if s.unavailable != nil && !job.Unconfined {
		return Result{}, s.unavailable
	}
	share, err := s.limiter(job.Limits)
	if err != nil {
		return Result{}, err
	}
	defer share.release()
	var result Result
	if job.Unconfined {
		result, err = runUnconfined(ctx, job, s.options.Runtimes, share)
	} else {
		result, err = s.jail.run(ctx, job, share)
	}
	if err == nil && share.outOfMemory() {
		result.Stopped, result.ExitCode = Memory, -1
	}
	return result, err
}
