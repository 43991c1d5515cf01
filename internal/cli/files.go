package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"skillshub/api"
	"skillshub/internal/cli/interrupt"
)

// maxFileBytes only stops a wrong file from filling memory.
const maxFileBytes = 4 << 20

// readFile reads a file, or stdin for "-". Its errors name the file.
func readFile(ctx context.Context, name string) ([]byte, error) {
	return readFileUpTo(ctx, name, maxFileBytes)
}

func readFileUpTo(ctx context.Context, name string, limit int) ([]byte, error) {
	content, err := interrupt.Read(ctx, func() ([]byte, error) { return readBounded(name, limit) })
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be read as a file: %w", failure.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

func readBounded(name string, limit int) ([]byte, error) {
	source := os.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	content, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if len(content) > limit {
		return nil, api.Problemf(api.CodeTooLarge, "the file is over %d MiB, more than a hub takes: check that it is the right file", limit>>20)
	}
	return content, err
}
