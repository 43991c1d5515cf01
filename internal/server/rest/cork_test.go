package rest

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRepliesOfEverySizeArriveWhole(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	body := bytes.Repeat([]byte("0123456789abcdef-"), 5000)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		(&call{Request: r, w: w, status: http.StatusOK}).write("text/plain", body[:size])
	})}
	go func() { _ = Serve(server, listener) }()
	t.Cleanup(func() { assert.NoError(t, server.Close()) })

	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{}}
	for _, size := range []int{0, 3583, 3584, 4095, 4096, 4097, 10, 65536, 65537, 8192} {
		for method, want := range map[string][]byte{http.MethodGet: body[:size], http.MethodHead: {}} {
			request, err := http.NewRequestWithContext(t.Context(), method, "http://"+listener.Addr().String()+"?"+strconv.Itoa(size), nil)
			require.NoError(t, err)
			response, err := client.Do(request)
			require.NoError(t, err)
			got, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			assert.Equal(t, want, got, "%s %d", method, size)
		}
	}
}
