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

// maxFileBytes is well above a manifest's limit, which the parser names. It only
// stops a wrong file from filling memory.
const maxFileBytes = 4 << 20

// outcome is what became of one file. Exactly one of Result and Error is set.
type outcome[T any] struct {
	File   string       `json:"file"`
	Result *T           `json:"result,omitempty"`
	Error  *api.Problem `json:"error,omitempty"`
}

// eachFile acts on every file, carrying on past those that fail.
func eachFile[T any](
	ctx context.Context, out *Output, files []string,
	act func(content []byte) (*T, error), describe func(file string, result *T),
) error {
	outcomes := make([]outcome[T], len(files))
	failed := 0
	for i, file := range files {
		var result *T
		content, err := readFile(ctx, file)
		if err == nil {
			result, err = act(content)
		}
		outcomes[i] = outcome[T]{File: file, Result: result}
		if err != nil {
			failed++
			outcomes[i].Error = asProblem(err)
		}
		switch {
		case out.json:
		case err != nil:
			out.explain(file, outcomes[i].Error)
		default:
			describe(file, result)
		}
		if ctx.Err() != nil && i+1 < len(files) {
			out.note("interrupted: %d files were not tried", len(files)-i-1)
			out.result(outcomes[:i+1], func() {})
			return errReported
		}
	}
	out.result(outcomes, func() {
		if failed > 0 && len(files) > 1 {
			out.note("%d of %d files failed", failed, len(files))
		}
	})
	if failed > 0 {
		return errReported
	}
	return nil
}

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
