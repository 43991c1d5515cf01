package sandbox

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// An unconfinedRun is a plain subprocess. Its keeper adopts the script's orphans, so that setsid and double forks stay in the tree.
type unconfinedRun struct {
	folder string
	share  share
	keeper int

	disk     int64
	nextWalk time.Time
}

func runUnconfined(ctx context.Context, job Job, runtimes []string, share share) (Result, error) {
	folder, err := os.MkdirTemp("", "skillshub-run-")
	if err != nil {
		return Result{}, err
	}
	defer remove(folder)
	v := scriptPaths{
		skill: job.Package, work: filepath.Join(folder, "work"), temp: filepath.Join(folder, "tmp"),
		folders: job.Writable, runtimes: runtimes, path: os.Getenv("PATH"),
	}
	for _, path := range []string{v.work, v.temp} {
		if err := os.Mkdir(path, 0o700); err != nil {
			return Result{}, err
		}
	}
	args := asSubreaper(underKeeper(v.command(job.Command)))
	cmd := exec.Command(args[0], args[1:]...) //nolint:gosec,noctx // running it is the point, and supervise ends it
	cmd.Dir, cmd.Env = v.work, []string{packEnvironment(v.environment(job.Env))}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return supervise(ctx, cmd, job, -1, &unconfinedRun{folder: folder, share: share})
}

func (s *unconfinedRun) awaitReady(_ context.Context, p *process) error {
	s.keeper = p.cmd.Process.Pid
	if err := p.awaitKeeper(); err != nil {
		return err
	}
	lowerPriority(s.keeper)
	return s.share.admit(s.keeper)
}

func (s *unconfinedRun) processes() []processUsage { return descendants(s.keeper) }

func (*unconfinedRun) socketBytes() int64 { return 0 }

// diskBytes walks the folder, but spends at most a tenth of the time doing so.
func (s *unconfinedRun) diskBytes(final bool) int64 {
	began := time.Now()
	if !final && began.Before(s.nextWalk) {
		return s.disk
	}
	s.disk = 0
	_ = filepath.Walk(s.folder, func(_ string, info fs.FileInfo, _ error) error {
		if info != nil { // files come and go meanwhile
			s.disk += fileCost + info.Sys().(*syscall.Stat_t).Blocks*512
		}
		return nil
	})
	s.nextWalk = began.Add(10 * time.Since(began))
	return s.disk
}

// kill stops the whole tree before killing it, so that survivors cannot fork into the freed slots.
func (s *unconfinedRun) kill(*process) {
	_ = syscall.Kill(-s.keeper, syscall.SIGSTOP)
	stopped := map[int]bool{}
	// A listing can miss a process that is just being adopted, so two in a row must find none new.
	for quiet := 0; quiet < 2; quiet++ {
		for _, m := range s.processes() {
			if !stopped[m.pid] {
				stopped[m.pid], quiet = true, -1
				_ = syscall.Kill(m.pid, syscall.SIGSTOP)
			}
		}
	}
	for pid := range stopped {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	_ = syscall.Kill(-s.keeper, syscall.SIGKILL)
}

// fileCost is what each file counts for beside its content, so that empty ones are not free.
const fileCost = 1024

// remove deletes a working folder, even one in which the script left read-only folders.
func remove(folder string) {
	if os.RemoveAll(folder) == nil {
		return
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) //nolint:gosec // a folder of ours, whose script is dead
		}
		return nil
	})
	_ = os.RemoveAll(folder)
}
