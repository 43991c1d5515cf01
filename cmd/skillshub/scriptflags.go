package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/domain/skill"
	"skillshub/internal/runner"
)

// maxReply is the largest reply that the hub reads.
const maxReply = 4 << 20

var (
	sizePattern  = regexp.MustCompile(`^(?i)(\d{1,6}) ?([KMG])(?:i?B)?$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// scriptFlags set scripts' permissions and limits. The commands "runner" and "run" share them.
type scriptFlags struct {
	Read          []string          `group:"Permissions" sep:"none" type:"path" placeholder:"PATH" help:"A file or folder that the permission files.read grants. Repeat it for more."`
	Env           []string          `group:"Permissions" env:"SKILLSHUB_RUNNER_ENV" placeholder:"NAME" help:"The variables that the permission env.read grants."`
	Writable      map[string]string `group:"Permissions" mapsep:"none" placeholder:"NAME=PATH" help:"A folder that the trust level writable can open. Repeat it for more."`
	EndpointAllow addresses         `group:"Permissions" placeholder:"CIDR,..." help:"Private addresses that a script with a network permission may reach (default: none)."`
	Runtime       []string          `group:"Permissions" sep:"none" type:"path" placeholder:"PATH" help:"An installation outside /usr that every script may use, such as a virtual environment."`

	MaxTimeout   api.Duration `group:"Limits" default:"5m" help:"The longest that one call may take, whatever its manifest asks."`
	MaxMemory    size         `group:"Limits" default:"512MiB" help:"Memory for all of a script's processes."`
	MaxProcesses uint16       `group:"Limits" default:"64" help:"A script's processes and threads."`
	MaxOutput    size         `group:"Limits" default:"4MiB" help:"A script's stdout, and its stderr."`
	MaxDisk      size         `group:"Limits" default:"64MiB" help:"Files in a script's working and temporary folders."`
	MaxCPUs      uint16       `name:"max-cpus" group:"Limits" default:"1" help:"Cores that a script may keep busy."`
	Cgroup       []string     `group:"Limits" sep:"none" type:"path" placeholder:"PATH" help:"A delegated cgroup, in which the kernel holds each script to its memory and CPU. For cgroup v1, give two."`
}

func (f *scriptFlags) check() error {
	var faults []error
	faultf := func(format string, args ...any) { faults = append(faults, fmt.Errorf(format, args...)) }
	if f.MaxTimeout == 0 || f.MaxProcesses == 0 || f.MaxCPUs == 0 {
		faultf("--max-timeout, --max-processes and --max-cpus must be above 0")
	}
	if f.MaxOutput > maxReply {
		faultf("--max-output must be 4MiB or less: the hub reads no more")
	}
	for _, path := range f.Read {
		if _, err := os.Stat(path); err != nil {
			faultf("--read is %q (%v): give a file or folder that exists", path, errors.Unwrap(err))
		}
	}
	for name, path := range f.Writable {
		if info, err := os.Stat(path); skill.CheckName(name) != nil || err != nil || !info.IsDir() {
			faultf("--writable is %q: give a name and a folder that exists, such as reports=/srv/reports", name+"="+path)
		}
	}
	for _, name := range f.Env {
		value, set := os.LookupEnv(name)
		switch secret := runnerSecret(); {
		case !variableName.MatchString(name):
			faultf("--env takes only a variable's name: set its value in the environment")
		case name == runner.SecretVariable || secret != "" && strings.Contains(value, secret):
			faultf("--env %s would show scripts the runner's secret: leave it out", name)
		case !set:
			faultf("--env is %q, which is not set: export it, or leave it out", name)
		}
	}
	return errors.Join(faults...)
}

// open makes a runner with the flags added to options.
func (f *scriptFlags) open(ctx context.Context, options runner.Options, logger *slog.Logger) (*runner.Runner, error) {
	box, err := sandbox.Open(ctx, sandbox.Options{Runtimes: f.Runtime, Cgroups: f.Cgroup})
	if err != nil {
		return nil, err
	}
	if err := box.Unavailable(); err != nil {
		logger.Warn(`only scripts with the trust "subprocess" will run`, "error", err)
	}
	options.Limits = sandbox.Limits{
		Timeout: time.Duration(f.MaxTimeout), Processes: int(f.MaxProcesses), CPUs: int(f.MaxCPUs),
		MemoryBytes: int64(f.MaxMemory), OutputBytes: int64(f.MaxOutput), DiskBytes: int64(f.MaxDisk),
	}
	options.Read, options.Writable, options.Runtimes = f.Read, f.Writable, f.Runtime
	options.Dial, options.Logger = outbound.NewGuard(f.EndpointAllow).Dial, logger
	for _, name := range f.Env {
		options.Env = append(options.Env, name+"="+os.Getenv(name))
	}
	return runner.Open(box, options)
}

// size is a number of bytes. Its units are powers of 1,024, however they are spelled.
type size int64

func (s *size) UnmarshalText(text []byte) error {
	if match := sizePattern.FindStringSubmatch(string(text)); match != nil {
		if count, _ := strconv.Atoi(match[1]); count > 0 {
			*s = size(count) << (10 * (1 + strings.Index("KMG", strings.ToUpper(match[2]))))
			return nil
		}
	}
	return fmt.Errorf("%q is not a size: write a whole number above 0 and a unit, such as 64KiB, 512MiB or 2GiB", text)
}
