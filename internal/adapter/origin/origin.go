// Package origin reads a namespace of another hub, by the REST routes that any client uses.
//
// A publisher chooses the address, so the hub there is not trusted: every reply has a limit, and no error quotes one.
package origin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/skill"
)

const (
	requestTimeout = 2 * time.Minute
	// retries is how often one request waits out the origin's rate limit, for up to maxPause each time.
	retries  = 10
	maxPause = 30 * time.Second
	// maxListingBytes limits all the lists of one sync together.
	maxListingBytes = 64 << 20
	maxProblemBytes = 64 << 10
)

// Hub is one namespace of another hub, for one sync. It is not safe for concurrent use.
type Hub struct {
	Client   *outbound.Client
	Identity outbound.Identity
	Address

	listedBytes int64
	// ownURL is what the origin calls itself, once that has been asked.
	ownURL *string
}

// Address names a namespace of a hub.
type Address struct {
	// Base is the hub's URL with any path prefix, and no "/" at its end.
	Base      string
	Namespace string
}

// ParseAddress reads "https://host/prefix/s/namespace". Its error does not repeat the URL.
func ParseAddress(text string) (Address, error) {
	text = strings.TrimSuffix(text, "/")
	at := strings.LastIndex(text, "/s/")
	if at < 0 || strings.ContainsAny(text, "?#") || strings.HasSuffix(text[:at], ":/") {
		return Address{}, errors.New("must end in /s/ and the namespace to mirror, such as https://hub.example.com/s/finance")
	}
	address := Address{Base: text[:at], Namespace: strings.ToLower(text[at+len("/s/"):])}
	if skill.CheckNamespace(address.Namespace) != nil {
		return Address{}, errors.New("must end in /s/ and a namespace, with no skill or file after it")
	}
	return address, nil
}

// RefusedError is a problem that a hub answered with. It keeps the code alone.
type RefusedError struct {
	Code    api.Code
	failure *outbound.Failure
}

func (e *RefusedError) Error() string { return e.failure.Message }
func (e *RefusedError) Unwrap() error { return e.failure }

// Refused reports whether the origin answered, as a hub does, with a code.
func Refused(err error, code api.Code) bool {
	refused, ok := errors.AsType[*RefusedError](err)
	return ok && refused.Code == code
}

// Visibility returns the namespace's.
func (h *Hub) Visibility(ctx context.Context) (api.Visibility, error) {
	var namespace api.Namespace
	if err := h.decode(ctx, "/v1/namespaces/"+h.Namespace, &namespace); err != nil {
		return "", err
	}
	if skill.Fold(namespace.Name) != skill.Fold(h.Namespace) {
		return "", notHub()
	}
	return namespace.Visibility, nil
}

// RequiresToken reports whether the origin keeps even a public namespace from callers who have no credential.
func (h *Hub) RequiresToken(ctx context.Context) (bool, error) {
	if h.Identity.Value == "" && h.Identity.OAuth == "" {
		return false, nil
	}
	anonymous := Hub{Client: h.Client, Address: h.Address}
	_, err := anonymous.Visibility(ctx)
	// A proxy in front of the hub may redirect to a sign-in page, or refuse in its own way.
	if failure, ok := errors.AsType[*outbound.Failure](err); ok && failure.HTTPStatus != 0 && failure.Reason != api.ReasonUnreachable {
		return true, nil
	}
	return false, err
}

func (h *Hub) decode(ctx context.Context, path string, into any) error {
	var body bytes.Buffer
	if err := h.get(ctx, path, &body, outbound.MaxReplyBytes); err != nil {
		return err
	}
	if h.listedBytes += int64(body.Len()); h.listedBytes > maxListingBytes {
		return outbound.Failf(api.ReasonTooLarge, "the origin's lists are over %d MiB: mirror fewer skills with include", maxListingBytes>>20)
	}
	if json.Unmarshal(body.Bytes(), into) != nil {
		return notHub()
	}
	return nil
}

// list reads every page. The limit on listed bytes ends one that has no last page.
func list[T any](ctx context.Context, h *Hub, path string, query url.Values) (all []T, err error) {
	query.Set("limit", "200")
	for {
		var page api.Page[T]
		if err := h.decode(ctx, path+"?"+query.Encode(), &page); err != nil {
			return nil, err
		}
		if page.Items == nil || page.NextCursor != nil && (*page.NextCursor == query.Get("cursor") || len(page.Items) == 0) {
			return nil, notHub()
		}
		if all = append(all, page.Items...); len(all) > MaxVersions {
			return nil, tooMany()
		}
		if page.NextCursor == nil {
			return all, nil
		}
		query.Set("cursor", *page.NextCursor)
	}
}

// get copies a reply of up to limit bytes. Nothing is written unless its status is 200.
func (h *Hub) get(ctx context.Context, path string, to io.Writer, limit int64) error {
	identity, err := h.Client.Authorize(ctx, h.Identity, requestTimeout)
	if err != nil {
		return err
	}
	request := outbound.Request{URL: h.Base + path, Header: http.Header{"Accept": {"*/*"}}, Identity: identity, Timeout: requestTimeout}
	for attempt := 0; ; attempt++ {
		var problem api.Problem
		err := h.Client.Exchange(ctx, request, func(response *outbound.Response) error {
			if response.StatusCode != http.StatusOK {
				_ = json.NewDecoder(io.LimitReader(response, maxProblemBytes)).Decode(&problem) // a reply that is no problem has no code
				return statusFailure(response)
			}
			size, err := io.Copy(to, io.LimitReader(response, limit+1))
			if size > limit {
				return outbound.Failf(api.ReasonTooLarge, "a reply from the origin is over the limit of %d bytes", limit)
			}
			return err
		})
		failure, failed := errors.AsType[*outbound.Failure](err)
		if !failed {
			return err
		}
		if failure.HTTPStatus != http.StatusTooManyRequests || attempt == retries || failure.RetryAfter > maxPause {
			return &RefusedError{problem.Code, failure}
		}
		select {
		case <-time.After(max(failure.RetryAfter, time.Second)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func statusFailure(response *outbound.Response) *outbound.Failure {
	reason, advice := api.ReasonNotProtocol, "check that the URL is a hub's /s/NAMESPACE"
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		reason, advice = api.ReasonUnauthorized, `store a credential for it with the value "Bearer TOKEN", whose token may read the namespace`
	case status == http.StatusNotFound:
		reason, advice = api.ReasonNotFound, "check the URL; a private namespace also needs a stored credential whose token covers it"
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		reason, advice = api.ReasonUnreachable, "it is busy or failing, so sync again later"
	case status/100 == 3:
		advice = "the hub follows no redirect, so give the final URL"
	}
	failure := outbound.Failf(reason, "the origin answered HTTP %d: %s", response.StatusCode, advice)
	failure.RetryAfter = outbound.RetryAfter(response.Header.Get("Retry-After"))
	return failure
}

func notHub() error {
	return outbound.Failf(api.ReasonNotProtocol, "the reply is not a Skills Hub's: check that the URL is a hub's /s/NAMESPACE")
}
