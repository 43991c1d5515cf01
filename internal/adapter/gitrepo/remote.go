// Package gitrepo reads one commit of a repository into memory, over git's smart HTTP protocol.
//
// go-git encodes the messages and reads the pack, but its transports are not used: every request goes through an
// [outbound.Client], so it passes the address guard. What the far end does wrong is an [*outbound.Failure].
package gitrepo

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/collection"
)

const (
	refsPath     = "/info/refs?service=git-upload-pack"
	maxRedirects = 5
)

// Limits bound what one commit may cost.
type Limits struct {
	// Download is the most bytes in the list of refs, and in the pack.
	Download int64
	// Unpacked is the most bytes in the pack's objects, and in the commit's files.
	Unpacked int64
	// Objects is the most objects in the pack, and the most files and folders in the commit.
	Objects int
	// Timeout is the longest that a request may take.
	Timeout time.Duration
}

// Remote is a repository.
type Remote struct {
	Client *outbound.Client
	// URL has no query and no fragment.
	URL string
	// Identity returns the credential for a URL's origin.
	Identity func(url string) (outbound.Identity, error)
	Limits   Limits
}

// Head is the commit that a ref pointed at.
type Head struct {
	// want is the commit, or the annotated tag that points at it.
	commit, want plumbing.Hash
	// url is where the redirects led.
	url     string
	offered *capability.List
}

// Commit returns the commit's hash.
func (h *Head) Commit() string { return h.commit.String() }

// Resolve finds a branch, a tag, a commit's full hash or, given "", the default branch. It downloads no pack.
func (r *Remote) Resolve(ctx context.Context, ref string) (*Head, error) {
	refs, url, err := r.listRefs(ctx)
	if err != nil {
		return nil, err
	}
	head := &Head{url: url, offered: refs.Capabilities}
	switch {
	case plumbing.IsHash(ref):
		head.commit, head.want = plumbing.NewHash(ref), plumbing.NewHash(ref)
		return head, nil
	case ref != "" && ref != "HEAD":
		return head, head.find(refs, ref)
	case refs.Head == nil:
		return nil, outbound.Failf(api.ReasonNotFound, "the repository is empty, or has no default branch: push to it, or write URL#branch")
	}
	head.commit, head.want = *refs.Head, *refs.Head
	return head, nil
}

// find tries the names in git's own order, so a tag wins over a branch.
func (h *Head) find(refs *packp.AdvRefs, ref string) error {
	for _, name := range []string{ref, "refs/" + ref, "refs/tags/" + ref, "refs/heads/" + ref} {
		if hash, ok := refs.References[name]; ok {
			h.commit, h.want = hash, hash
			if peeled, ok := refs.Peeled[name]; ok {
				h.commit = peeled
			}
			return nil
		}
	}
	return outbound.Failf(api.ReasonNotFound, "the repository has no branch or tag %.70q: check it, or give all 40 digits of a commit", ref)
}

// listRefs follows redirects, as git does for this request alone, and returns the repository's final URL. Each is a request
// of its own, so it passes the guard and carries only its own origin's credential.
func (r *Remote) listRefs(ctx context.Context) (_ *packp.AdvRefs, url string, _ error) {
	url = strings.TrimRight(r.URL, "/")
	for range maxRedirects {
		reply, next, err := r.send(ctx, outbound.Request{Method: http.MethodGet, URL: url + refsPath, Header: http.Header{"Accept": {"*/*"}}})
		if err != nil {
			return nil, "", err
		}
		if next == "" {
			refs := packp.NewAdvRefs()
			if err := refs.Decode(bytes.NewReader(reply)); err != nil && err != packp.ErrEmptyAdvRefs { //nolint:errorlint // never wrapped
				return nil, "", notGit()
			}
			return refs, url, nil
		}
		next, _, _ = strings.Cut(next, "?")
		moved, isRepository := strings.CutSuffix(next, "/info/refs")
		if !isRepository {
			return nil, "", outbound.Failf(api.ReasonNotProtocol,
				"the URL redirects to a page that is no repository, perhaps to sign in: check it, and store a credential if it is private")
		}
		if strings.HasPrefix(strings.ToLower(url), "https:") && !strings.HasPrefix(moved, "https:") {
			return nil, "", outbound.Failf(api.ReasonNotProtocol, "the URL redirects from https to plain http: give the final URL")
		}
		url = moved
	}
	return nil, "", outbound.Failf(api.ReasonNotProtocol, "the URL redirects %d times or more: give the final URL", maxRedirects)
}

// Fetch downloads a commit, without its history.
func (r *Remote) Fetch(ctx context.Context, head *Head) (*Tree, error) {
	request := packp.NewUploadPackRequest()
	request.Wants = []plumbing.Hash{head.want}
	for _, wanted := range []capability.Capability{capability.Shallow, capability.Sideband64k, capability.OFSDelta, capability.NoProgress} {
		if head.offered.Supports(wanted) {
			_ = request.Capabilities.Set(wanted) // fails only for a capability that needs a value
		}
	}
	if head.offered.Supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(1)
	}
	var body bytes.Buffer
	if err := request.UploadRequest.Encode(&body); err != nil {
		return nil, err
	}
	if err := pktline.NewEncoder(&body).EncodeString("done\n"); err != nil {
		return nil, err
	}
	reply, next, err := r.send(ctx, outbound.Request{
		Method: http.MethodPost, URL: head.url + "/git-upload-pack", Body: body.Bytes(),
		Header: http.Header{"Content-Type": {"application/x-git-upload-pack-request"}, "Accept": {"application/x-git-upload-pack-result"}},
	})
	if err != nil {
		return nil, err
	}
	if next != "" {
		return nil, outbound.Failf(api.ReasonNotProtocol, "the request for the commit was redirected: give the final URL")
	}
	pack, err := packOf(request, reply)
	if err != nil {
		return nil, outbound.Failf(api.ReasonNotFound,
			"the repository did not send the commit %.12s: check that it has it, on a branch or under a tag", head.Commit())
	}
	objects, err := unpack(ctx, pack, r.Limits)
	if err != nil {
		return nil, err
	}
	return newTree(objects, head.commit, collection.RepositoryName(r.URL), r.Limits)
}

func packOf(request *packp.UploadPackRequest, reply []byte) ([]byte, error) {
	response := packp.NewUploadPackResponse(request)
	if err := response.Decode(io.NopCloser(bytes.NewReader(reply))); err != nil {
		return nil, err
	}
	if request.Capabilities.Supports(capability.Sideband64k) {
		return io.ReadAll(sideband.NewDemuxer(sideband.Sideband64k, response))
	}
	return io.ReadAll(response)
}

// send returns a reply's body, or else where it redirects to.
func (r *Remote) send(ctx context.Context, request outbound.Request) (reply []byte, next string, _ error) {
	identity, err := r.Identity(request.URL)
	if err == nil {
		identity, err = r.Client.Authorize(ctx, identity, r.Limits.Timeout)
	}
	if err != nil {
		return nil, "", err
	}
	request.Identity, request.Timeout = identity, r.Limits.Timeout
	err = r.Client.Exchange(ctx, request, func(response *outbound.Response) error {
		if location, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
			location.User = nil
			next = location.String()
			return nil
		}
		if response.StatusCode != http.StatusOK {
			return statusFailure(response.StatusCode)
		}
		if !strings.HasPrefix(response.Header.Get("Content-Type"), "application/x-git-upload-pack-") {
			return notGit()
		}
		if reply, err = io.ReadAll(io.LimitReader(response.Body, r.Limits.Download+1)); int64(len(reply)) > r.Limits.Download {
			return tooLarge("%d MiB to download", r.Limits.Download>>20)
		}
		return err
	})
	return reply, next, err
}

func statusFailure(status int) *outbound.Failure {
	reason, advice := api.ReasonUnreachable, "try again later"
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		reason, advice = api.ReasonUnauthorized, "check the URL and, if it is private, store a credential for its origin"
	case status == http.StatusNotFound, status == http.StatusGone:
		reason, advice = api.ReasonNotFound, "give the URL that 'git clone' takes"
	case status < http.StatusInternalServerError && status != http.StatusTooManyRequests:
		reason, advice = api.ReasonNotProtocol, "give the URL that 'git clone' takes"
	}
	return outbound.Failf(reason, "the repository answered HTTP %d: %s", status, advice)
}

func notGit() *outbound.Failure {
	return outbound.Failf(api.ReasonNotProtocol, "the URL is not a SHA-1 repository on git's smart HTTP protocol: give the one that 'git clone' takes")
}

func tooLarge(limit string, amount any) *outbound.Failure {
	return outbound.Failf(api.ReasonTooLarge,
		"the repository is over the limit of "+limit+": keep the skills in a branch or a repository of their own", amount)
}
