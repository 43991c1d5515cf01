package client

import (
	"context"
	"errors"
	"iter"

	"skillshub/api"
)

const searchesPath = "/v1/admin/searches"

// ForgetLearned erases the requests that discovery has learned for a skill.
func (c *Client) ForgetLearned(ctx context.Context, namespace, name string) error {
	return c.remove(ctx, skillPath(namespace, name)+"/learned")
}

// UnmetSearches lists the searches that led to nothing, commonest first.
func (c *Client) UnmetSearches(ctx context.Context) iter.Seq2[api.UnmetSearch, error] {
	return list[api.UnmetSearch](ctx, c, searchesPath, nil)
}

// EraseSearches erases the log of searches. What skills have learned stays.
func (c *Client) EraseSearches(ctx context.Context) error { return c.remove(ctx, searchesPath) }

// EraseSearchesOf erases one caller's searches, and all that it taught. caller is its id, as in the call log.
func (c *Client) EraseSearchesOf(ctx context.Context, caller string) error {
	if caller == "" {
		return errors.New("the caller's id is empty: give it as the call log shows it")
	}
	return c.remove(ctx, query{"caller": caller}.on(searchesPath))
}
