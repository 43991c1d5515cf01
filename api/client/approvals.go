package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

func approvalPath(taskID string) string { return "/v1/approvals/" + url.PathEscape(taskID) }

// Approvals lists the approvals that the token may decide, newest first. An empty state matches all.
func (c *Client) Approvals(ctx context.Context, state string) iter.Seq2[api.Approval, error] {
	return list[api.Approval](ctx, c, "/v1/approvals", query{"state": state})
}

// Approval gets one approval.
func (c *Client) Approval(ctx context.Context, taskID string) (*api.Approval, error) {
	return call[api.Approval](ctx, c, http.MethodGet, approvalPath(taskID), nil)
}

// Decide approves or rejects a call that another token made. The first decision stands.
func (c *Client) Decide(ctx context.Context, taskID string, decision api.Decision) (*api.Approval, error) {
	return call[api.Approval](ctx, c, http.MethodPost, approvalPath(taskID), decision)
}

// SetTrust sets how much access one exact version of a script has to its runner's machine.
func (c *Client) SetTrust(ctx context.Context, namespace, name, version string, trust api.Trust) (*api.Version, error) {
	return call[api.Version](ctx, c, http.MethodPut, versionPath(namespace, name, version)+"/trust", trust)
}
