package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

func pluginPath(namespace, name string) string {
	return "/v1/plugins/" + url.PathEscape(namespace) + "/" + url.PathEscape(name)
}

// StagePlugin uploads a plugin, as a zip or tar.gz, without activating it. Only the options Namespace,
// DryRun, Smoke and Signature apply.
func (c *Client) StagePlugin(ctx context.Context, archive []byte, options api.PublishOptions) (*api.PluginVersion, error) {
	params := query{"namespace": options.Namespace, "dry_run": flag(options.DryRun), "smoke": options.Smoke}
	answer, err := c.withSignature(options.Signature).send(ctx, http.MethodPost, params.on("/v1/plugins"), archive)
	if err != nil {
		return nil, err
	}
	return decode[api.PluginVersion](answer)
}

// Plugins lists the plugins of the token's namespaces.
func (c *Client) Plugins(ctx context.Context) iter.Seq2[api.Plugin, error] {
	return list[api.Plugin](ctx, c, "/v1/plugins", nil)
}

// Plugin gets a plugin, with its staged versions.
func (c *Client) Plugin(ctx context.Context, namespace, name string) (*api.Plugin, error) {
	return call[api.Plugin](ctx, c, http.MethodGet, pluginPath(namespace, name), nil)
}

// ActivatePlugin activates a staged version; an earlier one rolls the plugin back. smoke is empty, or
// api.SmokeExecute to allow smoke invokes that may have side effects.
func (c *Client) ActivatePlugin(ctx context.Context, namespace, name string, wanted api.Activation, smoke string) (*api.Plugin, error) {
	return call[api.Plugin](ctx, c, http.MethodPut, query{"smoke": smoke}.on(pluginPath(namespace, name)+"/active"), wanted)
}

// DeactivatePlugin deactivates a plugin. Its versions stay staged.
func (c *Client) DeactivatePlugin(ctx context.Context, namespace, name string) (*api.Plugin, error) {
	return call[api.Plugin](ctx, c, http.MethodDelete, pluginPath(namespace, name)+"/active", nil)
}

// RemovePlugin deletes a plugin's hooks, schedules and staged versions, and retires its skills.
func (c *Client) RemovePlugin(ctx context.Context, namespace, name string) error {
	return c.remove(ctx, pluginPath(namespace, name))
}
