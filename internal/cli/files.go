package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"skillshub/api"
)

// maxFileBytes only stops a wrong file from filling memory.
const maxFileBytes = 4 << 20

// readFile gives up when ctx ends, so that Ctrl-C works while stdin is silent.
func readFile(ctx context.Context, name string) ([]byte, error) {
	content, err := interruptible(ctx, func() ([]byte, error) { return readBounded(name) })
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be read as a file: %w", failure.Err)
	}
	return content, err
}

func interruptible(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	type result struct {
		content []byte
		err     error
	}
	done := make(chan result, 1)
	go func() {
		content, err := read()
		done <- result{content, err}
	}()
	select {
	case finished := <-done:
		return finished.content, finished.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// readNamed is readFile for errors that must say which file they are about.
func readNamed(ctx context.Context, name string) ([]byte, error) {
	content, err := readFile(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

func readBounded(name string) ([]byte, error) {
	source := os.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	content, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if len(content) > maxFileBytes {
		return nil, api.Problemf(api.CodeTooLarge, "the file is over 4 MiB, more than a hub takes: check that it is the right file")
	}
	return content, err
}
