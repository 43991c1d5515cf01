// Package interrupt lets Ctrl-C end a command that is blocked reading a pipe or a terminal.
package interrupt

import "context"

// Read returns what read does, or ctx's error if ctx ends first. Then read is left running.
func Read[T any](ctx context.Context, read func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
