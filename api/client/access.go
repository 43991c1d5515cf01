package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

// Namespaces lists the namespaces that the caller may see.
func (c *Client) Namespaces(ctx context.Context) iter.Seq2[api.Namespace, error] {
	return list[api.Namespace](ctx, c, "/v1/namespaces", nil)
}

// Namespace gets one namespace's settings.
func (c *Client) Namespace(ctx context.Context, name string) (*api.Namespace, error) {
	return call[api.Namespace](ctx, c, http.MethodGet, namespacePath(name), nil)
}

// SetNamespace creates a namespace, or updates the fields of change that are not nil.
func (c *Client) SetNamespace(ctx context.Context, name string, change api.NamespaceChange) (*api.Namespace, error) {
	return call[api.Namespace](ctx, c, http.MethodPut, namespacePath(name), change)
}

// Storage gets how much a namespace has published, and its quota.
func (c *Client) Storage(ctx context.Context, namespace string) (*api.Storage, error) {
	return call[api.Storage](ctx, c, http.MethodGet, namespacePath(namespace)+"/storage", nil)
}

// SetStorageQuota sets how many bytes a namespace may hold. It needs an admin of the whole hub.
func (c *Client) SetStorageQuota(ctx context.Context, namespace string, bytes int64) (*api.Storage, error) {
	return call[api.Storage](ctx, c, http.MethodPut, namespacePath(namespace)+"/storage", api.StorageChange{QuotaBytes: bytes})
}

// CreateToken makes a token. Only this reply holds its secret.
func (c *Client) CreateToken(ctx context.Context, request api.TokenRequest) (*api.Token, error) {
	return call[api.Token](ctx, c, http.MethodPost, "/v1/tokens", request)
}

// Tokens lists tokens, without their secrets.
func (c *Client) Tokens(ctx context.Context) iter.Seq2[api.Token, error] {
	return list[api.Token](ctx, c, "/v1/tokens", nil)
}

// RevokeToken revokes a token.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	return c.remove(ctx, "/v1/tokens/"+url.PathEscape(id))
}

// RevokeTokenCascade revokes a token, the tokens that it made, and theirs. The id may be any
// [api.Token.CreatedBy], even one that is already revoked.
func (c *Client) RevokeTokenCascade(ctx context.Context, id string) error {
	return c.remove(ctx, "/v1/tokens/"+url.PathEscape(id)+"?cascade=true")
}

// Permissions gets the allowlist of permissions that manifests may ask for.
func (c *Client) Permissions(ctx context.Context) (*api.Permissions, error) {
	return call[api.Permissions](ctx, c, http.MethodGet, "/v1/admin/permissions", nil)
}

// SetPermissions replaces the allowlist.
func (c *Client) SetPermissions(ctx context.Context, permissions api.Permissions) (*api.Permissions, error) {
	if permissions.Allow == nil {
		permissions.Allow = []string{}
	}
	return call[api.Permissions](ctx, c, http.MethodPut, "/v1/admin/permissions", permissions)
}

// AuditFilter narrows the audit log. An empty field matches everything.
type AuditFilter struct {
	Namespace string
	Skill     string
	Action    string
}

// Audit lists the audit log, newest first.
func (c *Client) Audit(ctx context.Context, filter AuditFilter) iter.Seq2[api.AuditEntry, error] {
	params := query{"namespace": filter.Namespace, "skill": filter.Skill, "action": filter.Action}
	return list[api.AuditEntry](ctx, c, "/v1/audit", params)
}
