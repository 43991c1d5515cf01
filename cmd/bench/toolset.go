package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	toolsInSet      = 100
	setPath         = toolsPath + "/" + namespace + "/agent"
	typedOverInvoke = 1

	lockedListings = 100
	// lockedTimeout is how long a listing may take before it is held to be waiting for a table.
	lockedTimeout = 5 * time.Second
)

type toolsetCommand struct {
	Gateway gatewayCommand `embed:""`
}

// Validate is called by the flag parser.
func (c *toolsetCommand) Validate() error { return c.Gateway.Validate() }

func (c *toolsetCommand) measure(ctx context.Context, lab *lab) (report, error) {
	endpoint, err := lab.startReference(ctx, "endpoint")
	if err != nil {
		return nil, err
	}
	hub, err := lab.startHub(ctx, "")
	if err != nil {
		return nil, err
	}
	token, err := hub.fillToolset(ctx, endpoint.url+exchangePath)
	if err != nil {
		return nil, err
	}
	typed := toolCalls(hub.url, token, namespace+"__rate_0", exchangeParams)
	typed.calls[0].path = setPath
	generic := toolCalls(hub.url, token, "invoke_skill", `{"skill":"`+namespace+`/rate_0","params":`+exchangeParams+"}")
	trials := []trial{{"Typed call", typed.run}, {"invoke_skill", generic.run}}
	if err := lab.warmUp(ctx, c.Gateway.RunLength/2, trials...); err != nil {
		return nil, err
	}
	samples, err := lab.interleave(ctx, c.Gateway.Runs, c.Gateway.RunLength, trials...)
	if err != nil {
		return nil, err
	}
	listed, err := hub.listWhileLocked(ctx, token)
	if err != nil {
		return nil, err
	}
	targets := table{
		{"Measure", "Figure", "Target", "Result"},
		{"Listings with every table locked", fmt.Sprint(listed), fmt.Sprint(lockedListings), verdict(listed == lockedListings)},
		atLeast("Typed call ÷ invoke_skill", samples[0].perSecond/samples[1].perSecond, typedOverInvoke),
	}
	notes := fmt.Sprintf("%s typed calls/s, and %s by invoke_skill.", whole(samples[0].perSecond), whole(samples[1].perSecond))
	return report{targets.String(), notes}, nil
}

// fillToolset publishes the tools and their set, and returns a token that is confined to it.
func (h *hub) fillToolset(ctx context.Context, endpoint string) (string, error) {
	err := inParallel(ctx, toolsInSet, func(ctx context.Context, i int) error {
		return h.publishSpec(ctx, exchangeSpec(fmt.Sprint("rate_", i), endpoint, true))
	})
	if err != nil {
		return "", err
	}
	path, body := "/v1/namespaces/"+namespace+"/toolsets/agent", `{"skills":["`+namespace+`"]}`
	if _, err := h.fetch(ctx, call{method: http.MethodPut, path: path, token: h.token, body: []byte(body), want: http.StatusOK}); err != nil {
		return "", err
	}
	return h.createToken(ctx, `{"name":"agent","scopes":["invoke"],"namespaces":["`+namespace+`"],"toolset":"`+namespace+`/agent"}`)
}

// listWhileLocked counts the listings that are answered while no query on a table can be.
// Counting queries would not do, since the hub's timers make some too.
func (h *hub) listWhileLocked(ctx context.Context, token string) (listed int, err error) {
	conn, err := pgx.Connect(ctx, h.databaseURL("postgres"))
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx) // which ends the locks
	var tables string
	const allTables = `SELECT string_agg(relid::regclass::text, ', ') FROM pg_stat_user_tables`
	if err := conn.QueryRow(ctx, allTables).Scan(&tables); err != nil {
		return 0, err
	}
	if _, err := conn.Exec(ctx, "BEGIN; LOCK "+tables); err != nil {
		return 0, err
	}
	for ; listed < lockedListings; listed++ {
		if err := h.listTools(ctx, token); errors.Is(err, context.DeadlineExceeded) {
			break
		} else if err != nil {
			return 0, err
		}
	}
	control, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err = h.fetch(control, call{method: http.MethodGet, path: "/v1/calls", token: h.token, want: http.StatusOK})
	if !errors.Is(err, context.DeadlineExceeded) {
		return 0, errors.Join(errors.New("the locks prove nothing: a read of the call log did not wait for them"), err)
	}
	return listed, nil
}

func (h *hub) listTools(ctx context.Context, token string) error {
	ctx, cancel := context.WithTimeout(ctx, lockedTimeout)
	defer cancel()
	body := []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	reply, err := h.fetch(ctx, call{method: http.MethodPost, path: setPath, token: token, body: body, want: http.StatusOK})
	if err != nil {
		return err
	}
	var listing struct {
		Result struct{ Tools []json.RawMessage }
	}
	if json.Unmarshal(reply, &listing) != nil || len(listing.Result.Tools) != toolsInSet {
		return fmt.Errorf("the listing does not hold %d tools: %.500q", toolsInSet, reply)
	}
	return nil
}
