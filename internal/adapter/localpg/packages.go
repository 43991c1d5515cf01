package localpg

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// PackageManager is a system's own way to install PostgreSQL.
type PackageManager struct {
	Program   string
	NeedsRoot bool
	// Steps holds the arguments of each command to run, in order.
	Steps []string
}

var packageManagers = []PackageManager{
	{Program: "apt-get", NeedsRoot: true, Steps: []string{"update", "install postgresql --yes --no-install-recommends"}},
	{Program: "dnf", NeedsRoot: true, Steps: []string{"install postgresql-server --assumeyes"}},
	{Program: "zypper", NeedsRoot: true, Steps: []string{"--non-interactive install postgresql-server"}},
	{Program: "pacman", NeedsRoot: true, Steps: []string{"--sync --noconfirm postgresql"}},
	{Program: "apk", NeedsRoot: true, Steps: []string{"add postgresql"}},
	{Program: "brew", Steps: []string{"install postgresql@17"}},
}

// FindPackageManager returns the first known package manager on PATH.
func FindPackageManager() (PackageManager, bool) {
	for _, manager := range packageManagers {
		if _, err := exec.LookPath(manager.Program); err == nil {
			return manager, true
		}
	}
	return PackageManager{}, false
}

// CommandLine returns the steps as one line for the current user's shell.
func (m PackageManager) CommandLine() string {
	program := m.Program
	if m.NeedsRoot && os.Geteuid() != 0 {
		program = "sudo " + program
	}
	return program + " " + strings.Join(m.Steps, " && "+program+" ")
}

// UserInstallDir returns where PostgreSQL is installed for a user without root. Start looks in its bin folder.
func UserInstallDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find the user's cache folder: %w", err)
	}
	return filepath.Join(cache, "skillshub", "postgresql"), nil
}

// installAdvice ends with a command on a line of its own, ready to copy, if the system's package manager is known.
func installAdvice() string {
	if manager, ok := FindPackageManager(); ok {
		return "give --database-url, or install it with:\n\n    " + manager.CommandLine()
	}
	return "give --database-url, or install it (https://www.postgresql.org/download/) with initdb on PATH"
}
