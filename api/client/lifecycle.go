package client

import (
	"context"
	"net/http"

	"skillshub/api"
)

// ReportUsage tells the hub the outcomes of up to 1,000 direct calls.
func (c *Client) ReportUsage(ctx context.Context, calls ...api.ReportedCall) (*api.UsageReceipt, error) {
	if len(calls) == 0 {
		return &api.UsageReceipt{}, nil
	}
	return call[api.UsageReceipt](ctx, c, http.MethodPost, "/v1/usage", api.UsageReport{Calls: calls})
}

// Sweep runs the sweeper now, or shows what it would change.
func (c *Client) Sweep(ctx context.Context, request api.SweepRequest) (*api.Sweep, error) {
	return call[api.Sweep](ctx, c, http.MethodPost, "/v1/admin/sweep", request)
}
