package localpg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Two locks tell a running hub from what a killed one left behind. The kernel
// frees each when its last holder ends, so neither can go stale.
//
//   - hubLock, on a file beside the cluster, is held by the hub alone. The file
//     names the last postmaster that a hub started.
//   - The lock on home, the cluster's folder, is inherited by every process of
//     PostgreSQL, and so outlives a hub that is killed.

// hubExitWait is how long a hub that was just killed may take to release its lock.
const hubExitWait = 2 * time.Second

var errLocked = errors.New("locked")

func (c *cluster) takeHubLock(ctx context.Context) (err error) {
	if c.hubLock, err = os.OpenFile(c.path+".lock", os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return fmt.Errorf("%w; run the hub as the user who owns that folder, or give another --data-dir", err)
	}
	c.cleanups = append(c.cleanups, c.hubLock.Close)
	if err = lock(ctx, c.hubLock, hubExitWait); errors.Is(err, errLocked) {
		return fmt.Errorf("another hub is using %s; stop it, or give this one its own --data-dir (replicas share a --database-url)",
			filepath.Dir(c.path))
	}
	return err
}

// stopOrphan stops the PostgreSQL that a killed hub left running, and waits until all its processes are gone.
func (c *cluster) stopOrphan(ctx context.Context) error {
	recorded, err := io.ReadAll(c.hubLock)
	if err != nil {
		return err
	}
	orphan := firstNumber(recorded)

	if err = lock(ctx, c.home, 0); errors.Is(err, errLocked) {
		c.Logger.InfoContext(ctx, "waiting for the last hub's PostgreSQL to stop")
		if c.holdsPID(dataName+"/postmaster.pid", orphan) {
			_ = syscall.Kill(orphan, syscall.SIGINT) // it may have just ended
		}
		err = lock(ctx, c.home, shutdownTimeout)
	}
	if errors.Is(err, errLocked) {
		return fmt.Errorf("a PostgreSQL that an earlier hub started still runs in %s; stop it and try again", c.path)
	}
	if err != nil {
		return err
	}

	// PostgreSQL refuses to start while any process has the pid in these files, even a zombie or an unrelated process after a reboot.
	// The files of a server that someone started by hand hold another pid, and are kept.
	for _, name := range []string{dataName + "/postmaster.pid", ".s.PGSQL." + port + ".lock"} {
		if c.holdsPID(name, orphan) {
			if err := c.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// holdsPID reports whether one of PostgreSQL's lock files holds pid.
func (c *cluster) holdsPID(file string, pid int) bool {
	content, err := c.root.ReadFile(file)
	return err == nil && pid > 0 && firstNumber(content) == pid
}

func (c *cluster) recordPID(pid int) error {
	if _, err := c.hubLock.WriteAt(fmt.Appendf(nil, "%d\n", pid), 0); err != nil {
		return err
	}
	return c.hubLock.Sync()
}

// firstNumber returns the number on the first line, or 0.
func firstNumber(content []byte) int {
	line, _, _ := strings.Cut(string(content), "\n")
	number, _ := strconv.Atoi(line)
	return number
}

// lock takes an exclusive lock, or returns errLocked once it has waited.
func lock(ctx context.Context, file *os.File, wait time.Duration) error {
	deadline := time.Now().Add(wait)
	for {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return os.NewSyscallError("flock "+file.Name(), err)
		}
		if !time.Now().Before(deadline) {
			return errLocked
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}
