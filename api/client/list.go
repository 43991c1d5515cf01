package client

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"net/url"

	"skillshub/api"
)

const pageSize = "200"

// query holds URL parameters. Empty ones are not sent.
type query map[string]string

func (q query) on(path string) string {
	values := url.Values{}
	for name, value := range q {
		if value != "" {
			values.Set(name, value)
		}
	}
	if len(values) == 0 {
		return path
	}
	return path + "?" + values.Encode()
}

func flag(set bool) string {
	if set {
		return "true"
	}
	return ""
}

// list iterates over every page. It stops after yielding an error.
func list[T any](ctx context.Context, c *Client, path string, filter query) iter.Seq2[T, error] {
	return listOf(ctx, c, path, filter, func(page *api.Page[T]) api.Page[T] { return *page })
}

// listOf is list for a route whose pages have a shape of their own.
func listOf[P, T any](ctx context.Context, c *Client, path string, filter query, read func(*P) api.Page[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		params := query{"limit": pageSize}
		maps.Copy(params, filter)
		for {
			var page api.Page[T]
			reply, err := call[P](ctx, c, http.MethodGet, params.on(path), nil)
			if err == nil {
				page = read(reply)
			}
			if err == nil && page.NextCursor != nil && *page.NextCursor == params["cursor"] {
				err = fmt.Errorf("%w: the pages of %s do not advance", ErrNotHub, path)
			}
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if page.NextCursor == nil {
				return
			}
			params["cursor"] = *page.NextCursor
		}
	}
}

// Collect reads a whole list. Without an error, the result is never nil.
func Collect[T any](items iter.Seq2[T, error]) ([]T, error) {
	all := []T{}
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
