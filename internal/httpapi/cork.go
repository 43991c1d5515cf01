package httpapi

import (
	"bytes"
	"context"
	"net"
	"net/http"
)

// netHTTPBuffer is the size at which net/http splits a reply in two writes.
const netHTTPBuffer = 4096

// Serve is server.Serve, but sends a reply of a few KiB, such as ten hits, in
// one write. Each write costs a system call here and a wake-up at the client.
func Serve(server *http.Server, listener net.Listener) error {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	return server.Serve(corkListener{listener})
}

type connKey struct{}

type corkListener struct{ net.Listener }

func (l corkListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &corkConn{TCPConn: tcp}, err
	}
	return conn, err
}

// corkConn serves HTTP/1, where only the goroutine of its present request writes.
type corkConn struct {
	*net.TCPConn
	// held gathers what is written, unless it is nil.
	held *bytes.Buffer
}

func (c *corkConn) Write(data []byte) (int, error) {
	if c.held != nil {
		return c.held.Write(data)
	}
	return c.TCPConn.Write(data)
}

// writeWhole sends a reply's header and body together, where that saves a write.
func (c *call) writeWhole(body []byte) {
	const headerRoom = 512
	conn, corkable := c.Context().Value(connKey{}).(*corkConn)
	if !corkable || len(body) < netHTTPBuffer-headerRoom || len(body) > 16*netHTTPBuffer {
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
