// Package bridge serves an MCP server that speaks stdio over Streamable HTTP.
//
// A stdio server assumes one client, so each session has a process of its own. When the process
// exits, its session ends: calls in flight fail, later ones get 404, and the client's next
// "initialize" starts a new process. Nothing is ever sent twice.
//
// Messages pass as bytes, so numbers keep their digits. Only answers travel back: the bridge drops
// the server's notifications and refuses its requests. That also keeps a client from widening a
// server's reach by answering "roots/list".
package bridge

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	// Path is where the bridge serves.
	Path = "/mcp"

	sessionHeader   = "Mcp-Session-Id"
	maxMessageBytes = 32 << 20
)

// Options says what to run, and for whom.
type Options struct {
	// Command holds the program and its arguments. Env and Dir are as in exec.Cmd.
	Command, Env []string
	Dir          string
	// Secret is the bearer token that requests must carry. Without one, they must be addressed to loopback.
	Secret      string
	MaxSessions int
	IdleTimeout time.Duration
	// Logf gets the servers' stderr, and their exits. It is called concurrently.
	Logf func(format string, args ...any)
}

// Bridge is an http.Handler.
type Bridge struct {
	secret   string
	sessions *pool
}

// New returns a bridge, which starts no process until a client asks.
func New(options Options) *Bridge {
	return &Bridge{secret: options.Secret, sessions: newPool(options)}
}

// Close stops every process, and waits for them to exit.
func (b *Bridge) Close() { b.sessions.close() }

func (b *Bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if status, reason := b.check(r); status != http.StatusOK {
		w.Header().Set("Allow", "POST, DELETE")
		refuse(w, status, reason)
		return
	}
	id := r.Header.Get(sessionHeader)
	if r.Method == http.MethodDelete {
		if !b.sessions.end(id) {
			refuse(w, http.StatusNotFound, errEnded.Error())
		}
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, "the message is over 32 MiB")
		return
	}
	switch m, valid := parseMessage(body); {
	case err != nil || !valid || m.method == "":
		refuse(w, http.StatusBadRequest, "the body must be one JSON-RPC request or notification")
	case id != "":
		b.forward(r.Context(), w, id, m)
	case m.method == "initialize" && m.isRequest():
		b.initialize(r.Context(), w, m)
	default:
		// This also tells a client that tried the protocol without sessions to fall back.
		refuse(w, http.StatusBadRequest, `there is no `+sessionHeader+` header: begin with "initialize"`)
	}
}

func (b *Bridge) initialize(ctx context.Context, w http.ResponseWriter, m message) {
	s, err := b.sessions.open(ctx)
	if errors.Is(err, errFull) {
		w.Header().Set("Retry-After", "1")
		refuse(w, http.StatusTooManyRequests, err.Error())
		return
	} else if err != nil {
		reply(w, http.StatusOK, errorAnswer(m.id, codeInternal, "the bridge cannot start the server: "+err.Error()))
		return
	}
	defer b.sessions.release(s)
	answer, err := s.process.call(ctx, m)
	if err != nil {
		answer = errorAnswer(m.id, codeInternal, "the server exited before it answered: the bridge's log has its output")
	}
	if answer.succeeded {
		w.Header().Set(sessionHeader, s.id)
	} else {
		b.sessions.end(s.id)
	}
	reply(w, http.StatusOK, answer)
}

// forward answers 404 only if the server never got the message, since a client may then send it again.
func (b *Bridge) forward(ctx context.Context, w http.ResponseWriter, id string, m message) {
	s := b.sessions.acquire(id)
	if s == nil {
		refuse(w, http.StatusNotFound, errEnded.Error())
		return
	}
	defer b.sessions.release(s)
	var answer message
	var err error
	if m.isRequest() {
		answer, err = s.process.call(ctx, m)
	} else {
		err = s.process.send(ctx, m)
	}
	switch {
	case errors.Is(err, errEnded):
		refuse(w, http.StatusNotFound, err.Error())
	case errors.Is(err, errDuplicateID):
		refuse(w, http.StatusConflict, err.Error())
	case err != nil:
		reply(w, http.StatusOK, errorAnswer(m.id, codeInternal, err.Error()))
	case m.isRequest():
		reply(w, http.StatusOK, answer)
	default:
		w.WriteHeader(http.StatusAccepted)
	}
}

func refuse(w http.ResponseWriter, status int, reason string) {
	reply(w, status, errorAnswer("", codeInvalidRequest, reason))
}

func reply(w http.ResponseWriter, status int, answer message) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, answer.line) // the client may have left
}
