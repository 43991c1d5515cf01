package outbound

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"skillshub/api"
)

const (
	cachedTokens = 1024
	tokenTimeout = 15 * time.Second
)

// Authorize returns an identity that is ready to send: an OAuth client gets its access token,
// which is kept until it expires or a server refuses it. The error is as for Post.
func (c *Client) Authorize(ctx context.Context, identity Identity, timeout time.Duration) (Identity, error) {
	if identity.OAuth == "" {
		return identity, nil
	}
	token, cached := c.tokens.Get(identity.OAuth)
	if !cached || !token.Valid() {
		// Calls that arrive together share one request, which none of them can cancel for the others.
		select {
		case shared := <-c.tokenRequests.DoChan(identity.OAuth, func() (any, error) { return c.requestToken(context.WithoutCancel(ctx), identity) }):
			if shared.Err != nil {
				return identity, shared.Err
			}
			token = shared.Val.(*oauth2.Token)
		case <-time.After(timeout):
			return identity, Failf(api.ReasonTimeout, "the credential's token_url gave no token within %s", timeout)
		case <-ctx.Done():
			return identity, ctx.Err()
		}
	}
	identity.Header, identity.Value = "Authorization", "Bearer "+token.AccessToken
	return identity, nil
}

func (c *Client) requestToken(ctx context.Context, identity Identity) (*oauth2.Token, error) {
	var client api.OAuthClient
	if err := json.NewDecoder(strings.NewReader(identity.OAuth)).Decode(&client); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: c.transport, CheckRedirect: noRedirect})
	config := clientcredentials.Config{TokenURL: client.TokenURL, ClientID: client.ClientID, ClientSecret: client.ClientSecret, Scopes: client.Scopes}
	token, err := config.Token(ctx)
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return nil, Failf(api.ReasonUnauthorized,
			"the credential's token_url answered HTTP %d: the namespace's admin must check its client_id, client_secret and scopes", refused.Response.StatusCode)
	} else if err != nil && ctx.Err() == nil && !is[*url.Error](err) {
		return nil, Failf(api.ReasonUnauthorized, "the credential's token_url answered without an access token: check its path")
	} else if err != nil {
		failure := transportFailure(ctx, err, tokenTimeout, false)
		return nil, Failf(failure.Reason, "the credential's token_url gave no token: %s", failure.Message)
	}
	c.tokens.Add(identity.OAuth, token)
	return token, nil
}
