package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strings"

	"skillshub/api"
)

// Archive gets a package's files as a zip, whose hash is the version's ArchiveDigest.
// The hub counts it as a use of the skill.
func (c *Client) Archive(ctx context.Context, namespace, name, version string) ([]byte, error) {
	return c.document(ctx, versionPath(namespace, name, version)+"/archive")
}

// File gets one file of a package, by the path that Version.Files gives it.
func (c *Client) File(ctx context.Context, namespace, name, version, path string) ([]byte, error) {
	escaped := strings.ReplaceAll(url.PathEscape(path), "%2F", "/")
	answer, err := c.send(ctx, http.MethodGet, versionPath(namespace, name, version)+"/files/"+escaped, nil)
	if err != nil {
		return nil, err
	}
	return answer.body, nil
}

// Holds lists the versions that wait for an admin's release.
func (c *Client) Holds(ctx context.Context) iter.Seq2[api.Version, error] {
	return list[api.Version](ctx, c, "/v1/holds", nil)
}

// Release makes a version that the scan held available.
func (c *Client) Release(ctx context.Context, namespace, name, version string) (*api.Version, error) {
	return call[api.Version](ctx, c, http.MethodDelete, versionPath(namespace, name, version)+"/hold", nil)
}
