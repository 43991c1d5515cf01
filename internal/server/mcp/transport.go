package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/gateway"
)

// maxMessage fits the largest invoke that REST accepts, plus the JSON-RPC envelope.
const maxMessage = gateway.MaxRequestBytes + 64<<10

// transport checks a request, and hands it to the SDK.
type transport struct {
	sdk        http.Handler
	origins    *http.CrossOriginProtection
	publicHost string
}

func newTransport(protocol *mcp.Server, publicURL string) *transport {
	t := &transport{origins: http.NewCrossOriginProtection()}
	t.sdk = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxMessage,
		// The SDK's check would refuse a reverse proxy on the same machine. mayBeDNSRebinding replaces it.
		DisableLocalhostProtection: true,
	})
	if public, err := url.Parse(publicURL); err == nil && t.origins.AddTrustedOrigin(public.Scheme+"://"+public.Host) == nil {
		t.publicHost = public.Hostname()
	}
	return t
}

type callerKey struct{}

// callerOf returns the caller of the request that is being handled.
func callerOf(ctx context.Context) access.Caller { return ctx.Value(callerKey{}).(access.Caller) }

func (t *transport) serve(w http.ResponseWriter, r *http.Request, caller access.Caller) error {
	switch {
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return api.Problemf(api.CodeMethodNotAllowed,
			"this is an MCP endpoint, with no sessions or streams: give its URL to a client that speaks Streamable HTTP")
	case t.origins.Check(r) != nil:
		return api.Problemf(api.CodeForbidden,
			"a web page at %.200q may not call this hub: use a client that is not a browser", r.Header.Get("Origin"))
	case !caller.Authenticated() && t.mayBeDNSRebinding(r):
		return api.Problemf(api.CodeForbidden,
			"the host %.200q was reached on a loopback address: behind a proxy, start the hub with --public-url, or send a token", r.Host)
	}
	message, err := readMessage(w, r)
	if err != nil {
		return err
	}
	r = r.WithContext(context.WithValue(r.Context(), callerKey{}, caller))
	r.Body = io.NopCloser(bytes.NewReader(message))
	t.sdk.ServeHTTP(w, r)
	return nil
}

// mayBeDNSRebinding reports whether a request for an unknown host name arrived on a loopback address. Only
// anonymous requests need the check, since an attacking page has no token.
func (t *transport) mayBeDNSRebinding(r *http.Request) bool {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if local == nil || !local.IP.IsLoopback() {
		return false
	}
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	_, err := netip.ParseAddr(host)
	return err != nil && host != "localhost" && !strings.EqualFold(host, t.publicHost)
}

func readMessage(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	message, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, api.Problemf(api.CodeTooLarge, "the message is over the limit of %d KiB: send less", maxMessage>>10)
	} else if err != nil {
		return nil, api.Problemf(api.CodeMalformed, "the message did not arrive whole: send it again")
	}
	// Run the strict parser only on invalid JSON, for its line numbers. Mistakes inside a tool's arguments are
	// left to the tool, which reports them to the model.
	if !json.Valid(message) {
		if message, err = jsonyaml.JSON(message); err != nil {
			return nil, err
		}
	}
	// A batch would make any number of calls but count once against the rate limit.
	if !bytes.HasPrefix(bytes.TrimSpace(message), []byte("{")) {
		return nil, api.Problemf(api.CodeMalformed, "the body is not one JSON-RPC message: send an object, and no batch")
	}
	return message, nil
}
