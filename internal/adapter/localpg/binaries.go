package localpg

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
)

const oldestMajor = 14

// packagedDirs lists where packages install the server outside PATH.
var packagedDirs = []string{
	"/usr/lib/postgresql/*/bin",       // Debian, Ubuntu
	"/usr/pgsql-*/bin",                // Red Hat
	"/usr/lib/postgresql[0-9]*/bin",   // SUSE
	"/usr/libexec/postgresql*",        // Alpine
	"/usr/local/pgsql/bin",            // built from source
	"/opt/homebrew/opt/postgres*/bin", // Homebrew
	"/usr/local/opt/postgres*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgres*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// installations maps a major version to the folder of its binaries.
type installations map[int]string

// Find returns the folder of the binaries that Start would use for a new cluster. If there is none, the error says how to install them.
func Find(ctx context.Context) (dir string, err error) {
	var account *syscall.Credential
	if os.Geteuid() == 0 {
		if account, err = unprivileged(); err != nil {
			return "", err
		}
	}
	return findInstallations(ctx, candidateDirs(), account).newest()
}

func candidateDirs() []string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range packagedDirs {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		dirs = append(dirs, matches...)
	}
	if dir, err := UserInstallDir(); err == nil {
		dirs = append(dirs, filepath.Join(dir, "bin"))
	}
	return dirs
}

// findInstallations runs "postgres --version" in each folder as account, so it skips a server that only root can run. For each major
// version, the first one found wins.
func findInstallations(ctx context.Context, dirs []string, account *syscall.Credential) installations {
	found := installations{}
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil || !filepath.IsAbs(dir) {
			continue
		}
		cmd := exec.CommandContext(ctx, filepath.Join(dir, "postgres"), "--version") //nolint:gosec // the operator's PATH
		cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", environment(), &syscall.SysProcAttr{Credential: account}
		output, err := cmd.Output()
		if match := versionLine.FindSubmatch(output); err == nil && match != nil {
			if major := firstNumber(match[1]); found[major] == "" {
				found[major] = dir
			}
		}
	}
	return found
}

func (found installations) newest() (string, error) {
	if major := slices.Max(append(found.majors(), 0)); major >= oldestMajor {
		return found[major], nil
	}
	return "", fmt.Errorf("PostgreSQL %d or later is needed, and %s; %s", oldestMajor, found.describe(), installAdvice())
}

func (found installations) exactly(major int) (string, error) {
	if dir, ok := found[major]; ok {
		return dir, nil
	}
	return "", fmt.Errorf("the data was written by PostgreSQL %d, and %s; install version %[1]d, or move the data on with pg_upgrade",
		major, found.describe())
}

func (found installations) majors() []int { return slices.Sorted(maps.Keys(found)) }

func (found installations) describe() string {
	if len(found) == 0 {
		return "none that an unprivileged user can run was found on PATH or in the usual places"
	}
	return fmt.Sprintf("the versions installed are %v", found.majors())
}
