package sandbox

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const (
	skillFolder  = "/sandbox/skill"
	workFolder   = "/sandbox/work"
	namedFolders = "/sandbox/folders/"
	systemPath   = "/usr/local/bin:/usr/bin:/bin"
)

// scratchFolders are in memory, and go with the run. Python's locks need /dev/shm.
var scratchFolders = []string{workFolder, "/tmp", "/dev/shm"}

// systemFiles are the programs, the libraries and each distribution's CA certificates. The certificates' parent folders are left out
// because they hold private keys.
var systemFiles = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib64",
	"/etc/alternatives", "/etc/ld.so.cache",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ca-certificates/extracted",
	"/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/ca-trust/extracted",
}

// systemMounts is the part of bubblewrap's arguments that every run shares.
func systemMounts() (args []string) {
	for _, path := range systemFiles {
		if target, err := os.Readlink(path); err == nil && strings.HasPrefix(target, "usr/") {
			args = append(args, "--symlink", target, path) // far cheaper than a mount
		} else if _, err := os.Stat(path); err == nil {
			args = append(args, bind("--ro-bind", path, path)...)
		}
	}
	return append(args, "--proc", "/proc", "--dev", "/dev")
}

// bind creates the parent folders explicitly, because those that bubblewrap creates are readable only by their owner.
func bind(option, source, target string) []string {
	parent := target[:strings.LastIndex(target, "/")+1]
	return []string{"--dir", parent, option, source, target}
}

// mounts returns bubblewrap's arguments for the files of one run, and the paths that the script will see.
func (j *jail) mounts(job Job) ([]string, scriptPaths, error) {
	v := scriptPaths{work: workFolder, temp: "/tmp", folders: map[string]string{}, runtimes: j.runtimes, path: systemPath}
	args := slices.Clone(j.system)
	// The extra page lets a full folder exceed the limit, so that a sample reports it.
	size := strconv.FormatInt(job.Limits.DiskBytes+int64(os.Getpagesize()), 10)
	for _, folder := range scratchFolders {
		args = append(args, "--perms", "0777", "--size", size, "--tmpfs", folder)
	}
	for _, path := range slices.Concat(j.runtimes, job.Readable) {
		top, _, _ := strings.Cut(path[1:], "/")
		if path == "/tmp" || slices.Contains([]string{"", "proc", "dev", "sandbox"}, top) {
			return nil, v, fmt.Errorf("%s cannot be made readable, as the sandbox has its own: name a narrower folder", path)
		}
		if err := j.checkAccess(path, false); err != nil {
			return nil, v, err
		}
		args = append(args, bind("--ro-bind", path, path)...)
	}
	if job.Package != "" {
		if err := j.checkAccess(job.Package, false); err != nil {
			return nil, v, err
		}
		v.skill = skillFolder
		args = append(args, bind("--ro-bind", job.Package, skillFolder)...)
	}
	for _, name := range slices.Sorted(maps.Keys(job.Writable)) {
		if err := j.checkAccess(job.Writable[name], true); err != nil {
			return nil, v, err
		}
		v.folders[name] = namedFolders + name
		args = append(args, bind("--bind", job.Writable[name], v.folders[name])...)
	}
	return append(args, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", workFolder), v, nil
}

// checkAccess explains why a script could not use path. The script itself would only see "permission denied".
func (j *jail) checkAccess(path string, write bool) error {
	info, err := os.Stat(path)
	if err != nil || j.user != nobody {
		return err
	}
	need, verb, fix := fs.FileMode(0o4), "read", "chmod -R o+rX"
	if write {
		need, verb, fix = 0o6, "write to", fmt.Sprint("chown -R ", nobody)
	}
	if info.IsDir() {
		need |= 0o1
	}
	rights := info.Mode().Perm()
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid == nobody {
		rights >>= 6
	} else if owner.Gid == nobody {
		rights >>= 3
	}
	if rights&need != need {
		return fmt.Errorf("started by root, scripts run as user %d, who cannot %s %q: run %s on it", nobody, verb, path, fix)
	}
	return nil
}
