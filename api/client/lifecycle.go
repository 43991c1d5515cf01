package client

import (
	"context"
	"net/http"
	"slices"

	"skillshub/api"
)

// ReportUsage tells the hub the outcomes of up to 1,000 direct calls.
func (c *Client) ReportUsage(ctx context.Context, calls ...api.ReportedCall) (*api.UsageReceipt, error) {
	if len(calls) == 0 {
		return &api.UsageReceipt{}, nil
	}
	taught := slices.Clone(calls)
	var restores []func()
	for i, reported := range calls {
		if reported.FoundBy == "" && reported.Status == api.StatusOK {
			if words, restore := c.recent.take(reported.Skill); words != "" {
				taught[i].FoundBy, restores = words, append(restores, restore)
			}
		}
	}
	receipt, err := call[api.UsageReceipt](ctx, c, http.MethodPost, "/v1/usage", api.UsageReport{Calls: taught})
	if len(restores) > 0 && refusesFoundBy(err) {
		return call[api.UsageReceipt](ctx, c, http.MethodPost, "/v1/usage", api.UsageReport{Calls: calls})
	} else if err != nil {
		for _, restore := range restores {
			restore()
		}
	}
	return receipt, err
}

// Sweep runs the sweeper now, or shows what it would change.
func (c *Client) Sweep(ctx context.Context, request api.SweepRequest) (*api.Sweep, error) {
	return call[api.Sweep](ctx, c, http.MethodPost, "/v1/admin/sweep", request)
}
