package mcp

import (
	"bytes"
	"net/http"
	"strings"

	"skillshub/internal/format/jsonyaml"
)

// recorder keeps the SDK's reply, so that it can be changed before it is sent.
type recorder struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func newRecorder() *recorder { return &recorder{header: http.Header{}, status: http.StatusOK} }

func (r *recorder) Header() http.Header            { return r.header }
func (r *recorder) WriteHeader(status int)         { r.status = status }
func (r *recorder) Write(data []byte) (int, error) { return r.body.Write(data) }

func (r *recorder) isJSON() bool {
	return r.body.Len() > 0 && strings.HasPrefix(r.header.Get("Content-Type"), "application/json")
}

// withID returns the body with the id that the client sent. A body in plain text is unchanged.
func (r *recorder) withID(id jsonyaml.Value) jsonyaml.Value {
	return jsonyaml.ValueOf(r.body.Bytes()).With("id", id)
}
