package client

import (
	"context"
	"net/http"

	"skillshub/api"
)

// Rekey re-encrypts every stored secret under the hub's first key. It is safe to repeat.
func (c *Client) Rekey(ctx context.Context) (*api.Rekey, error) {
	return call[api.Rekey](ctx, c, http.MethodPost, "/v1/admin/rekey", nil)
}

// PruneVectors deletes the vectors of the embedding models that no replica uses, or shows what it would delete.
func (c *Client) PruneVectors(ctx context.Context, dryRun bool) (*api.VectorPrune, error) {
	return call[api.VectorPrune](ctx, c, http.MethodPost, query{"dry_run": flag(dryRun)}.on("/v1/admin/prune-vectors"), nil)
}
