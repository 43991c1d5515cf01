package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

func toolsetsPath(namespace string) string {
	return "/v1/namespaces/" + url.PathEscape(namespace) + "/toolsets"
}

func toolsetPath(namespace, name string) string {
	return toolsetsPath(namespace) + "/" + url.PathEscape(name)
}

func toolPath(toolName string) string { return "/v1/tools/" + url.PathEscape(toolName) }

// PutToolset adds a toolset, or replaces the one of its name.
func (c *Client) PutToolset(ctx context.Context, namespace, name string, settings api.ToolsetSettings) (*api.Toolset, error) {
	return call[api.Toolset](ctx, c, http.MethodPut, toolsetPath(namespace, name), settings)
}

// Toolset gets a toolset, with its members.
func (c *Client) Toolset(ctx context.Context, namespace, name string) (*api.Toolset, error) {
	return call[api.Toolset](ctx, c, http.MethodGet, toolsetPath(namespace, name), nil)
}

// Toolsets lists a namespace's toolsets, without their members. An empty namespace means all.
func (c *Client) Toolsets(ctx context.Context, namespace string) iter.Seq2[api.Toolset, error] {
	if namespace == "" {
		return list[api.Toolset](ctx, c, "/v1/toolsets", nil)
	}
	return list[api.Toolset](ctx, c, toolsetsPath(namespace), nil)
}

// DeleteToolset removes a toolset. The tokens that are confined to it then reach nothing.
func (c *Client) DeleteToolset(ctx context.Context, namespace, name string) error {
	return c.remove(ctx, toolsetPath(namespace, name))
}

// Tools lists a toolset's definitions in a format such as [api.FormatOpenAI]. An empty format means [api.FormatMCP].
func (c *Client) Tools(ctx context.Context, namespace, name, format string) iter.Seq2[json.RawMessage, error] {
	return listOf(ctx, c, toolsetPath(namespace, name)+"/tools", query{"format": format}, func(page *api.ToolList) api.Page[json.RawMessage] {
		return api.Page[json.RawMessage]{Items: page.Tools, NextCursor: page.NextCursor}
	})
}

// Tool gets the skill that a tool name stands for.
func (c *Client) Tool(ctx context.Context, toolName string) (*api.Skill, error) {
	return call[api.Skill](ctx, c, http.MethodGet, toolPath(toolName), nil)
}

// InvokeTool is [Client.Invoke] for the name that a model gives in a tool call.
func (c *Client) InvokeTool(ctx context.Context, toolName, versionRange string, request api.GatewayRequest) (*api.GatewayReply, error) {
	return c.invokeHit(ctx, toolName, query{"version": versionRange}.on(toolPath(toolName)+"/invoke"), request)
}
