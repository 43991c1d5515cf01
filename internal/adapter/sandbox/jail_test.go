//go:build e2e && linux

package sandbox

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestE2ERuntimesWork(t *testing.T) {
	t.Parallel()
	s := open(t, nodeRuntime(t)...)
	// Only its owner may enter the parent of a test's folder.
	skill := t.TempDir()
	for name, script := range map[string]string{
		"sh": "cat /dev/stdin | awk 1 >/dev/stdout",
		"python3": `import multiprocessing, ssl
assert ssl.create_default_context().get_ca_certs()
with multiprocessing.get_context("fork").Pool(2) as pool: print(pool.apply(str, [input()]))`,
		"node": `new WebAssembly.Memory({initial: 1}); require("child_process").execSync("cat", {stdio: "inherit"})`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(skill, name), []byte(script), 0o644))
		job := Job{Command: []string{name, "$SKILL_DIR/" + name}, Package: skill, Stdin: []byte("héllo\n")}
		job.Limits.MemoryBytes = 128 << 20
		assert.Equal(t, "héllo", output(t, s, job), name)
	}
}

func TestE2EAScriptHasOnlyTheFilesThatItsJobNames(t *testing.T) {
	t.Parallel()
	s := open(t)
	hidden := openFolder(t, map[string]string{"file": "secret"})
	readable := openFolder(t, map[string]string{"file": "shared"})
	skill, out := openFolder(t, map[string]string{"file": "packaged"}), openFolder(t, nil)
	require.NoError(t, os.Symlink(hidden, filepath.Join(skill, "link")))
	job := func(script string) Job {
		job := shell(script, hidden, readable)
		job.Package, job.Readable, job.Writable = skill, []string{readable}, map[string]string{"my-out": out}
		return job
	}

	assert.Equal(t, "sharedpackaged", output(t, s, job(`cat $2/file $SKILL_DIR/file | tee left /tmp/left $SKILL_FOLDER_MY_OUT/copy`)))
	assert.FileExists(t, filepath.Join(out, "copy"))
	assert.Empty(t, output(t, s, shell("find . /tmp /dev/shm -mindepth 1")), "the next run starts afresh")

	for _, path := range []string{"$1/file", "$SKILL_DIR/link/file", "/home", "/root", "/var", "/run", "/sys", "/etc/passwd", "/etc/ssl/private"} {
		assert.Contains(t, string(run(t, s, job("ls -d "+path)).Stderr), "No such file", path)
	}
	for _, folder := range []string{"$2", "$SKILL_DIR", "", "/usr", "/etc", "/dev", "/sandbox"} {
		assert.Contains(t, string(run(t, s, job("touch "+folder+"/new")).Stderr), "Read-only file system", folder)
	}
	unconfined := job("cat $1/file")
	unconfined.Unconfined = true
	assert.Equal(t, "secret", output(t, s, unconfined))
}

func TestE2EAFolderThatCannotBeUsedIsNamed(t *testing.T) {
	t.Parallel()
	s := open(t)
	for path, want := range map[string]string{"/": "name a narrower folder", "/proc/1": "name a narrower folder", "/no/such": "/no/such"} {
		_, err := s.Run(t.Context(), Job{Command: []string{"true"}, Readable: []string{path}})
		assert.ErrorContains(t, err, want)
	}
	_, err := s.Run(t.Context(), Job{Command: []string{"true"}, Writable: map[string]string{"out": t.TempDir()}})
	if os.Geteuid() == 0 {
		assert.ErrorContains(t, err, "chown -R 65534")
	} else {
		assert.NoError(t, err)
	}
}

func TestE2EAScriptInheritsNothing(t *testing.T) {
	t.Parallel()
	left, err := syscall.Open(openFolder(t, nil), syscall.O_RDONLY, 0) // as a careless parent leaves one
	require.NoError(t, err)
	defer syscall.Close(left)
	s := open(t)
	for _, job := range []Job{{}, {Unconfined: true}, {Network: onlyTo(nil)}} {
		job.Command = []string{"ls", "/proc/self/fd"}
		assert.Equal(t, "0\n1\n2\n3", output(t, s, job), "3 is the listing itself")
	}
	assert.ElementsMatch(t,
		[]string{"PATH=" + systemPath, "HOME=" + workFolder, "PWD=" + workFolder, "TMPDIR=/tmp", "LANG=C.UTF-8", "A=b"},
		strings.Fields(output(t, s, Job{Command: []string{"env", "-u", "SHLVL"}, Env: []string{"A=b"}})))
}

func TestE2EVariablesAndArgumentsStayText(t *testing.T) {
	t.Parallel()
	s := open(t)
	text := rapid.StringOf(rapid.RuneFrom([]rune("'\"\\$`;&()*= \n\taé")))
	for seed := range 10 {
		value := text.Example(seed)
		job := shell(`printf '%s|%s' "$VALUE" "$1"`, value)
		job.Env = []string{"VALUE=" + value}
		assert.Equal(t, value+"|"+value, string(run(t, s, job).Stdout))
	}
}

func TestE2EAScriptHasNoPrivilege(t *testing.T) {
	t.Parallel()
	s := open(t)
	status := output(t, s, shell("cat /proc/self/status"))
	for _, want := range []string{"CapPrm:\t0000000000000000", "CapAmb:\t0000000000000000", "NoNewPrivs:\t1"} {
		assert.Contains(t, status, want)
	}
	assert.NotRegexp(t, `Uid:.*\t0\b`, status)
	assert.Equal(t, "1", output(t, s, python("import os; print(os.getsid(0))")), "a session inside the sandbox")
	assert.Contains(t, string(run(t, s, shell("unshare --user true")).Stderr), "Operation not permitted")
	assert.Contains(t, string(run(t, s, python("import os; os.memfd_create('x')")).Stderr), "not implemented")
}

func TestE2EAScriptCannotReachTheHost(t *testing.T) {
	t.Parallel()
	s := open(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	job := python(`import socket, sys; socket.create_connection(sys.argv[1].split(":"))`, listener.Addr().String())

	assert.Contains(t, string(run(t, s, job).Stderr), "ConnectionRefusedError")
	job.Network = onlyTo(map[string]string{listener.Addr().String(): listener.Addr().String()})
	assert.Contains(t, string(run(t, s, job).Stderr), "ConnectionRefusedError", "not even when the proxy could")
	job.Unconfined = true
	output(t, s, job)
}

func TestE2EWithoutBubblewrapOnlyUnconfinedJobsRun(t *testing.T) {
	t.Parallel()
	for program, want := range map[string]string{"no-such-bwrap": "apt install bubblewrap", "false": "user namespaces"} {
		s, err := Open(t.Context(), Options{Bubblewrap: program})
		require.NoError(t, err)
		assert.ErrorContains(t, s.Unavailable(), want)
		_, err = s.Run(t.Context(), shell("true"))
		assert.Equal(t, s.Unavailable(), err)
		assert.Equal(t, "ran", output(t, s, Job{Command: []string{"echo", "ran"}, Unconfined: true}))
	}
}

// Root's scripts take another way into the sandbox, so root runs every test again as a user.
func TestE2EAsAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		assert.Equal(t, -1, open(t).jail.user)
		return
	}
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^TestE2E", "-test.v")
	cmd.Dir, cmd.Env = "/", []string{"PATH=" + systemPath}
	for _, runtime := range nodeRuntime(t) { // perhaps in root's home
		copied := filepath.Join(openFolder(t, nil), "node")
		require.NoError(t, exec.CommandContext(t.Context(), "cp", "-R", runtime, copied).Run())
		cmd.Env[0] += ":" + filepath.Join(copied, "bin")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	said, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", said)
	assert.Contains(t, string(said), "--- PASS: TestE2EAForkBombStarvesNoOne")
}

func BenchmarkRun(b *testing.B) {
	s := open(b)
	for name, command := range map[string][]string{"true": {"/bin/true"}, "python": python("").Command} {
		b.Run(name+"/exec", func(b *testing.B) {
			for b.Loop() {
				_, err := exec.CommandContext(b.Context(), command[0], command[1:]...).Output()
				require.NoError(b, err)
			}
		})
		for mode, job := range map[string]Job{"confined": {}, "network": {Network: onlyTo(nil)}, "unconfined": {Unconfined: true}} {
			job.Command = command
			b.Run(name+"/"+mode, func(b *testing.B) {
				for b.Loop() {
					output(b, s, job)
				}
			})
		}
	}
}
