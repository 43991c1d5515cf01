package sandbox

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"time"

	"golang.org/x/net/netutil"
)

const (
	// proxyPort is on the sandbox's own loopback, so every run can have the same one.
	proxyPort = 3128
	// proxyConnections bounds the descriptors that one script holds in the supervisor.
	proxyConnections = 64
)

// proxyEnvironment has both spellings, since curl reads only http_proxy and some only HTTP_PROXY.
func proxyEnvironment() []string {
	url := fmt.Sprintf("http://127.0.0.1:%d", proxyPort)
	return []string{
		"HTTP_PROXY=" + url, "HTTPS_PROXY=" + url, "http_proxy=" + url, "https_proxy=" + url,
		"NODE_USE_ENV_PROXY=1",
	}
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// serveProxy is an HTTP proxy that connects only through dial. It and its connections end with ctx.
func serveProxy(ctx context.Context, listener net.Listener, dial dialFunc) {
	// Dial with the run's context: http.Transport would let a dial outlive its request, and so the run.
	dialWithinRun := func(_ context.Context, network, address string) (net.Conn, error) { return dial(ctx, network, address) }
	transport := &http.Transport{
		DialContext: dialWithinRun, DisableCompression: true,
		MaxIdleConns: proxyConnections, MaxResponseHeaderBytes: 64 << 10,
	}
	defer transport.CloseIdleConnections()
	quiet := log.New(io.Discard, "", 0) // a script's broken connections are not worth logging
	forward := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport: transport, ErrorHandler: badGateway, ErrorLog: quiet,
	}
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method == http.MethodConnect:
				tunnel(ctx, w, r, dial)
			case r.URL.Scheme == "http":
				forward.ServeHTTP(w, r)
			default:
				http.Error(w, "this is a proxy: send an absolute http:// URL, or CONNECT for https", http.StatusBadRequest)
			}
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute, MaxHeaderBytes: 64 << 10, ErrorLog: quiet,
	}
	context.AfterFunc(ctx, func() { server.Close() })
	_ = server.Serve(netutil.LimitListener(listener, proxyConnections)) // it ends by being closed
}

func badGateway(w http.ResponseWriter, r *http.Request, err error) {
	http.Error(w, fmt.Sprintf("the sandbox cannot reach %s: %v", r.URL.Host, err), http.StatusBadGateway)
}

func tunnel(ctx context.Context, w http.ResponseWriter, r *http.Request, dial dialFunc) {
	upstream, err := dial(ctx, "tcp", r.URL.Host)
	if err != nil {
		badGateway(w, r, err)
		return
	}
	defer upstream.Close()
	script, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer script.Close()
	defer context.AfterFunc(ctx, func() { script.Close(); upstream.Close() })()

	_, _ = io.WriteString(script, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(upstream, buffered)
		// The answer may still be on its way.
		if half, ok := upstream.(interface{ CloseWrite() error }); ok {
			_ = half.CloseWrite()
		}
	}()
	_, _ = io.Copy(script, upstream)
}
