//go:build !linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

const descriptorFolder = "/dev/fd"

var errNotLinux = errors.New("bubblewrap needs Linux: run the runner on a Linux machine or in a Linux VM")

// Init has work to do only on Linux.
func Init() {}

type jail struct{}

func (*jail) run(context.Context, Job, share) (Result, error) { return Result{}, errNotLinux }

func (*Sandbox) probe(context.Context) error { return errNotLinux }

func newLimiter(cgroupFolders []string) (limiter, error) {
	if len(cgroupFolders) > 0 {
		return nil, errors.New("only Linux has cgroups")
	}
	return func(Limits) (share, error) { return wholeMachine{}, nil }, nil
}

// asSubreaper changes nothing here: only Linux lets a process adopt orphans.
func asSubreaper(command []string) []string { return command }

// descendants lists the processes below root or in its group. It misses one that has left the
// group and lost its parent, and it does not count threads.
func descendants(root int) []processUsage {
	table, _ := exec.CommandContext(context.Background(), "/bin/ps", "-A", "-o", "pid=,ppid=,pgid=,rss=").Output()
	below := map[int][]processUsage{}
	for line := range strings.Lines(string(table)) {
		m := processUsage{threads: 1}
		var parent, group int
		if _, err := fmt.Sscan(line, &m.pid, &parent, &group, &m.memory); err != nil || m.pid == root {
			continue
		}
		if group == root {
			parent = root
		}
		m.memory <<= 10
		below[parent] = append(below[parent], m)
	}
	processes := below[root]
	for i := 0; i < len(processes); i++ {
		processes = append(processes, below[processes[i].pid]...)
	}
	return processes
}

func distinctMemory(processes []processUsage) (total int64) {
	for _, m := range processes {
		total += m.memory
	}
	return total
}

func lowerPriority(pid int) { _ = syscall.Setpriority(syscall.PRIO_PROCESS, pid, 10) }
