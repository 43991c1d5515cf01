package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const (
	idempotentOverProxy = 0.6

	// The hub writes its call log in batches, a little after the replies.
	callLogTimeout = 10 * time.Second
	callLogPoll    = 50 * time.Millisecond
)

type gatewayCommand struct {
	RunLength time.Duration `default:"2s" help:"How long each run lasts."`
	Runs      int           `default:"5" help:"How many runs a median is taken of."`
}

// Validate is called by the flag parser.
func (c *gatewayCommand) Validate() error {
	if c.RunLength <= 0 || c.Runs < 1 {
		return errors.New("--run-length and --runs must be above 0")
	}
	return nil
}

func (c *gatewayCommand) measure(ctx context.Context, lab *lab) (report, error) {
	endpoint, err := lab.startReference(ctx, "endpoint")
	if err != nil {
		return nil, err
	}
	proxy, err := lab.startReference(ctx, "proxy", "--upstream", endpoint.url)
	if err != nil {
		return nil, err
	}
	hub, err := lab.startHub(ctx, "")
	if err != nil {
		return nil, err
	}
	const idempotent, recorded = "exchange_rate", "exchange_order"
	for _, name := range []string{idempotent, recorded} {
		if err := hub.publishSpec(ctx, exchangeSpec(name, endpoint.url+exchangePath, name == idempotent)); err != nil {
			return nil, fmt.Errorf("publish %q: %w", name, err)
		}
	}

	trials := []trial{
		{"Endpoint, called directly", invocations(endpoint.url, exchangePath, "").run},
		{"Reverse proxy", invocations(proxy.url, exchangePath, "").run},
		{"Hub, idempotent call", invocations(hub.url, invokePath(idempotent), hub.token).run},
		{"Hub, recorded call", invocations(hub.url, invokePath(recorded), hub.token).run},
	}
	if err := lab.warmUp(ctx, c.RunLength/2, trials...); err != nil {
		return nil, err
	}
	samples, err := lab.interleave(ctx, c.Runs, c.RunLength, trials...)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(hub.awaitLoggedCall(ctx, idempotent), hub.awaitLoggedCall(ctx, recorded)); err != nil {
		return nil, err
	}
	hooks, err := c.measureHooks(ctx, hub, idempotent)
	if err != nil {
		return nil, err
	}
	return c.report(trials, samples, hooks), nil
}

func invokePath(name string) string { return "/v1/skills/" + namespace + "/" + name + "/invoke" }

// invocations never repeats a request_id, which the hub would answer from its
// record. Every route gets such bodies, so that the load costs the same on each.
func invocations(url, path, token string) *load {
	prefix := rand.Text()
	return &load{
		client: newClient(url),
		calls:  []call{{method: http.MethodPost, path: path, token: token, want: http.StatusOK}},
		body: func(n int64) []byte {
			return fmt.Appendf(nil, `{"request_id":"%s-%012d","params":{"from":"USD","to":"EUR","amount":125.5}}`, prefix, n)
		},
		required: []byte(`"status":"ok"`),
	}
}

// awaitLoggedCall fails unless the call log holds a call of the skill.
func (h *hub) awaitLoggedCall(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, callLogTimeout)
	defer cancel()
	skill := namespace + "/" + name
	for {
		reply, err := h.fetch(ctx, call{method: http.MethodGet, path: "/v1/calls?skill=" + skill, token: h.token, want: http.StatusOK})
		var page struct {
			Items []json.RawMessage `json:"items"`
		}
		if err == nil {
			err = json.Unmarshal(reply, &page)
		}
		if len(page.Items) > 0 || err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-time.After(callLogPoll):
		case <-ctx.Done():
			return fmt.Errorf("the call log holds no call of %s", skill)
		}
	}
}

func (c *gatewayCommand) report(trials []trial, samples []sample, hooks hookCost) report {
	figures := table{{"Route", "Calls/s", "p50 ms", "p99 ms"}}
	add := func(name string, s sample) {
		figures.add(name, whole(s.perSecond), milliseconds(s.p50), milliseconds(s.p99))
	}
	for i, s := range samples {
		add(trials[i].name, s)
	}
	add("Hub, with a context, no hooks", hooks.bare)
	add("Hub, with a context, ten hooks", hooks.hooked)
	proxy, idempotent, recorded := samples[1], samples[2], samples[3]
	targets := table{
		{"Measure", "Figure", "Target", "Result"},
		atLeast("Idempotent call ÷ proxy", idempotent.perSecond/proxy.perSecond, idempotentOverProxy),
		atLeast("Recorded call ÷ proxy", recorded.perSecond/proxy.perSecond, 0),
		atLeast("Ten hooks ÷ no hooks", hooks.ratio, hookedOverBare),
	}
	notes := fmt.Sprintf("%d connections, median of %d runs of %s.", connections, c.Runs, c.RunLength)
	return report{figures.String(), targets.String(), notes}
}
