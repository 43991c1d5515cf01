package client

import (
	"context"
	"net/http"

	"skillshub/api"
)

// Usage gets a skill's callers by version, and its errors, for 30 days. It needs the publish scope.
func (c *Client) Usage(ctx context.Context, namespace, name string) (*api.Usage, error) {
	return call[api.Usage](ctx, c, http.MethodGet, skillPath(namespace, name)+"/usage", nil)
}

// PreviewYank changes nothing. The version that it returns has what a yank would affect.
func (c *Client) PreviewYank(ctx context.Context, namespace, name, version string) (*api.Version, error) {
	return call[api.Version](ctx, c, http.MethodPut, versionPath(namespace, name, version)+"/yank?dry_run=true", nil)
}

// Restore gives a zombie the state that it had before, and makes any other skill active. smoke may be [api.SmokeExecute].
func (c *Client) Restore(ctx context.Context, namespace, name, smoke string) (*api.Skill, error) {
	path := query{"smoke": smoke}.on(skillPath(namespace, name) + "/state")
	return call[api.Skill](ctx, c, http.MethodPut, path, api.StateChange{Restore: true})
}
