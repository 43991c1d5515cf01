//go:build e2e && linux

package sandbox

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// onlyTo is a guard that connects each known address to a listener of the test's, and refuses the rest.
func onlyTo(listeners map[string]string) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if listeners[address] == "" {
			return nil, errors.New("the guard says no")
		}
		return new(net.Dialer).DialContext(ctx, network, listeners[address])
	}
}

func TestE2EClientsGoThroughTheProxy(t *testing.T) {
	t.Parallel()
	s := open(t)
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, r.Host, r.RequestURI, string(body))
	})
	plain, secure := httptest.NewServer(echo), httptest.NewTLSServer(echo)
	defer plain.Close()
	defer secure.Close()
	// The test server's certificate is for example.com. No name is ever resolved.
	guard := onlyTo(map[string]string{"example.com:80": plain.Listener.Addr().String(), "example.com:443": secure.Listener.Addr().String()})
	skill := openFolder(t, map[string]string{"ca": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}))})
	job := func(script, url string) Job {
		job := shell(script, url)
		job.Network, job.Package = guard, skill
		return job
	}

	const curl = `curl -sS --cacert $SKILL_DIR/ca -d hi "$1"`
	const urllib = `SSL_CERT_FILE=$SKILL_DIR/ca python3 -c 'import sys, urllib.request as r; print(r.urlopen(sys.argv[1], b"hi").read().decode())' "$1"`
	for _, client := range []string{curl, urllib} {
		for _, scheme := range []string{"http", "https"} {
			assert.Equal(t, "example.com /a%2Fb?c=d;e hi", output(t, s, job(client, scheme+"://example.com/a%2Fb?c=d;e")))
		}
	}
	assert.Contains(t, output(t, s, job(curl, plain.URL)), "the guard says no")
	assert.Contains(t, string(run(t, s, job(curl, secure.URL)).Stderr), "502")
}

func TestE2EATunnelEndsWithItsRun(t *testing.T) {
	t.Parallel()
	near, far := net.Pipe()
	require.NoError(t, far.SetDeadline(time.Now().Add(30*time.Second)))
	job := python(`import http.client
c = http.client.HTTPConnection("127.0.0.1", 3128); c.set_tunnel("example.com", 443); c.connect()`)
	job.Network = func(context.Context, string, string) (net.Conn, error) { return near, nil }
	output(t, open(t), job)
	_, err := far.Read(make([]byte, 1))
	assert.ErrorIs(t, err, io.EOF)
}
