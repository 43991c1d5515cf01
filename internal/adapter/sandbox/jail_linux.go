package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	nobody = 65534

	filterFD = controlFD + 1
	selfFD   = controlFD + 2

	// spareProcesses is the gap between the job's limit and the kernel's. It covers the sandbox's own processes, and lets a script
	// exceed its limit, so that a sample can see that and report it.
	spareProcesses = 16
	// spareMemory is large because the kernel's limit counts memory that is mapped but never touched, such as thread stacks. That
	// limit is only a backstop for late samples.
	spareMemory = 2 << 30
	openFiles   = 1024
)

// A jail starts confined runs.
//
// Each run has its own user namespace, so the kernel counts its processes separately. The kernel does not
// limit root's processes, so under root the script runs as nobody. The switch of user comes last, so that
// bubblewrap can still mount a folder that is inside one such as /root.
type jail struct {
	bubblewrap, prlimit, setpriv string
	system, runtimes             []string
	filter                       []byte

	user          int // nobody, or -1 to stay as we are
	users, groups []syscall.SysProcIDMap
}

func (j *jail) run(ctx context.Context, job Job, share share) (Result, error) {
	mounts, v, err := j.mounts(job)
	if err != nil {
		return Result{}, err
	}
	filter, err := pipeOf(j.filter)
	if err != nil {
		return Result{}, err
	}
	defer filter.Close()

	cmd := exec.Command(j.bubblewrap, mounts...) //nolint:gosec,noctx // running it is the point, and supervise ends it
	cmd.Dir, cmd.ExtraFiles = "/", []*os.File{filter}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Args = append(cmd.Args,
		"--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try",
		"--hostname", "sandbox", "--new-session", "--die-with-parent",
		"--seccomp", strconv.Itoa(filterFD), "--cap-drop", "ALL")
	command := append([]string{
		j.prlimit, "--core=0", fmt.Sprint("--nofile=", openFiles),
		fmt.Sprint("--nproc=", job.Limits.Processes+spareProcesses),
		fmt.Sprint("--data=", job.Limits.MemoryBytes+spareMemory), "--",
	}, underKeeper(v.command(job.Command))...)

	if j.user == nobody {
		cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings, cmd.SysProcAttr.GidMappings = j.users, j.groups
		cmd.SysProcAttr.GidMappingsEnableSetgroups = true
		cmd.Args = append(cmd.Args, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID")
		id := strconv.Itoa(nobody)
		command = append([]string{j.setpriv, "--reuid", id, "--regid", id, "--clear-groups", "--inh-caps=-all", "--"}, command...)
	} else {
		cmd.Args = append(cmd.Args, "--unshare-user")
	}

	env := v.environment(job.Env)
	if job.Network != nil {
		// This program is run from a descriptor, so it need not be mounted in the sandbox.
		self, err := os.Open("/proc/self/exe")
		if err != nil {
			return Result{}, err
		}
		defer self.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, self)
		command = append([]string{fmt.Sprint("/proc/self/fd/", selfFD), stageListen}, command...)
		env = append(env, proxyEnvironment()...)
	}
	cmd.Args, cmd.Env = slices.Concat(cmd.Args, []string{"--"}, command), []string{packEnvironment(env)}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := &confinedRun{dial: job.Network, share: share}
	defer c.close()
	return supervise(ctx, cmd, job, j.user, c)
}

// pipeOf returns a pipe from which data can be read. The data must fit in its buffer.
func pipeOf(data []byte) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if _, err := w.Write(data); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// A confinedRun is a chain of processes: bubblewrap, the init of a PID namespace, and the keeper.
type confinedRun struct {
	dial               dialFunc
	share              share
	init               *os.Process
	bubblewrap, keeper int
	scratch            []*os.File
}

func (c *confinedRun) awaitReady(ctx context.Context, p *process) (err error) {
	if c.dial != nil {
		listener, err := receiveListener(p.control)
		if err != nil {
			return err
		}
		go serveProxy(ctx, listener, c.dial)
	}
	if err := p.awaitKeeper(); err != nil {
		return err
	}
	c.bubblewrap = p.cmd.Process.Pid
	own := descendants(c.bubblewrap)
	if len(own) != 2 {
		return errors.New("its processes do not show in /proc")
	}
	if c.init, err = os.FindProcess(own[0].pid); err != nil {
		return err
	}
	c.keeper = own[1].pid
	lowerPriority(c.keeper)
	for _, path := range scratchFolders {
		folder, err := os.Open(fmt.Sprintf("/proc/%d/root%s", c.keeper, path))
		if err != nil {
			return err
		}
		c.scratch = append(c.scratch, folder)
	}
	return c.share.admit(c.keeper)
}

// processes includes init and the keeper. They do not count against the script's process limit, but their memory does, since a script
// of the same user could make them allocate.
func (c *confinedRun) processes() []processUsage {
	processes := descendants(c.bubblewrap)
	for i, m := range processes {
		if m.pid == c.init.Pid || m.pid == c.keeper {
			processes[i].threads--
		}
	}
	return processes
}

func (c *confinedRun) socketBytes() int64 { return socketMemory(c.init.Pid) }

func (c *confinedRun) diskBytes(bool) (total int64) {
	for _, folder := range c.scratch {
		var fs unix.Statfs_t
		if unix.Fstatfs(int(folder.Fd()), &fs) == nil {
			total += int64(fs.Blocks-fs.Bfree)*int64(os.Getpagesize()) + int64(fs.Files-fs.Ffree)*fileCost
		}
	}
	return total
}

// kill ends init. The kernel then kills all in its namespace before bubblewrap sees it go.
func (c *confinedRun) kill(p *process) {
	if c.init != nil {
		_ = c.init.Kill()
		return
	}
	for _, m := range descendants(p.cmd.Process.Pid) {
		_ = syscall.Kill(m.pid, syscall.SIGKILL)
	}
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
}

func (c *confinedRun) close() {
	if c.init != nil {
		_ = c.init.Release()
	}
	for _, folder := range c.scratch {
		folder.Close()
	}
}
