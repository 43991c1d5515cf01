package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"strconv"
)

// wire is a keep-alive HTTP/1.1 connection that does as little as wrk does. The load shares
// its cores with the servers, so a costly client would bring every ratio closer to 1.
type wire struct {
	conn    net.Conn
	reader  *bufio.Reader
	request []byte
	// body is the last reply's.
	body bytes.Buffer
}

func newWire(conn net.Conn) *wire {
	return &wire{conn: conn, reader: bufio.NewReaderSize(conn, 32<<10)}
}

// head returns a call's request as far as the value of Content-Length. Each line of header ends in CRLF.
func (c call) head(host, header string) []byte {
	if c.token != "" {
		header += "Authorization: Bearer " + c.token + "\r\n"
	}
	return fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n%sContent-Length: ", c.method, c.path, host, header)
}

// roundTrip sends a request in one write, and reads the reply.
func (w *wire) roundTrip(head, body []byte) (status int, err error) {
	w.request = strconv.AppendInt(append(w.request[:0], head...), int64(len(body)), 10)
	w.request = append(append(w.request, "\r\n\r\n"...), body...)
	if _, err := w.conn.Write(w.request); err != nil {
		return 0, err
	}
	line, err := w.reader.ReadSlice('\n')
	if err != nil {
		return 0, err
	}
	rest, isHTTP := bytes.CutPrefix(line, []byte("HTTP/1.1 "))
	if status, err = strconv.Atoi(string(rest[:min(3, len(rest))])); !isHTTP || err != nil {
		return 0, fmt.Errorf("the reply is not HTTP/1.1: %.100q", line)
	}
	return status, w.readBody()
}

func (w *wire) readBody() error {
	length, err := w.readHeader()
	if err != nil {
		return err
	}
	w.body.Reset()
	if length >= 0 {
		_, err = io.CopyN(&w.body, w.reader, length)
		return err
	}
	if _, err = w.body.ReadFrom(httputil.NewChunkedReader(w.reader)); err == nil {
		_, err = w.readHeader() // the trailer
	}
	return err
}

// readHeader returns the Content-Length or, without one, -1. Every server here is Go's, which
// spells the name this way, and otherwise sends chunks.
func (w *wire) readHeader() (length int64, err error) {
	for length = -1; ; {
		line, err := w.reader.ReadSlice('\n')
		if line = bytes.TrimSpace(line); err != nil || len(line) == 0 {
			return length, err
		}
		if value, found := bytes.CutPrefix(line, []byte("Content-Length: ")); found {
			if length, err = strconv.ParseInt(string(value), 10, 64); err != nil {
				return 0, err
			}
		}
	}
}
