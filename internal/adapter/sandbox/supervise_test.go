//go:build e2e && linux

package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each script has a ceiling of its own, so that a broken limit fails a test and not the machine.
func TestE2EEachLimitStopsAScript(t *testing.T) {
	t.Parallel()
	s := open(t)
	few, small, tight := Limits{Processes: 20}, Limits{MemoryBytes: 64 << 20}, Limits{DiskBytes: 1 << 20}
	cases := map[string]struct {
		job    Job
		limits Limits
		want   Reason
	}{
		"never returns":   {shell("trap '' TERM; sleep 60"), Limits{Timeout: 100 * time.Millisecond}, Timeout},
		"forks":           {shell("for i in $(seq 300); do sleep 20 & done; wait"), few, Processes},
		"forks and exits": {shell("for i in $(seq 25); do sleep 20 & done"), few, Processes},
		"forks daemons":   {shell("for i in $(seq 300); do (setsid sleep 20 &); done; sleep 20"), few, Processes},
		"starts threads": {python(`import threading, time
for _ in range(300): threading.Thread(target=time.sleep, args=[20]).start()`), few, Processes},
		"eats memory": {python(`import time
held = [b"x" * 2**20 for _ in range(1024)]; time.sleep(20)`), small, Memory},
		"eats memory in many processes": {python(`import os, time
os.fork(); os.fork(); os.fork()
held = b"x" * (20 * 2**20); time.sleep(20)`), small, Memory},
		"eats shared memory": {python(`import mmap, time
held = mmap.mmap(-1, 2**28)
for _ in range(256): held.write(b"x" * 2**20)
time.sleep(20)`), small, Memory},
		"eats memory after its first thread ends": {python(`import ctypes, os, threading, time
def eat(): held = b"x" * 2**28; time.sleep(20); os._exit(0)
threading.Timer(0.05, eat).start(); ctypes.CDLL(None).pthread_exit(None)`), small, Memory},
		"floods stdout":     {shell("yes | head -c 1G"), Limits{OutputBytes: 1000}, Output},
		"floods stderr":     {shell("yes | head -c 1G >&2"), Limits{OutputBytes: 1000}, Output},
		"one byte too many": {shell("printf 12345"), Limits{OutputBytes: 4}, Output},
		"fills its folder":  {shell("head -c 64M /dev/zero >file"), tight, Disk},
		"fills two folders": {shell("head -c 600K /dev/zero | tee a >$TMPDIR/b"), tight, Disk},
		"makes empty files": {shell("seq 3000 | xargs touch"), tight, Disk},
	}
	inBothModes(t, func(t *testing.T, unconfined bool) { //nolint:thelper // the test itself
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				c.job.Limits, c.job.Unconfined = c.limits, unconfined
				result := run(t, s, c.job)
				assert.Equal(t, c.want, result.Stopped, "stderr: %.300s", result.Stderr)
				assert.Equal(t, -1, result.ExitCode)
				if c.want == Output {
					assert.EqualValues(t, c.limits.OutputBytes, len(result.Stdout)+len(result.Stderr))
				}
				assert.Equal(t, "next", output(t, s, Job{Command: []string{"echo", "next"}, Unconfined: unconfined}))
			})
		}
	})
}

func TestE2EAScriptAtItsLimitsIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := open(t)
	inBothModes(t, func(t *testing.T, unconfined bool) { //nolint:thelper // the test itself
		// Eight processes share 40 MiB, and each has reserved 64 GiB.
		job := python(`import mmap, os, time
reserved = mmap.mmap(-1, 2**36, flags=mmap.MAP_PRIVATE, prot=0)
held = b"x" * (40 * 2**20)
for _ in range(7):
    if os.fork() == 0: time.sleep(20); os._exit(0)
time.sleep(0.1); print("1234", end="")`)
		job.Unconfined, job.Limits = unconfined, Limits{Processes: 8, MemoryBytes: 100 << 20, OutputBytes: 4}
		assert.Equal(t, "1234", output(t, s, job))
	})
}

func TestE2EAForkBombStarvesNoOne(t *testing.T) {
	t.Parallel()
	s := open(t)
	line := newLifeline(t)
	neighbour := shell("for i in $(seq 50); do sleep 60 & done\n" + straggler + "wait")
	neighbour.Writable = line.folders
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() { _, err := s.Run(ctx, neighbour); ended <- err }()
	line.awaitUp(t)

	// First, with a ceiling: the kernel holds a script to its bound, and leaves out the neighbour's fifty.
	var bound, forks int
	_, err := fmt.Sscan(output(t, s, python(`import os, resource, time
print(resource.getrlimit(resource.RLIMIT_NPROC)[1])
resource.setrlimit(resource.RLIMIT_NPROC, (30, 30))
for forks in range(300):
    try:
        if os.fork() == 0: time.sleep(20); os._exit(0)
    except BlockingIOError: break
print(forks)`)), &bound, &forks)
	require.NoError(t, err)
	require.Equal(t, 64+spareProcesses, bound)
	require.InDelta(t, 28, forks, 1)

	bomb := python(`import os
while True:
    try: os.fork() or os.setsid()
    except OSError: pass`)
	bomb.Limits = Limits{Processes: 20, Timeout: 10 * time.Second}
	assert.Equal(t, Processes, run(t, s, bomb).Stopped)
	assert.Equal(t, "next", output(t, s, shell("echo next | cat")))
	cancel()
	assert.ErrorIs(t, <-ended, context.Canceled, "the neighbour ran until it was cancelled")
}

func TestE2ENothingOutlivesARun(t *testing.T) {
	t.Parallel()
	s := open(t)
	inBothModes(t, func(t *testing.T, unconfined bool) { //nolint:thelper // the test itself
		for ending, want := range map[string]Reason{"exit": "", "kill 0": "", "sleep 60": Timeout, "yes | head -c 1G": Output} {
			line := newLifeline(t)
			job := shell("pwd; mkdir -p a/b; chmod 0 a\n" + straggler + ending)
			job.Writable, job.Unconfined = line.folders, unconfined
			if want == Timeout {
				job.Limits.Timeout = 2 * time.Second
			}
			result := run(t, s, job)
			assert.Equal(t, want, result.Stopped)
			line.awaitUp(t)
			line.awaitDead(t)
			folder, _, _ := strings.Cut(string(result.Stdout), "\n")
			assert.NoDirExists(t, folder)
		}
	})
}

func TestE2EAConfinedScriptDiesWithItsSupervisor(t *testing.T) {
	t.Parallel()
	if folder := os.Getenv("SANDBOX_TEST_LINE"); folder != "" {
		job := shell(straggler + "sleep 60")
		job.Writable = map[string]string{"line": folder}
		run(t, open(t), job)
		return
	}
	line := newLifeline(t)
	supervisor := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^"+t.Name()+"$")
	supervisor.Env = append(os.Environ(), "SANDBOX_TEST_LINE="+line.folders["line"])
	require.NoError(t, supervisor.Start())
	line.awaitUp(t)
	require.NoError(t, supervisor.Process.Kill())
	require.Error(t, supervisor.Wait())
	line.awaitDead(t)
}

func TestE2EExitCodesAreAShells(t *testing.T) {
	t.Parallel()
	s := open(t)
	inBothModes(t, func(t *testing.T, unconfined bool) { //nolint:thelper // the test itself
		for script, want := range map[string]int{"exit 3": 3, "kill $$": 143, "trap '' TERM; kill 0": 0, "exec no-such-program": 127, "kill -9 $PPID": 137} {
			job := shell(script)
			job.Unconfined, job.Stdin = unconfined, make([]byte, 1<<20) // never read
			result := run(t, s, job)
			assert.Equal(t, want, result.ExitCode, script)
			assert.Empty(t, result.Stopped, script)
		}
	})
}
