package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// launcher runs the unpacked program that it is named after, with the libraries that were unpacked beside it.
const launcher = `#!/bin/sh
root=${0%/bin/*}
for libraries in "$root"/lib/*-linux-* "$root"/usr/lib/*-linux-*; do
	export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
exec "$root"/usr/lib/postgresql/*/bin/"${0##*/}" "$@"
`

// unpackFromApt downloads the packages that "apt-get install" would add, and unpacks them into dir. Neither step needs root.
func unpackFromApt(ctx context.Context, dir string) error {
	fmt.Fprintf(os.Stderr, "PostgreSQL is missing. Unpacking the system's packages of it into %s, with apt-get.\n", dir)
	downloads, bin := filepath.Join(dir, "downloads"), filepath.Join(dir, "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(downloads)

	packages, err := downloadPackages(ctx, downloads)
	if err != nil {
		return err
	}
	for _, file := range packages {
		if err := run(ctx, "dpkg-deb", "--extract", file, dir); err != nil {
			return err
		}
	}
	// The launchers come last, so that localpg never finds half an install.
	for _, program := range []string{"postgres", "initdb"} {
		if err := os.WriteFile(filepath.Join(bin, program), []byte(launcher), 0o700); err != nil { //nolint:gosec // it is a program
			return err
		}
	}
	return nil
}

// downloadPackages keeps apt's package lists and cache in dir, because only root may write the system's.
func downloadPackages(ctx context.Context, dir string) ([]string, error) {
	lists, archives := filepath.Join(dir, "lists"), filepath.Join(dir, "archives")
	if err := errors.Join(os.MkdirAll(lists+"/partial", 0o700), os.MkdirAll(archives+"/partial", 0o700)); err != nil {
		return nil, err
	}
	options := []string{"-qq", "-o", "Debug::NoLocking=true", "-o", "Dir::State::Lists=" + lists, "-o", "Dir::Cache=" + dir}
	for _, step := range [][]string{{"update"}, {"install", "--download-only", "--yes", "--no-install-recommends", "postgresql"}} {
		if err := run(ctx, "apt-get", append(step, options...)...); err != nil {
			return nil, err
		}
	}
	return filepath.Glob(filepath.Join(archives, "*.deb"))
}
