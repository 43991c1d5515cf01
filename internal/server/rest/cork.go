package rest

import (
	"bytes"
	"net/http"
)

// netHTTPBuffer is the size at which net/http splits a reply in two writes.
const netHTTPBuffer = 4096

// writeCorked sends the header and body in one write where net/http would use two, as it does for ten
// search hits. Each write costs a system call here and a wake-up at the client.
func (c *call) writeCorked(body []byte) {
	const headerSize = 512
	conn := c.conn()
	if conn == nil || len(body) < netHTTPBuffer-headerSize || len(body) > 16*netHTTPBuffer {
		_, _ = c.w.Write(body)
		return
	}
	corked := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(corked)
	corked.Reset()

	conn.corked = corked
	_, _ = c.w.Write(body)
	_ = http.NewResponseController(c.w).Flush()
	conn.corked = nil
	if _, err := conn.Write(corked.Bytes()); err != nil {
		// net/http believes that the reply went out, and would keep the connection.
		_ = conn.Close()
	}
}

// conn returns nil for a request that did not come through Serve.
func (c *call) conn() *conn {
	found, _ := c.Context().Value(connKey{}).(*conn)
	return found
}
