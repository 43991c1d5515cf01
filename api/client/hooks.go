package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

func hookPath(name string) string { return "/v1/hooks/" + url.PathEscape(name) }

// SetHook creates or replaces the hook of this name. It applies from the next call on.
func (c *Client) SetHook(ctx context.Context, name string, hook api.Hook) (*api.Hook, error) {
	return call[api.Hook](ctx, c, http.MethodPut, hookPath(name), hook)
}

// Hook gets a hook, with the secret that signs its webhooks.
func (c *Client) Hook(ctx context.Context, name string) (*api.Hook, error) {
	return call[api.Hook](ctx, c, http.MethodGet, hookPath(name), nil)
}

// Hooks lists the hooks that the token administers, without their secrets.
func (c *Client) Hooks(ctx context.Context) iter.Seq2[api.Hook, error] {
	return list[api.Hook](ctx, c, "/v1/hooks", nil)
}

// DeleteHook removes a hook. Its deliveries that are queued still go out.
func (c *Client) DeleteHook(ctx context.Context, name string) error {
	return c.remove(ctx, hookPath(name))
}

// Event runs the hooks of one step of an agent's own loop, such as [api.EventMessage].
// A denial is a verdict and not an error: go on only if the verdict is
// [api.VerdictAllow], and then with its params and context.
func (c *Client) Event(ctx context.Context, event string, request api.EventRequest) (*api.Verdict, error) {
	return call[api.Verdict](ctx, c, http.MethodPost, "/v1/events/"+url.PathEscape(event), request)
}
