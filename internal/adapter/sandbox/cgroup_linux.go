package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"time"
)

// cpuPeriod is the kernel's default, in microseconds.
const cpuPeriod = 100_000

var oomKills = regexp.MustCompile(`(?m)^oom_kill [1-9]`)

// A cgroup is one run's folder in each hierarchy.
type cgroup []string

// openCgroups makes one cgroup as a trial, so that a folder that cannot limit a run is refused at the start.
func openCgroups(parents []string) (limiter, error) {
	var enabling error
	for _, parent := range parents {
		// Only v2 has this file. If the controllers are missing, the trial fails.
		_, err := writeIfPresent(parent, "cgroup.subtree_control", "+memory +cpu")
		enabling = errors.Join(enabling, err)
	}
	take := func(limits Limits) (share, error) { return makeCgroup(parents, limits) }
	trial, err := take(Limits{MemoryBytes: 64 << 20, CPUs: 1})
	if err != nil {
		return nil, fmt.Errorf("%w: give a cgroup that this user may write to, that holds no process, and that has the memory and cpu controllers",
			errors.Join(enabling, err))
	}
	trial.release()
	return take, nil
}

func makeCgroup(parents []string, limits Limits) (_ share, err error) {
	var c cgroup
	defer func() {
		if err != nil {
			c.release()
		}
	}()
	for _, parent := range parents {
		folder, err := os.MkdirTemp(parent, "run-")
		if err != nil {
			return nil, err
		}
		c = append(c, folder)
	}
	// A confined run's files are in memory, and the kernel counts them too.
	memory, quota := strconv.FormatInt(limits.MemoryBytes+limits.DiskBytes, 10), strconv.Itoa(limits.CPUs*cpuPeriod)
	if err := errors.Join(c.set(memory, "memory.max", "memory.limit_in_bytes"), c.set(quota, "cpu.max", "cpu.cfs_quota_us")); err != nil {
		return nil, err
	}
	return c, nil
}

// set writes a setting, which v2 and v1 name differently.
func (c cgroup) set(value string, names ...string) error {
	for _, folder := range c {
		for _, name := range names {
			if present, err := writeIfPresent(folder, name, value); present {
				return err
			}
		}
	}
	return fmt.Errorf("a new cgroup has no %s", names[0])
}

func writeIfPresent(folder, name, value string) (present bool, err error) {
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	return true, os.WriteFile(path, []byte(value), 0)
}

func (c cgroup) admit(pid int) (err error) {
	for _, folder := range c {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, "cgroup.procs"), []byte(strconv.Itoa(pid)), 0))
	}
	return err
}

func (c cgroup) outOfMemory() bool {
	for _, folder := range c {
		for _, name := range []string{"memory.events", "memory.oom_control"} {
			if events, _ := os.ReadFile(filepath.Join(folder, name)); oomKills.Match(events) {
				return true
			}
		}
	}
	return false
}

// release waits a little for killed processes to go, since only an empty cgroup can be removed.
func (c cgroup) release() {
	deadline := time.Now().Add(2 * time.Second)
	for _, folder := range c {
		for errors.Is(syscall.Rmdir(folder), syscall.EBUSY) && time.Now().Before(deadline) {
			time.Sleep(shortestPause)
		}
	}
}
