//go:build chaos

package chaos

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"skillshub/api"
)

// sendJSON is send for a value.
func (c caller) sendJSON(method, path string, value any) answer {
	body, err := json.Marshal(value)
	if err != nil {
		return answer{err: err}
	}
	return c.send(method, path, body)
}

// must makes a request as the admin, which has to succeed.
func (s *siege) must(method, path string, value any) []byte {
	a := s.sendJSON(method, path, value)
	require.True(s.t, a.ok(), a)
	return a.body
}

// newToken returns a caller with a token and connections of its own.
func (s *siege) newToken(scope api.Scope, namespace string) caller {
	var made api.Token
	request := api.TokenRequest{Name: namespace, Scopes: []api.Scope{scope}, Namespaces: []string{namespace}}
	require.NoError(s.t, json.Unmarshal(s.must(http.MethodPost, "/v1/tokens", request), &made))
	c := newCaller(s.t, s.url)
	c.token = made.Token
	return c
}

// keepCalling makes idempotent and recorded calls, which must all succeed, until stop.
func (s *siege) keepCalling(bystander caller) (stop func()) {
	return repeat(s.t, 100*time.Millisecond, func(turn int) {
		for _, a := range []answer{bystander.invoke("quote", "", "price"), bystander.invoke("pay", fmt.Sprint("turn-", turn), "once")} {
			assert.True(s.t, a.ok(), "another caller's call failed: %s", a)
		}
	})
}

// execute runs SQL on the replica's database.
func (s *siege) execute(sql string) {
	conn, err := pgx.Connect(s.t.Context(), s.link.URL())
	require.NoError(s.t, err)
	defer func() { _ = conn.Close(s.t.Context()) }()
	_, err = conn.Exec(s.t.Context(), sql)
	require.NoError(s.t, err)
}

// inParallel calls work count times, from so many workers.
func inParallel(count, workers int, work func(turn int)) {
	var group errgroup.Group
	group.SetLimit(workers)
	for turn := range count {
		group.Go(func() error { work(turn); return nil })
	}
	_ = group.Wait() // work returns no errors
}
