package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// probe finds the programs that confinement needs, and tests them by running a trial script.
func (s *Sandbox) probe(ctx context.Context) (err error) {
	j := &jail{runtimes: s.options.Runtimes, system: systemMounts(), user: -1}
	if j.bubblewrap, err = exec.LookPath(s.options.Bubblewrap); err != nil {
		return fmt.Errorf("%w: install bubblewrap 0.8 or later (apt install bubblewrap)", err)
	}
	if err := checkKernel(); err != nil {
		return err
	}
	if j.filter, err = syscallFilter(); err != nil {
		return err
	}
	if j.prlimit, err = systemProgram("prlimit"); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		j.user = nobody
		if j.setpriv, err = systemProgram("setpriv"); err != nil {
			return err
		}
		if j.users, err = sameIDs("/proc/self/uid_map"); err != nil {
			return err
		}
		if j.groups, err = sameIDs("/proc/self/gid_map"); err != nil {
			return err
		}
	}

	job, _ := Job{Command: []string{"/bin/sh", "-c", ": >file"}}.normalized()
	result, err := j.run(ctx, job, wholeMachine{})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("a trial script ended with code %d: %s", result.ExitCode, result.Stderr)
	}
	if err != nil {
		return fmt.Errorf("%w; it takes bubblewrap 0.8 or later and user namespaces: "+
			"check the sysctls user.max_user_namespaces and kernel.apparmor_restrict_unprivileged_userns, "+
			"and in a container lift its seccomp, AppArmor and /proc masks", err)
	}
	s.jail = j
	return nil
}

func checkKernel() error {
	var system unix.Utsname
	if err := unix.Uname(&system); err != nil {
		return err
	}
	release := unix.ByteSliceToString(system.Release[:])
	var major, minor int
	if _, err := fmt.Sscanf(release, "%d.%d", &major, &minor); err != nil || major*1000+minor < 5014 {
		return fmt.Errorf("on Linux %s one script could use up every script's processes: use 5.14 or later", release)
	}
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		return fmt.Errorf("%w: use a kernel built with CONFIG_PROC_CHILDREN", err)
	}
	return nil
}

// systemProgram finds a program that is to run inside the sandbox.
func systemProgram(name string) (string, error) {
	for folder := range strings.SplitSeq(systemPath, ":") {
		if path, err := exec.LookPath(folder + "/" + name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not in %s: install util-linux", name, systemPath)
}

// sameIDs maps every ID that this process knows to itself.
func sameIDs(file string) (ids []syscall.SysProcIDMap, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		var first, outside, count int
		if _, err := fmt.Sscan(line, &first, &outside, &count); err != nil {
			return nil, fmt.Errorf("reading %s: %w", file, err)
		}
		ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: count})
	}
	return ids, nil
}
