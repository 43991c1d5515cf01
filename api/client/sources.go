package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strconv"

	"skillshub/api"
)

func sourcesPath(namespace string) string {
	return "/v1/namespaces/" + url.PathEscape(namespace) + "/sources"
}

func sourcePath(namespace, name string) string {
	return sourcesPath(namespace) + "/" + url.PathEscape(name)
}

// PutSource saves a source and syncs it. A dry run says what would change, and stores nothing.
func (c *Client) PutSource(ctx context.Context, namespace, name string, settings api.SourceSettings, dryRun bool) (*api.Sync, error) {
	path := query{"dry_run": strconv.FormatBool(dryRun)}.on(sourcePath(namespace, name))
	return call[api.Sync](ctx, c, http.MethodPut, path, settings)
}

// SyncSource syncs a source now.
func (c *Client) SyncSource(ctx context.Context, namespace, name string, dryRun bool) (*api.Sync, error) {
	path := query{"dry_run": strconv.FormatBool(dryRun)}.on(sourcePath(namespace, name) + "/sync")
	return call[api.Sync](ctx, c, http.MethodPost, path, nil)
}

// Source gets a source, with its last sync.
func (c *Client) Source(ctx context.Context, namespace, name string) (*api.Source, error) {
	return call[api.Source](ctx, c, http.MethodGet, sourcePath(namespace, name), nil)
}

// Sources lists a namespace's sources.
func (c *Client) Sources(ctx context.Context, namespace string) iter.Seq2[api.Source, error] {
	return list[api.Source](ctx, c, sourcesPath(namespace), nil)
}

// DeleteSource stops following a source, and deprecates its skills.
func (c *Client) DeleteSource(ctx context.Context, namespace, name string) error {
	return c.remove(ctx, sourcePath(namespace, name))
}
