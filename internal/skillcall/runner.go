package skillcall

import (
	"context"

	"skillshub/api"
	"skillshub/internal/bundle"
)

// Script is one version of a script, as a runner needs it.
type Script struct {
	// Digest names the files and the manifest together, for the runner's cache.
	Digest   string
	Manifest []byte
	Trust    api.Trust
	// Files is called only if the runner does not have them.
	Files func(context.Context) (*bundle.Bundle, error)
}

// Runner calls the hub's runner.
type Runner struct{}

// NewRunner makes one.
func NewRunner(url, secret string) *Runner { return nil }

// Invoke is Client.Invoke for a script. It ignores call.URL and call.Identity.
func (r *Runner) Invoke(ctx context.Context, script Script, call Call) (Reply, error) {
	return Reply{}, nil
}
