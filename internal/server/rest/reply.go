package rest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/service/gateway"
)

// maxPooled keeps the buffer of a huge reply out of the pool.
const maxPooled = 256 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// raw is a reply that is not encoded as JSON.
type raw struct {
	contentType string
	body        []byte
}

// alreadySent is returned by a handler that wrote its own reply.
type alreadySent struct{}

// appender is a reply that encodes itself faster than reflection would.
type appender interface {
	AppendJSON([]byte) ([]byte, error)
}

func (c *call) send(reply any) error {
	switch reply := reply.(type) {
	case alreadySent:
	case nil:
		c.status = http.StatusNoContent
		c.w.WriteHeader(c.status)
	case raw:
		c.write(reply.contentType, reply.body)
	default:
		return c.sendJSON("application/json", reply)
	}
	return nil
}

func (c *call) sendJSON(contentType string, reply any) error {
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	if quick, ok := reply.(appender); ok {
		encoded, err := quick.AppendJSON(buffer.AvailableBuffer())
		if err != nil {
			return err
		}
		buffer.Write(encoded)
		buffer.WriteByte('\n')
	} else {
		encoder := json.NewEncoder(buffer)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(reply); err != nil {
			return err
		}
	}
	c.write(contentType, buffer.Bytes())
	if buffer.Cap() <= maxPooled {
		buffers.Put(buffer)
	}
	return nil
}

func (c *call) write(contentType string, body []byte) {
	c.w.Header()["Content-Type"] = []string{contentType}
	c.w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	c.w.WriteHeader(c.status)
	c.writeCorked(body)
}

// writeError sends an error as problem JSON, or as a gateway envelope. An internal error's cause is
// logged, not sent.
func (s *Server) writeError(c *call, err error, inEnvelope bool) {
	problem := s.problemOf(c, err)
	// Both always encode.
	if inEnvelope {
		_ = c.send(c.envelope(gateway.Refusal(&problem)))
		return
	}
	c.setStatus(problem.Status)
	_ = c.sendJSON("application/problem+json", problem)
}

func (c *call) setStatus(status int) {
	switch c.status = status; status {
	case http.StatusUnauthorized:
		c.w.Header().Set("WWW-Authenticate", cmp.Or(c.w.Header().Get("WWW-Authenticate"), "Bearer"))
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		c.w.Header().Set("Retry-After", "1")
	}
}

func (s *Server) problemOf(c *call, err error) api.Problem {
	problem := *logging.Disclose(c.ctx, s.Logger, err)
	problem.RequestID = c.id
	return problem
}
