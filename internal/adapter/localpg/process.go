package localpg

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// process is one of PostgreSQL's programs, running in the cluster.
type process struct {
	cmd  *exec.Cmd
	log  *logTail
	done chan struct{}
	// err and log may be read once done is closed.
	err error
}

func (c *cluster) launch(bin, program string, args ...string) (*process, error) {
	p := &process{
		cmd:  exec.Command(filepath.Join(bin, program), args...), //nolint:gosec,noctx // our own arguments; it outlives the start's context
		log:  &logTail{logger: c.Logger},
		done: make(chan struct{}),
	}
	p.cmd.Dir, p.cmd.Env = "/", environment()
	p.cmd.Stdout, p.cmd.Stderr = p.log, p.log
	p.cmd.ExtraFiles = []*os.File{c.home}
	p.cmd.WaitDelay = shutdownTimeout
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.account, Setsid: true}
	stopWithParent(p.cmd.SysProcAttr)

	started := make(chan error)
	go func() {
		// The parent-death signal is sent when the starting thread ends, so this thread must outlive the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := p.cmd.Start()
		started <- err
		if err == nil {
			p.err = p.cmd.Wait()
			close(p.done)
		}
	}()
	return p, <-started
}

// stop asks for a fast shutdown, then an immediate one, and then kills.
func (p *process) stop() error {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL} {
		_ = p.cmd.Process.Signal(signal) // it may have ended already
		select {
		case <-p.done:
			if p.err != nil {
				return p.exitError()
			}
			return nil
		case <-time.After(shutdownTimeout):
		}
	}
	return fmt.Errorf("PostgreSQL, process %d, does not stop", p.cmd.Process.Pid)
}

func (p *process) exitError() error {
	return fmt.Errorf("%s ended with %s:\n%s", filepath.Base(p.cmd.Path), p.cmd.ProcessState, strings.TrimSpace(string(p.log.tail)))
}

// environment leaves out the hub's secrets, and PG variables meant for another server.
func environment() []string {
	return []string{"LC_ALL=C", "TZ=UTC", "PATH=/usr/bin:/bin", "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
}

// logTail logs a program's output, and keeps the end of it to explain an exit.
type logTail struct {
	logger *slog.Logger
	tail   []byte
}

func (l *logTail) Write(output []byte) (int, error) {
	const kept = 2 << 10
	l.tail = append(l.tail, output...)
	l.tail = l.tail[max(0, len(l.tail)-kept):]
	for line := range strings.Lines(string(output)) {
		if line = strings.TrimSpace(line); line != "" {
			l.logger.Debug("postgres", "line", line)
		}
	}
	return len(output), nil
}
