package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"time"
)

// lab owns all that a run makes: its folder, its processes and the endpoint that
// its skills name.
type lab struct {
	inputs

	dir      string
	endpoint *httptest.Server
	servers  []*server
	opened   time.Time
}

func openLab(in inputs) (*lab, error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	l := &lab{inputs: in, dir: dir, endpoint: httptest.NewServer(http.HandlerFunc(refuseParams)), opened: time.Now()}
	if err := os.Chmod(dir, 0o711); err != nil { //nolint:gosec // Under root, the hub runs PostgreSQL as another user, who must pass through.
		l.close()
		return nil, err
	}
	return l, nil
}

// refuseParams answers a smoke invoke as a skill does that checks its params.
func refuseParams(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"status":"error","code":"INVALID_PARAM","message":"a parameter is missing"}`)
}

// close stops the newest server first, since it may depend on an older one.
func (l *lab) close() {
	for _, s := range slices.Backward(l.servers) {
		s.stop()
	}
	l.endpoint.Close()
	if err := os.RemoveAll(l.dir); err != nil {
		l.progress("%v", err)
	}
}

func (l *lab) progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%5.0fs  %s\n", time.Since(l.opened).Seconds(), fmt.Sprintf(format, args...))
}
