package client

import (
	"context"
	"net/http"
)

// Alive returns nil if the hub's process answers.
func (c *Client) Alive(ctx context.Context) error { return c.probe(ctx, "/healthz") }

// Ready returns nil once the hub has loaded its catalog.
func (c *Client) Ready(ctx context.Context) error { return c.probe(ctx, "/readyz") }

func (c *Client) probe(ctx context.Context, path string) error {
	type state struct {
		Status string `json:"status"`
	}
	_, err := call[state](ctx, c, http.MethodGet, path, nil)
	return err
}

// Metrics gets the hub's metrics in the Prometheus text format.
func (c *Client) Metrics(ctx context.Context) ([]byte, error) { return c.document(ctx, "/metrics") }

// OpenAPI gets the description of the API that this hub serves.
func (c *Client) OpenAPI(ctx context.Context) ([]byte, error) {
	return c.document(ctx, "/openapi.yaml")
}

// ManifestSchema gets the JSON Schema that this hub validates manifests against.
func (c *Client) ManifestSchema(ctx context.Context) ([]byte, error) {
	return c.document(ctx, "/v1/manifest.schema.json")
}
