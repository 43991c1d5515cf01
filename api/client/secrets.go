package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"skillshub/api"
)

func namespacePath(namespace string) string { return "/v1/namespaces/" + url.PathEscape(namespace) }

// AddKey lets a key, given as the line in its .pub file, sign a namespace's skills.
func (c *Client) AddKey(ctx context.Context, namespace, publicKey string) (*api.Key, error) {
	return call[api.Key](ctx, c, http.MethodPost, namespacePath(namespace)+"/keys", api.KeyRequest{PublicKey: publicKey})
}

// Keys lists a namespace's keys, revoked ones included. It needs the admin scope.
func (c *Client) Keys(ctx context.Context, namespace string) iter.Seq2[api.Key, error] {
	return list[api.Key](ctx, c, namespacePath(namespace)+"/keys", nil)
}

// RevokeKey revokes a key. Versions that it signed then show as unverified.
func (c *Client) RevokeKey(ctx context.Context, namespace, id string) error {
	return c.remove(ctx, namespacePath(namespace)+"/keys/"+url.PathEscape(id))
}

// SetCredential stores a header that the hub sends with a namespace's calls to one origin.
func (c *Client) SetCredential(ctx context.Context, namespace string, request api.CredentialRequest) (*api.Credential, error) {
	return call[api.Credential](ctx, c, http.MethodPut, namespacePath(namespace)+"/credentials", request)
}

// Credentials lists a namespace's stored headers, without their values.
func (c *Client) Credentials(ctx context.Context, namespace string) iter.Seq2[api.Credential, error] {
	return list[api.Credential](ctx, c, namespacePath(namespace)+"/credentials", nil)
}

// DeleteCredential removes the header that is stored for an origin.
func (c *Client) DeleteCredential(ctx context.Context, namespace, origin string) error {
	return c.remove(ctx, query{"origin": origin}.on(namespacePath(namespace)+"/credentials"))
}

// SigningSecret gets the secret with which the hub signs its calls to a namespace's skills.
func (c *Client) SigningSecret(ctx context.Context, namespace string) (*api.SigningSecret, error) {
	return call[api.SigningSecret](ctx, c, http.MethodGet, namespacePath(namespace)+"/signing-secret", nil)
}

// RotateSigningSecret replaces that secret, and returns the new one.
func (c *Client) RotateSigningSecret(ctx context.Context, namespace string) (*api.SigningSecret, error) {
	return call[api.SigningSecret](ctx, c, http.MethodPost, namespacePath(namespace)+"/signing-secret", nil)
}
