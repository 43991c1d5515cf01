package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	busyCalls, busyCallers = 1_000_000, 1000
	usageRuns              = 5

	// Every caller calls on each of 29 days, which makes nearly as many tallies as there can be.
	seedCalls = `INSERT INTO calls (at, request_id, trace_id, skill_key, caller, entry)
		SELECT now() - (n / $2 % 29) * interval '24 hours', lpad(n::text, 9, '0'), '', $3, 'caller' || n % $2,
		       '{"version":"1.0.0","status":"ok","http_status":200}'::bytea
		FROM generate_series(1, $1::integer) AS n`
	seedTallies = `INSERT INTO caller_tallies (skill_id, day, caller, version, caller_name, calls, failures, refusals, last_used_at)
		SELECT s.id, date_trunc('day', c.at, 'UTC'), c.caller, '1.0.0', c.caller, count(*), 0, 0, max(c.at)
		FROM calls c JOIN skills s ON s.key = c.skill_key GROUP BY 1, 2, 3`
	// scanCalls does less than the route: it does not decode the entries for their versions and outcomes.
	scanCalls = `SELECT sum(calls)::bigint FROM (SELECT count(*) AS calls, max(at) FROM calls WHERE skill_key = $1 GROUP BY caller) AS each`
)

type usageCommand struct{}

func (*usageCommand) measure(ctx context.Context, lab *lab) (report, error) {
	const key = namespace + "/busy"
	hub, err := lab.startHub(ctx, "")
	if err != nil {
		return nil, err
	}
	if err := hub.publishSpec(ctx, exchangeSpec("busy", lab.endpoint.URL, false)); err != nil {
		return nil, err
	}
	conn, err := pgx.Connect(ctx, hub.databaseURL("postgres"))
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	lab.progress("seeding %d calls", busyCalls)
	if _, err := conn.Exec(ctx, seedCalls, busyCalls, busyCallers, key); err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, seedTallies+"; ANALYZE calls, caller_tallies"); err != nil {
		return nil, err
	}

	var reads, scans []time.Duration
	for range usageRuns {
		began := time.Now()
		tallied, err := hub.countUsage(ctx, key)
		if err != nil {
			return nil, err
		}
		reads, began = append(reads, time.Since(began)), time.Now()
		var scanned int
		if err := conn.QueryRow(ctx, scanCalls, key).Scan(&scanned); err != nil {
			return nil, err
		}
		if scans = append(scans, time.Since(began)); tallied != busyCalls || scanned != busyCalls {
			return nil, fmt.Errorf("of %d calls, usage has %d and the log has %d", busyCalls, tallied, scanned)
		}
	}
	read, scan := median(reads), median(scans)
	return report{table{
		{"Usage, ms", "Scan of the call log, ms", "Scan ÷ usage"},
		{milliseconds(read), milliseconds(scan), decimal(scan.Seconds() / read.Seconds())},
	}.String()}, nil
}

func (h *hub) countUsage(ctx context.Context, key string) (calls int, _ error) {
	reply, err := h.fetch(ctx, call{method: http.MethodGet, path: "/v1/skills/" + key + "/usage", token: h.token, want: http.StatusOK})
	if err != nil {
		return 0, err
	}
	var usage struct{ Callers []struct{ Calls int } }
	err = json.Unmarshal(reply, &usage)
	for _, caller := range usage.Callers {
		calls += caller.Calls
	}
	return calls, err
}
