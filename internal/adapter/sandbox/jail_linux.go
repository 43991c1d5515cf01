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

	// spareProcesses lies between the limit and the kernel's bound. It holds the sandbox's own
	// processes, and lets a tree get over the limit, so that it is reported.
	spareProcesses = 16
	// The kernel's bound on one process counts memory that is mapped but never touched, such as
	// threads' stacks. It is only there for when the samples come late.
	spareMemory = 2 << 30
	openFiles   = 1024
)

// A jail starts confined runs.
//
// Each run has a user namespace of its own, in which the kernel counts its processes apart from
// all others. It ignores root's count, so a root caller's script becomes nobody. That happens
// last, so that bubblewrap can still mount a folder that lies below one such as /root.
type jail struct {
	bubblewrap, prlimit, setpriv string
	system, runtimes             []string
	filter                       []byte

	user          int // nobody, or -1 to stay as we are
	users, groups []syscall.SysProcIDMap
}

func (j *jail) run(ctx context.Context, job Job) (Result, error) {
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
	}, kept(v.command(job.Command))...)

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
		// Started from a descriptor, this program need not be among the script's files.
		self, err := os.Open("/proc/self/exe")
		if err != nil {
			return Result{}, err
		}
		defer self.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, self)
		command = append([]string{fmt.Sprint("/proc/self/fd/", selfFD), stageListen}, command...)
		env = append(env, proxyEnvironment()...)
	}
	cmd.Args, cmd.Env = slices.Concat(cmd.Args, []string{"--"}, command), []string{packed(env)}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := &cell{dial: job.Network}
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

// A cell is a confined run: bubblewrap, below it the init of a PID namespace, then the keeper.
type cell struct {
	dial               dialFunc
	init               *os.Process
	bubblewrap, keeper int
	scratch            []*os.File
}

func (c *cell) enter(ctx context.Context, p *process) (err error) {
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
	demote(c.keeper)
	for _, path := range scratchFolders {
		folder, err := os.Open(fmt.Sprintf("/proc/%d/root%s", c.keeper, path))
		if err != nil {
			return err
		}
		c.scratch = append(c.scratch, folder)
	}
	return nil
}

// members includes init and the keeper. They take none of the script's processes, but their
// memory counts, since a script of the same user could make them hold some.
func (c *cell) members() []member {
	members := descendants(c.bubblewrap)
	for i, m := range members {
		if m.pid == c.init.Pid || m.pid == c.keeper {
			members[i].threads--
		}
	}
	return members
}

func (c *cell) diskBytes(bool) (total int64) {
	for _, folder := range c.scratch {
		var fs unix.Statfs_t
		if unix.Fstatfs(int(folder.Fd()), &fs) == nil {
			total += int64(fs.Blocks-fs.Bfree)*int64(os.Getpagesize()) + int64(fs.Files-fs.Ffree)*fileCost
		}
	}
	return total
}

// kill ends init. The kernel then kills all in its namespace before bubblewrap sees it go.
func (c *cell) kill(p *process) {
	if c.init != nil {
		_ = c.init.Kill()
		return
	}
	for _, m := range descendants(p.cmd.Process.Pid) {
		_ = syscall.Kill(m.pid, syscall.SIGKILL)
	}
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
}

func (c *cell) close() {
	if c.init != nil {
		_ = c.init.Release()
	}
	for _, folder := range c.scratch {
		folder.Close()
	}
}
