package rest

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/server/front"
)

const (
	headerRequestID = "X-Request-Id"
	maxRequestID    = 128
)

// handler wraps a route with what all routes share: a request id, admission, the reply, a log line and
// metrics. mount is empty for a REST route.
func (s *Server) handler(route route, mount front.Mount) http.HandlerFunc {
	method := cmp.Or(route.method, "other")
	duration := s.Metrics.RequestDuration.WithLabelValues(method, route.pattern)
	level := slog.LevelInfo
	if route.needs == noAuth && route.method != "" {
		level = slog.LevelDebug
	}

	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		c := &call{Request: r, w: w, id: requestID(r), status: http.StatusOK, mount: &mount, admission: admission{server: s}}
		defer c.releaseMemory()
		c.ctx = logging.WithRequestID(r.Context(), c.id)
		w.Header()[headerRequestID] = []string{c.id}
		w.Header()["X-Content-Type-Options"] = []string{"nosniff"}
		// Tell the client to close: closing an idle connection from this side would race with its next request.
		if conn := c.conn(); s.shuttingDown.Load() || conn != nil && conn.listener.full.Load() {
			w.Header().Set("Connection", "close")
		}

		reply, err := s.handle(route, c)
		if err == nil {
			err = c.send(reply)
		}
		if err != nil && mount.WriteError != nil {
			problem := s.problemOf(c, err)
			c.setStatus(problem.Status)
			mount.WriteError(w, &problem)
		} else if err != nil {
			s.writeError(c, err, route.needs == api.ScopeInvoke)
		}

		elapsed := time.Since(began)
		duration.Observe(elapsed.Seconds())
		s.Metrics.Requests.WithLabelValues(method, route.pattern, strconv.Itoa(c.status)).Inc()
		if s.Logger.Enabled(c.ctx, level) {
			// Logger.LogAttrs would also walk the stack, for a source line that is never shown.
			record := slog.NewRecord(began, level, "request", 0)
			record.AddAttrs(slog.String("method", r.Method), slog.String("path", r.URL.Path[:min(len(r.URL.Path), 400)]),
				slog.Int("status", c.status), slog.Duration("duration", elapsed), slog.String("caller", c.caller.ID))
			_ = s.Logger.Handler().Handle(c.ctx, record)
		}
	}
}

func (s *Server) handle(route route, c *call) (reply any, err error) {
	body := c.paceBody()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		} else if err != nil && body != nil && errors.Is(body.end, os.ErrDeadlineExceeded) {
			err = c.errBodyTimeout()
		}
	}()
	if !isText(c.URL.Path) {
		return nil, api.Problemf(api.CodeMalformed, "the path holds a NUL or is not UTF-8: check its percent-encoding")
	}
	if c.mount.WaitForRateLimit {
		if err := s.lanes.installers.enter(""); err != nil {
			return nil, err
		}
		defer s.lanes.installers.leave("")
	}
	arrived := true
	if route.needs != noAuth {
		if err := s.admit(c, route.needs); err != nil {
			if c.mount.Challenge != nil {
				c.mount.Challenge(c.w, c.Request, err)
			}
			return nil, err
		}
		if arrived, err = c.readAhead(); err != nil {
			return nil, err
		}
	}
	if err := c.enter(s.lanes.of(route, c, arrived)); err != nil {
		return nil, err
	}
	defer c.leaveLane()
	if !arrived {
		if err := c.reserveBodyMemory(); err != nil {
			return nil, err
		}
	}
	return route.handle(c)
}

// requestID keeps the id that a client or proxy sent, if it is short, printable ASCII.
func requestID(r *http.Request) string {
	id := r.Header.Get(headerRequestID)
	if id == "" || len(id) > maxRequestID || strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return rand.Text()
	}
	return id
}
