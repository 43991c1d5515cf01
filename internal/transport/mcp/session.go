package mcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/transport"
)

const (
	// modernVersion has no sessions, and no "initialize". legacyVersion is the last that has.
	modernVersion = "2026-07-28"
	legacyVersion = "2025-11-25"

	clientInfo = `{"name":"skillshub","version":"1"}`
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + modernVersion + `",` +
		`"io.modelcontextprotocol/clientInfo":` + clientInfo + `,"io.modelcontextprotocol/clientCapabilities":{}}`
	initializeParams = `"protocolVersion":"` + legacyVersion + `","capabilities":{},"clientInfo":` + clientInfo

	handshakeBytes = 1 << 20
	refusalBytes   = 64 << 10
	// noticeTimeout bounds the messages whose answers nobody waits for.
	noticeTimeout = 2 * time.Second
	// drainTimeout is how long a stream may stay open after its answer, before its connection is given up.
	drainTimeout = 20 * time.Millisecond
)

// unknownSession is how the SDKs and their examples word a 400 for a session that they don't know.
var unknownSession = regexp.MustCompile(`(?i)session[ _-]?id|session not found|no transport found|server not initialized`)

// request is one JSON-RPC request. params holds the members of its params, without the braces.
type request struct {
	method, params string
	header         http.Header
	identity       outbound.Identity
	deadline       time.Time
	// limit is the size limit of its answer.
	limit int
	// showsURL is true if its failure may name the server's URL, which only the namespace's publishers may see.
	showsURL bool
}

// session is a conversation with a server, after the handshake. It is safe for concurrent use.
type session struct {
	client *outbound.Client
	// url takes the messages, and identity is the handshake's.
	url      string
	identity outbound.Identity
	// version and id are set by the handshake. id is empty if the server keeps no state, and version for HTTP+SSE.
	version, id string
	// stream is set for HTTP+SSE, where it carries all the answers.
	stream *stream

	lastID         atomic.Int64
	ended, pinging atomic.Bool
}

// connect finds out how a server speaks, and opens a session. first is the request that needs it.
func connect(ctx context.Context, client *outbound.Client, url string, first request) (*session, error) {
	s := &session{client: client, url: url, identity: first.identity, version: modernVersion}
	r := request{identity: first.identity, deadline: first.deadline, limit: handshakeBytes, showsURL: first.showsURL}
	err := s.handshake(ctx, r, first.limit)
	if err == nil {
		return s, nil
	}
	s.close()
	if failure, ok := errors.AsType[*outbound.Failure](err); ok {
		// Only the handshake was sent, and not the call.
		return nil, outbound.Failf(failure.Reason, "%s", failure.Message)
	}
	return nil, err
}

// handshake tries the newest protocol first.
func (s *session) handshake(ctx context.Context, r request, eventLimit int) error {
	r.method = "server/discover"
	answer, err := s.call(ctx, r)
	if slices.Contains(answer.result.Get("supportedVersions").Items(), jsonyaml.Quote(modernVersion)) || !mayBeOlder(err) {
		return err
	}
	s.version, r.method, r.params = "", "initialize", initializeParams
	answer, err = s.call(ctx, r)
	if (err != nil || answer.failure.Exists()) && mayBeOlder(err) && s.openStream(ctx, r, eventLimit) {
		answer, err = s.call(ctx, r)
	}
	if err != nil {
		return err
	}
	if answer.failure.Exists() {
		return rpcFailure(answer, r.identity)
	}
	version := answer.result.Get("protocolVersion").Str()
	if !isDate(version) {
		return notMCP("its answer to initialize has no protocolVersion")
	}
	// HTTP+SSE has no header for the version, and its stream's reader already shares the session.
	if s.stream == nil {
		s.version = version
	}
	return s.post(ctx, r, `{"jsonrpc":"2.0","method":"notifications/initialized"}`, nil)
}

// mayBeOlder is true if a server answered, but may not have understood.
func mayBeOlder(err error) bool {
	return err == nil || failedFor(err, api.ReasonNotProtocol) || failedFor(err, api.ReasonNotFound)
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// call sends a request once, and returns its answer.
func (s *session) call(ctx context.Context, r request) (answer message, err error) {
	id, params, timeout := strconv.FormatInt(s.lastID.Add(1), 10), r.params, time.Until(r.deadline)
	if s.version == modernVersion {
		params = strings.TrimPrefix(params+","+modernMeta, ",")
	}
	body := `{"jsonrpc":"2.0","id":` + id + `,"method":"` + r.method + `","params":{` + params + `}}`
	if s.stream != nil {
		answer, err = s.stream.await(ctx, id, r.deadline, func() error { return s.post(ctx, r, body, nil) })
	} else {
		err = s.post(ctx, r, body, func(response *outbound.Response) (err error) {
			if r.method == "initialize" {
				s.id = response.Header.Get("Mcp-Session-Id")
			}
			answer, err = s.readAnswer(ctx, response, r, id)
			if r.method == "tools/call" && errors.Is(err, io.ErrUnexpectedEOF) {
				// When a session of Python's SDK has died, it answers every request with 200 and a stream that ends at once.
				s.retire()
			}
			return err
		})
	}
	if r.method == "tools/call" && s.version != modernVersion && (failedFor(err, api.ReasonTimeout) || errors.Is(err, context.Canceled)) {
		go s.abandon(r.identity, id, timeout)
	}
	return answer, err
}

// post sends a message. read gets a reply that may hold the answer, and is nil if none is expected there.
func (s *session) post(ctx context.Context, r request, body string, read func(*outbound.Response) error) error {
	header := s.header()
	maps.Copy(header, r.header)
	if s.version == modernVersion {
		header.Set("Mcp-Method", r.method)
	}
	// ours holds the errors that Exchange would take for the network's.
	var ours error
	sent := outbound.Request{URL: s.url, Header: header, Body: []byte(body), Identity: r.identity, Timeout: time.Until(r.deadline)}
	err := s.client.Exchange(ctx, sent, func(response *outbound.Response) error {
		status, inSession := response.StatusCode, r.method != "initialize" && s.isStateful()
		switch {
		case status == http.StatusTooManyRequests:
			ours = &rateLimited{transport.RateLimited(response.Response)}
		case inSession && refusesSession(response):
			s.end()
			ours = errSessionEnded
		case read != nil && (status/100 == 2 || status == http.StatusBadRequest):
			if ours = read(response); !errors.Is(ours, errAsksUser) {
				return ours
			}
		case status/100 == 3 && r.showsURL:
			return redirected(response, r.identity)
		case status/100 != 2:
			// The server may have been replaced by one of another era.
			if status == http.StatusNotFound && r.method == "tools/call" {
				s.end()
			}
			return transport.StatusFailure(status)
		default:
			_, _ = io.CopyN(io.Discard, response.Body, 1<<10) // so that the connection is kept
		}
		return nil
	})
	if err != nil {
		return err
	}
	return ours
}

// refusesSession reports whether the server does not know the session, and so has not read the request. The specification
// says 404, but many servers answer 400. Any other 400 may come from a tool that has acted, and its body is left to be read.
func refusesSession(response *outbound.Response) bool {
	if response.StatusCode != http.StatusBadRequest {
		return response.StatusCode == http.StatusNotFound
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, refusalBytes)) // a body that is cut short is no answer either
	response.Body = io.NopCloser(bytes.NewReader(body))
	answer := parseMessage(body)
	fromTool := answer.result.Exists() || slices.Contains([]string{codeInvalidParams, codeInternalError}, answer.failure.Get("code").Text())
	return !fromTool && unknownSession.Match(body)
}

func (s *session) header() http.Header {
	header := http.Header{"Accept": {"application/json, text/event-stream"}}
	if s.version != "" {
		header.Set("Mcp-Protocol-Version", s.version)
	}
	if s.id != "" {
		header.Set("Mcp-Session-Id", s.id)
	}
	return header
}

func (s *session) readAnswer(ctx context.Context, response *outbound.Response, r request, id string) (message, error) {
	if !isEventStream(response) {
		body, err := io.ReadAll(io.LimitReader(response, int64(r.limit)+1))
		if err != nil {
			return message{}, err
		} else if len(body) > r.limit {
			return message{}, outbound.TooLarge(r.limit)
		}
		answer := parseMessage(body)
		if response.StatusCode == http.StatusBadRequest && r.method == "tools/call" && answer.id.Text() != id {
			// It did not get as far as the request: the server may have been replaced by one of another era.
			s.end()
			return answer, transport.StatusFailure(response.StatusCode)
		} else if !answer.isAnswer() {
			return answer, notMCP("its reply is not a JSON-RPC answer; check the URL's path")
		}
		return answer, nil
	}
	for event, err := range events(response, r.limit) {
		if err != nil {
			return message{}, err
		}
		switch m := parseMessage(event.data); {
		case m.isAnswer() && m.id.Text() == id:
			defer time.AfterFunc(drainTimeout, response.Abort).Stop()
			_, _ = io.Copy(io.Discard, response.Body) // so that the connection is kept
			return m, nil
		case m.isRequest() && ctx.Err() == nil && s.respond(m, r.identity):
			return m, errAsksUser
		}
	}
	return message{}, io.ErrUnexpectedEOF
}

func isEventStream(response *outbound.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream")
}

// respond answers a request of the server's, and reports whether it was a question for the user or its model.
func (s *session) respond(m message, identity outbound.Identity) (asksUser bool) {
	method, answer := m.method.Str(), `"error":{"code":-32601,"message":"the hub offers no client features"}`
	if method == "ping" {
		answer = `"result":{}`
	}
	s.notify(identity, `{"jsonrpc":"2.0","id":`+string(m.id)+`,`+answer+`}`)
	return method == "elicitation/create" || method == "sampling/createMessage"
}

// notify sends a message whose loss does no harm.
func (s *session) notify(identity outbound.Identity, body string) {
	_ = s.post(context.Background(), request{identity: identity, deadline: time.Now().Add(noticeTimeout)}, body, nil)
}

// end makes the next call open a new session.
func (s *session) end() {
	if s.ended.Store(true); s.stream != nil {
		s.stream.stop()
	}
}

// close lets the server free the session's state.
func (s *session) close() {
	if s.end(); s.id != "" {
		goodbye := outbound.Request{Method: http.MethodDelete, URL: s.url, Header: s.header(), Identity: s.identity, Timeout: noticeTimeout}
		_, _, _ = s.client.Do(context.Background(), goodbye) // a server may refuse, and then times the session out
	}
}
