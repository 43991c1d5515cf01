package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

func versionPath(namespace, name, version string) string {
	return skillPath(namespace, name) + "/versions/" + url.PathEscape(version)
}

// Versions lists a skill's versions, yanked ones included.
func (c *Client) Versions(ctx context.Context, namespace, name string) iter.Seq2[api.Version, error] {
	return list[api.Version](ctx, c, skillPath(namespace, name)+"/versions", nil)
}

// Version gets one exact version.
func (c *Client) Version(ctx context.Context, namespace, name, version string) (*api.Version, error) {
	return call[api.Version](ctx, c, http.MethodGet, versionPath(namespace, name, version), nil)
}

// Manifest gets what the digest and the signature cover: the bytes that were
// published or, for a package, the list of its files' hashes.
func (c *Client) Manifest(ctx context.Context, namespace, name, version string) ([]byte, error) {
	return c.document(ctx, versionPath(namespace, name, version)+"/manifest")
}

// Yank makes ranges skip a version. Exact pins keep working.
func (c *Client) Yank(ctx context.Context, namespace, name, version string) (*api.Version, error) {
	return call[api.Version](ctx, c, http.MethodPut, versionPath(namespace, name, version)+"/yank", nil)
}

// Unyank undoes Yank.
func (c *Client) Unyank(ctx context.Context, namespace, name, version string) (*api.Version, error) {
	return call[api.Version](ctx, c, http.MethodDelete, versionPath(namespace, name, version)+"/yank", nil)
}

// SetEndpoint moves a version to another URL, if that passes the smoke invoke.
func (c *Client) SetEndpoint(ctx context.Context, namespace, name, version, endpoint string) (*api.Version, error) {
	path := versionPath(namespace, name, version) + "/endpoint"
	return call[api.Version](ctx, c, http.MethodPut, path, api.EndpointChange{URL: endpoint})
}

// Resolve picks the version for a range such as "^1.4", and pins all that it needs.
func (c *Client) Resolve(ctx context.Context, namespace, name, versionRange string) (*api.Resolution, error) {
	path := query{"range": versionRange}.on(skillPath(namespace, name) + "/resolve")
	return call[api.Resolution](ctx, c, http.MethodGet, path, nil)
}

// Signature gets a version's SSH signature file. An unsigned one gives NOT_FOUND.
func (c *Client) Signature(ctx context.Context, namespace, name, version string) ([]byte, error) {
	return c.document(ctx, versionPath(namespace, name, version)+"/signature")
}

// SetRollout starts a canary or changes its share. 100 percent promotes it.
func (c *Client) SetRollout(ctx context.Context, namespace, name string, change api.RolloutChange) (*api.Skill, error) {
	return call[api.Skill](ctx, c, http.MethodPut, skillPath(namespace, name)+"/rollout", change)
}

// AbortRollout sends every call back to the current version.
func (c *Client) AbortRollout(ctx context.Context, namespace, name string) (*api.Skill, error) {
	return call[api.Skill](ctx, c, http.MethodDelete, skillPath(namespace, name)+"/rollout", nil)
}
