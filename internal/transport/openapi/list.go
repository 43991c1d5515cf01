package openapi

import (
	"context"
	"io"
	"net/http"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/openapi"
	"skillshub/internal/transport"
)

const (
	fetchTimeout     = 30 * time.Second
	maxRedirects     = 5
	largeDocument    = 1 << 20
	documentTooLarge = "the document is over the limit of 32 MiB: split it"
)

// List reads the source's document, and those that it refers to.
func (t *Transport) List(ctx context.Context, source transport.Source) (_ imported.Listing, err error) {
	in := openapi.Input{Text: []byte(source.Document), BaseURL: source.BaseURL, Fetch: func(url string) ([]byte, error) {
		text, _, err := t.fetch(ctx, source, url)
		return text, err
	}}
	if source.URL != "" {
		if in.Text, in.URL, err = t.fetch(ctx, source, source.URL); err != nil {
			return imported.Listing{}, err
		}
	}
	if len(in.Text) > largeDocument {
		select {
		case t.parsing <- struct{}{}:
			defer func() { <-t.parsing }()
		case <-ctx.Done():
			return imported.Listing{}, ctx.Err()
		}
	}
	listing, err := openapi.Read(ctx, in)
	if ctx.Err() != nil {
		return imported.Listing{}, ctx.Err()
	}
	return listing, invalid(err)
}

// fetch returns a document and its final URL. Each redirect is a request of its own, so it
// passes the address guard, and carries only the credential of its own origin.
func (t *Transport) fetch(ctx context.Context, source transport.Source, url string) (text []byte, _ string, _ error) {
	for range maxRedirects {
		identity, err := source.Identity(url)
		if err == nil {
			identity, err = t.client.Authorize(ctx, identity, fetchTimeout)
		}
		if err != nil {
			return nil, "", err
		}
		var next string
		header := http.Header{"Accept": {"application/json, application/yaml, */*"}}
		request := outbound.Request{Method: http.MethodGet, URL: url, Header: header, Identity: identity, Timeout: fetchTimeout}
		err = t.client.Exchange(ctx, request, func(response *outbound.Response) error {
			if location, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
				next = location.String()
				return nil
			}
			if response.StatusCode != http.StatusOK {
				return transport.StatusFailure(response.StatusCode)
			}
			if response.ContentLength <= api.MaxDocumentBytes {
				text, err = io.ReadAll(io.LimitReader(response.Body, api.MaxDocumentBytes+1))
			}
			if max(response.ContentLength, int64(len(text))) > api.MaxDocumentBytes {
				return outbound.Failf(api.ReasonTooLarge, documentTooLarge)
			}
			return err
		})
		if next == "" {
			return text, url, err
		}
		url = next
	}
	return nil, "", outbound.Failf(api.ReasonNotProtocol, "the document's address redirects %d times or more: give the final URL", maxRedirects)
}
