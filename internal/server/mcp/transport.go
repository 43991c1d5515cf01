package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/server/front"
	"skillshub/internal/service/gateway"
)

// maxMessage fits the largest invoke that REST accepts, plus the JSON-RPC envelope.
const maxMessage = gateway.MaxRequestBytes + 64<<10

// transport checks a request, and hands it to the SDK.
type transport struct {
	sdk        http.Handler
	direct     directCalls
	origins    *http.CrossOriginProtection
	oauth      *protectedResources
	publicHost string
	logger     *slog.Logger
}

func (s *server) newTransport(protocol *mcp.Server, direct directCalls) *transport {
	t := &transport{direct: direct, origins: http.NewCrossOriginProtection(), oauth: s.oauth, logger: s.Logger}
	t.sdk = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxMessage,
		// The SDK's check would refuse a reverse proxy on the same machine. mayBeDNSRebinding replaces it.
		DisableLocalhostProtection: true,
	})
	if public, err := url.Parse(s.PublicURL); err == nil && t.origins.AddTrustedOrigin(public.Scheme+"://"+public.Host) == nil {
		t.publicHost = public.Hostname()
	}
	return t
}

type (
	callerKey    struct{}
	argumentsKey struct{}
)

// callerOf returns the caller of the request that is being handled.
func callerOf(ctx context.Context) access.Caller { return ctx.Value(callerKey{}).(access.Caller) }

// argumentsOf returns the arguments of the tool call that is being handled, as they were sent.
func argumentsOf(ctx context.Context) json.RawMessage {
	arguments, _ := ctx.Value(argumentsKey{}).(jsonyaml.Value)
	return json.RawMessage(arguments)
}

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
	body, err := readBody(w, r)
	if err != nil {
		return err
	}
	r = r.WithContext(context.WithValue(r.Context(), callerKey{}, caller))
	if body.IsArray() {
		return t.serveBatch(w, r, body)
	}
	m, err := parseMessage(body)
	if err == nil {
		err = t.oauth.require(w, r, caller, m.scope())
	}
	if err == nil && m.idWouldBeRounded() {
		err = t.handOverAndRestoreID(w, r, m)
	} else if err == nil {
		err = t.handOver(w, r, m)
	}
	if err != nil {
		writeErrorTo(w, m.id, logging.Disclose(r.Context(), t.logger, err))
	}
	return nil
}

// handOver admits a message, and has it answered. After an error, nothing has been written.
func (t *transport) handOver(w http.ResponseWriter, r *http.Request, m message) error {
	admission := front.AdmissionOf(r.Context())
	if m.waitsForSkill() {
		if err := admission.CountAsCall(); err != nil {
			return err
		}
	}
	if err := admission.ReserveDecoding(m.decodeCost()); err != nil {
		return err
	}
	r = r.WithContext(context.WithValue(r.Context(), argumentsKey{}, m.arguments))
	if !t.direct.serve(w, r, m) {
		r.Body = io.NopCloser(strings.NewReader(string(m.envelope)))
		t.sdk.ServeHTTP(w, r)
	}
	return nil
}

func (t *transport) handOverAndRestoreID(w http.ResponseWriter, r *http.Request, m message) error {
	reply := newRecorder()
	if err := t.handOver(reply, r, m); err != nil {
		return err
	}
	maps.Copy(w.Header(), reply.header)
	w.WriteHeader(reply.status)
	_, _ = io.WriteString(w, string(reply.withID(m.id)))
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

func readBody(w http.ResponseWriter, r *http.Request) (jsonyaml.Value, error) {
	message, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return "", api.Problemf(api.CodeTooLarge, "the message is over the limit of %d KiB: send less", maxMessage>>10)
	} else if err != nil {
		return "", api.Problemf(api.CodeMalformed, "the message did not arrive whole: send it again")
	}
	// Run the strict parser only on invalid JSON, for its line numbers. Mistakes inside a tool's arguments are
	// left to the tool, which reports them to the model.
	if !json.Valid(message) {
		if message, err = jsonyaml.JSON(message); err != nil {
			return "", err
		}
	}
	return jsonyaml.ValueOf(message), nil
}
