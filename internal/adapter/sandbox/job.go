package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Limits hold for a script and all that it starts, together. A zero field takes its default.
type Limits struct {
	Timeout     time.Duration // default 30 s
	MemoryBytes int64         // memory in use, not address space; default 512 MiB
	OutputBytes int64         // stdout and stderr, each; default 4 MiB
	DiskBytes   int64         // the working and temporary folders; default 64 MiB
	Processes   int           // threads count too, and Node starts about 11; default 64
	CPUs        int           // the cores that it may keep busy; default 1
}

// A Job is one run of a script.
type Job struct {
	// Command's program is looked up in the script's PATH. An element that starts with
	// "$SKILL_DIR/" names a file of the package.
	Command []string
	// Package is the host folder that the script finds, read-only, at $SKILL_DIR.
	Package string
	Stdin   []byte
	// Env holds NAME=value entries. Nothing is inherited but, for an unconfined job, PATH.
	Env    []string
	Limits Limits

	// Unconfined makes it a plain subprocess, with the caller's user, files and network.
	Unconfined bool
	// Readable lists host files and folders that the script may read, at the same paths.
	Readable []string
	// Writable maps a name to the host folder that the script finds at $SKILL_FOLDER_<NAME>.
	Writable map[string]string
	// Network makes a confined script's connections. If it is nil, the script has no network.
	Network func(ctx context.Context, network, address string) (net.Conn, error)
}

// A Reason is the limit that a script was stopped at.
type Reason string

// The reasons, one for each of the [Limits] but CPUs, which only slows a script.
const (
	Timeout   Reason = "timeout"
	Memory    Reason = "memory"
	Processes Reason = "processes"
	Output    Reason = "output"
	Disk      Reason = "disk"
)

// A Result is the output of a run, and how it ended.
type Result struct {
	Stdout, Stderr []byte
	// ExitCode is as in a shell: 127 if there is no such program, 128+n after signal n.
	// It is -1 if the script was stopped.
	ExitCode int
	// Stopped is empty if the script kept within its limits.
	Stopped Reason
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	folderName   = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

// normalized checks the job, and returns it with defaults filled in and paths made absolute.
func (j Job) normalized() (Job, error) {
	var faults []error
	absolute := func(path string) string {
		if path == "" {
			faults = append(faults, errors.New("a folder's path is empty"))
		}
		path, err := filepath.Abs(path)
		faults = append(faults, err)
		return path
	}

	if len(j.Command) == 0 {
		faults = append(faults, errors.New("the command is empty"))
	}
	for _, entry := range j.Env {
		if name, _, ok := strings.Cut(entry, "="); !ok || !variableName.MatchString(name) {
			faults = append(faults, fmt.Errorf("variable %q must be NAME=value, with only letters, digits and _ in the name", name))
		}
	}
	if j.Package != "" {
		j.Package = absolute(j.Package)
	}
	j.Readable = slices.Clone(j.Readable)
	for i, path := range j.Readable {
		j.Readable[i] = absolute(path)
	}
	j.Writable = maps.Clone(j.Writable)
	taken := map[string]bool{}
	for name, path := range j.Writable {
		if !folderName.MatchString(name) {
			faults = append(faults, fmt.Errorf("folder name %q may hold only letters, digits, - and _", name))
		} else if taken[folderVariable(name)] {
			faults = append(faults, fmt.Errorf("two folders would both be $%s: rename one", folderVariable(name)))
		}
		taken[folderVariable(name)] = true
		j.Writable[name] = absolute(path)
	}

	l := j.Limits
	if min(int64(l.Timeout), l.MemoryBytes, l.OutputBytes, l.DiskBytes, int64(l.Processes), int64(l.CPUs)) < 0 {
		faults = append(faults, fmt.Errorf("no limit may be negative: %+v", l))
	}
	j.Limits = Limits{
		Timeout:     cmp.Or(l.Timeout, 30*time.Second),
		MemoryBytes: cmp.Or(l.MemoryBytes, 512<<20),
		OutputBytes: cmp.Or(l.OutputBytes, 4<<20),
		DiskBytes:   cmp.Or(l.DiskBytes, 64<<20),
		Processes:   cmp.Or(l.Processes, 64),
		CPUs:        cmp.Or(l.CPUs, 1),
	}
	return j, errors.Join(faults...)
}

func folderVariable(name string) string {
	return "SKILL_FOLDER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// A scriptPaths holds the paths as the script sees them.
type scriptPaths struct {
	skill, work, temp string
	folders           map[string]string
	runtimes          []string
	path              string
}

// environment lets the job's variables override the defaults, but not SKILL_DIR or SKILL_FOLDER_*.
func (v scriptPaths) environment(own []string) []string {
	var path []string
	for _, runtime := range v.runtimes {
		path = append(path, filepath.Join(runtime, "bin"))
	}
	env := []string{
		"PATH=" + strings.Join(append(path, v.path), ":"),
		"HOME=" + v.work, "TMPDIR=" + v.temp, "LANG=C.UTF-8",
	}
	env = append(env, own...)
	if v.skill != "" {
		env = append(env, "SKILL_DIR="+v.skill)
	}
	for name, folder := range v.folders {
		env = append(env, folderVariable(name)+"="+folder)
	}
	return env
}

func (v scriptPaths) command(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if file, ok := strings.CutPrefix(word, "$SKILL_DIR/"); ok {
			words[i] = v.skill + "/" + file
		}
	}
	return words
}
