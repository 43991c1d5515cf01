//go:build e2e && linux

package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fillBuffers is a script that opens channels of one kind, and fills each. It stops by itself at 200 MiB.
func fillBuffers(channel string) Job {
	job := python(`import fcntl, os, socket, time
kept = []
def pipe():
    ends = os.pipe()
    try: fcntl.fcntl(ends[1], fcntl.F_SETPIPE_SZ, 2**20)
    except OSError: pass
    return open(ends[0], "rb", 0), open(ends[1], "wb", 0)
def unix(kind=socket.SOCK_STREAM):
    ends = socket.socketpair(type=kind)
    ends[1].setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**22)
    return ends
def tcp():
    with socket.create_server(("127.0.0.1", 0)) as server:
        sender = socket.create_connection(server.getsockname())
        return server.accept()[0], sender
os.fork(); os.fork()
held = 0
while held < 50 * 2**20 and len(kept) < 450:
    receiver, sender = ` + channel + `
    kept.append(receiver)
    os.set_blocking(sender.fileno(), False)
    try:
        while True: held += os.write(sender.fileno(), b"x" * 2**16)
    except BlockingIOError: sender.close()
time.sleep(5)`)
	job.Limits = Limits{MemoryBytes: 64 << 20, DiskBytes: 1 << 20}
	return job
}

func TestE2EBuffersCountAsMemory(t *testing.T) {
	t.Parallel()
	s := open(t)
	for _, channel := range []string{"pipe()", "unix()", "unix(socket.SOCK_DGRAM)", "tcp()"} {
		result := run(t, s, fillBuffers(channel))
		assert.Equal(t, Memory, result.Stopped, "%s: %s", channel, result.Stderr)
	}
	ordinary := python(`import socket, time
kept = [socket.socketpair() for _ in range(20)]
size = lambda: kept[0][0].getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)
before = size()
kept[0][0].setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**22)
time.sleep(0.2); print(size() == before)`)
	ordinary.Limits.MemoryBytes = 64 << 20
	assert.Equal(t, "True", output(t, s, ordinary))
}

func TestE2EAScriptKeepsToItsCores(t *testing.T) {
	t.Parallel()
	s := open(t)
	assert.Equal(t, "rlimits", s.LimitedBy())
	assert.Equal(t, "1", output(t, s, python("import os; os.sched_setaffinity(0, range(os.cpu_count())); os.system('nproc')")))
	assert.Equal(t, "1", output(t, s, Job{Command: []string{"nproc"}, Unconfined: true}))
	assert.Equal(t, strconv.Itoa(min(2, runtime.NumCPU())), output(t, s, Job{Command: []string{"nproc"}, Limits: Limits{CPUs: 2}}))
}

func TestE2ERunsGetTheLeastUsedCores(t *testing.T) {
	t.Parallel()
	c := &cores{runs: map[int]int{}}
	for range runtime.NumCPU() {
		taken, err := c.take(Limits{CPUs: 1})
		require.NoError(t, err)
		t.Cleanup(taken.release)
	}
	assert.Len(t, c.runs, runtime.NumCPU())
}

// ownCgroups makes cgroups for a test. They are below those that it runs in, whose limits so still hold.
func ownCgroups(t *testing.T) (folders []string) {
	t.Helper()
	current, err := os.ReadFile("/proc/self/cgroup")
	require.NoError(t, err)
	for _, controller := range []string{"memory", "cpu"} {
		below := regexp.MustCompile(`[:,]` + controller + `(?:,.*)?:(.*)`).FindSubmatch(current)
		if below == nil {
			t.Skip("a test cannot delegate cgroup v2's controllers to itself")
		}
		folder, err := os.MkdirTemp(filepath.Join("/sys/fs/cgroup", controller, string(below[1])), "skillshub-test-")
		if err != nil {
			t.Skip("this user may make no cgroup: ", err)
		}
		t.Cleanup(func() { assert.NoError(t, os.Remove(folder), "a run left its cgroup behind") })
		folders = append(folders, folder)
	}
	return folders
}

func TestE2EACgroupHoldsMemoryAndCPU(t *testing.T) {
	t.Parallel()
	folders := ownCgroups(t)
	_, err := Open(t.Context(), Options{Cgroups: folders[:1]})
	require.ErrorContains(t, err, "has no cpu.max")
	s, err := Open(t.Context(), Options{Cgroups: folders})
	require.NoError(t, err)
	assert.Equal(t, "cgroup", s.LimitedBy())
	assert.Contains(t, output(t, s, shell("cat /proc/self/cgroup")), "/run-")

	// No sample sees an unconfined script's sockets, so only the kernel can stop it.
	filling := fillBuffers("unix()")
	filling.Unconfined = true
	assert.Equal(t, Memory, run(t, s, filling).Stopped)

	quota := shell(`cat "$1"/run-*/cpu.cfs_quota_us; grep -x $$ "$1"/run-*/cgroup.procs >/dev/null`, folders[1])
	quota.Unconfined, quota.Limits.CPUs = true, 3
	assert.Equal(t, "300000", output(t, s, quota))
}

func TestE2EAFolderThatIsNoCgroupIsRefused(t *testing.T) {
	t.Parallel()
	_, err := Open(t.Context(), Options{Cgroups: []string{t.TempDir()}})
	assert.ErrorContains(t, err, "memory and cpu controllers")
}
