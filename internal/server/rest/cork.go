package rest

import (
	"bytes"
	"net/http"
)

// netHTTPBuffer is the size at which net/http splits a reply in two writes.
const netHTTPBuffer = 4096

// writeWhole sends a reply's header and body together, where that saves a write,
// as it does for ten hits. Each costs a system call here and a wake-up at the client.
func (c *call) writeWhole(body []byte) {
	const headerRoom = 512
	conn := c.conn()
	if conn == nil || len(body) < netHTTPBuffer-headerRoom || len(body) > 16*netHTTPBuffer {
		_, _ = c.w.Write(body)
		return
	}
	held := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(held)
	held.Reset()

	conn.held = held
	_, _ = c.w.Write(body)
	_ = http.NewResponseController(c.w).Flush()
	conn.held = nil
	if _, err := conn.Write(held.Bytes()); err != nil {
		// net/http believes that the reply went out, and would keep the connection.
		_ = conn.Close()
	}
}

// conn returns nil for a request that did not come through Serve.
func (c *call) conn() *conn {
	found, _ := c.Context().Value(connKey{}).(*conn)
	return found
}
