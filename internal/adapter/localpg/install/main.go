// Command install installs PostgreSQL if localpg finds none that it can run. It is what "make postgres" runs.
//
// It uses the system's package manager if the user may. Otherwise it installs into the user's cache. It never asks
// for a password, and leaves every download to a package client, which knows the machine's mirrors and checks what it gets.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"skillshub/internal/adapter/localpg"
)

func main() {
	if err := ensureInstalled(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "could not install PostgreSQL:", err)
		os.Exit(1)
	}
}

func ensureInstalled(ctx context.Context) error {
	if _, err := localpg.Find(ctx); err == nil {
		return nil
	}
	if err := install(ctx, os.Geteuid() == 0); err != nil {
		return err
	}
	bin, err := localpg.Find(ctx)
	if err != nil {
		return fmt.Errorf("what was installed is too old or does not run: %w", err)
	}
	fmt.Fprintln(os.Stderr, "PostgreSQL is installed in", bin)
	return nil
}

func install(ctx context.Context, isRoot bool) error {
	manager, found := localpg.FindPackageManager()
	// Homebrew refuses root, and the other package managers need it.
	if found && manager.NeedsRoot == isRoot {
		return installForSystem(ctx, manager)
	}
	if isRoot {
		// Root runs PostgreSQL as another user, who cannot reach root's cache.
		return errors.New("no known package manager works as root here: install PostgreSQL by hand, or run this as an ordinary user")
	}

	dir, err := localpg.UserInstallDir()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil { // left by an install that failed
		return err
	}
	for _, client := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(client); err == nil {
			return installFromConda(ctx, client, dir)
		}
	}
	switch {
	case manager.Program == "apt-get":
		return unpackFromApt(ctx, dir)
	case found:
		return fmt.Errorf("without root, that takes micromamba, mamba or conda on PATH; get one, or run:\n\n    %s", manager.CommandLine())
	default:
		return errors.New("that takes Homebrew, micromamba, mamba or conda on PATH; get one, or install PostgreSQL by hand")
	}
}

func installForSystem(ctx context.Context, manager localpg.PackageManager) error {
	fmt.Fprintln(os.Stderr, "PostgreSQL is missing. Installing it with:", manager.CommandLine())
	for _, step := range manager.Steps {
		if err := run(ctx, manager.Program, strings.Fields(step)...); err != nil {
			return err
		}
	}
	return nil
}

func installFromConda(ctx context.Context, client, dir string) error {
	fmt.Fprintf(os.Stderr, "PostgreSQL is missing. Installing it from conda-forge into %s, with %s.\n", dir, client)
	// The major version is pinned so that existing data still opens after the cache is cleared.
	return run(ctx, client, "create", "--yes", "--quiet", "--prefix", dir,
		"--override-channels", "--channel", "conda-forge", "postgresql=17")
}

func run(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // our own programs and arguments
	cmd.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), err)
	}
	return nil
}
