package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	idempotentOverProxy = 0.6
	recordedOverProxy   = 0.3
	mcpOverProxy        = 0.45
	importedOverProxy   = 0.5

	idempotentSkill, recordedSkill, deprecatedSkill = "exchange_rate", "exchange_order", "exchange_old"

	exchangeParams = `{"from":"USD","to":"EUR","amount":125.5}`
	// exchangeProof is in a reply only if the upstream got the amount, and its result came back.
	exchangeProof = `"converted":115.46`
	mcpHeader     = "Accept: application/json, text/event-stream\r\nMcp-Protocol-Version: 2025-11-25\r\n"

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
	trials, err := gatewayTrials(ctx, hub, endpoint.url, proxy.url)
	if err != nil {
		return nil, err
	}
	if err := lab.warmUp(ctx, c.RunLength/2, trials...); err != nil {
		return nil, err
	}
	samples, err := lab.interleave(ctx, c.Runs, c.RunLength, trials...)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(hub.awaitLoggedCall(ctx, idempotentSkill), hub.awaitLoggedCall(ctx, recordedSkill)); err != nil {
		return nil, err
	}
	hooks, err := c.measureHooks(ctx, hub, idempotentSkill)
	if err != nil {
		return nil, err
	}
	return c.report(trials, samples, hooks), nil
}

// The places of the gateway's trials.
const (
	direct = iota
	proxied
	idempotentCall
	warnedCall
	recordedCall
	callOverMCP
	proxiedTool
	importedTool
	proxiedOperation
	importedOperation
)

// gatewayTrials puts the upstream's exchange in the hub, in each way that it can be called.
func gatewayTrials(ctx context.Context, hub *hub, upstream, proxy string) ([]trial, error) {
	for _, name := range []string{idempotentSkill, recordedSkill, deprecatedSkill} {
		if err := hub.publishSpec(ctx, exchangeSpec(name, upstream+exchangePath, name != recordedSkill)); err != nil {
			return nil, fmt.Errorf("publish %q: %w", name, err)
		}
	}
	if _, err := hub.fetch(ctx, call{
		method: http.MethodPut, path: "/v1/skills/" + namespace + "/" + deprecatedSkill + "/state",
		body: []byte(`{"state":"deprecated","reason":"too slow"}`), token: hub.token, want: http.StatusOK,
	}); err != nil {
		return nil, err
	}
	tool, err := hub.importTool(ctx, "tools", map[string]any{"type": "mcp", "url": upstream + toolsPath, "trust_annotations": true})
	if err != nil {
		return nil, err
	}
	operation, err := hub.importTool(ctx, "api", map[string]any{"type": "openapi", "document": rateDocument, "base_url": upstream})
	if err != nil {
		return nil, err
	}
	invokeSkill := `{"skill":"` + namespace + "/" + idempotentSkill + `","params":` + exchangeParams + "}"
	getRate := call{method: http.MethodGet, path: ratePath + "?from=USD&to=EUR&amount=125.5", want: http.StatusOK}
	return []trial{
		direct:            {"Endpoint, called directly", invocations(upstream, exchangePath, "").run},
		proxied:           {"Reverse proxy", invocations(proxy, exchangePath, "").run},
		idempotentCall:    {"Hub, idempotent call", invocations(hub.url, invokePath(idempotentSkill), hub.token).run},
		warnedCall:        {"Hub, idempotent call with a warning", invocations(hub.url, invokePath(deprecatedSkill), hub.token).run},
		recordedCall:      {"Hub, recorded call", invocations(hub.url, invokePath(recordedSkill), hub.token).run},
		callOverMCP:       {"Hub, idempotent call through /mcp", toolCalls(hub.url, hub.token, "invoke_skill", invokeSkill).run},
		proxiedTool:       {"Reverse proxy to an MCP tool", toolCalls(proxy, "", "convert", exchangeParams).run},
		importedTool:      {"Hub, imported MCP tool", invocations(hub.url, tool, hub.token).run},
		proxiedOperation:  {"Reverse proxy to an API", (&load{url: proxy, calls: []call{getRate}, required: []byte(exchangeProof)}).run},
		importedOperation: {"Hub, imported OpenAPI operation", invocations(hub.url, operation, hub.token).run},
	}, nil
}

func invokePath(name string) string { return "/v1/skills/" + namespace + "/" + name + "/invoke" }

// invocations never repeats a request_id, which the hub would answer from its
// record. Every route gets such bodies, so that the load costs the same on each.
func invocations(url, path, token string) *load {
	return &load{
		url:      url,
		calls:    []call{{method: http.MethodPost, path: path, token: token, want: http.StatusOK}},
		body:     numbered(`{"request_id":"` + rand.Text() + `-#","params":` + exchangeParams + "}"),
		required: []byte(exchangeProof),
	}
}

func toolCalls(url, token, tool, arguments string) *load {
	calls := invocations(url, toolsPath, token)
	calls.header = mcpHeader
	calls.body = numbered(`{"jsonrpc":"2.0","id":#,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + "}}")
	return calls
}

// numbered makes bodies from a template, with the call's number in place of "#".
func numbered(template string) func([]byte, int64) []byte {
	before, after, _ := strings.Cut(template, "#")
	return func(to []byte, n int64) []byte {
		return append(strconv.AppendInt(append(to, before...), n, 10), after...)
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
	ratio := func(route, proxy int) float64 { return samples[route].perSecond / samples[proxy].perSecond }
	targets := table{
		{"Measure", "Figure", "Target", "Result"},
		atLeast("Idempotent call ÷ proxy", ratio(idempotentCall, proxied), idempotentOverProxy),
		atLeast("Recorded call ÷ proxy", ratio(recordedCall, proxied), recordedOverProxy),
		atLeast("Call through /mcp ÷ proxy", ratio(callOverMCP, proxied), mcpOverProxy),
		atLeast("Imported MCP tool ÷ its proxy", ratio(importedTool, proxiedTool), importedOverProxy),
		atLeast("Imported OpenAPI operation ÷ its proxy", ratio(importedOperation, proxiedOperation), importedOverProxy),
		{"With a warning ÷ without", decimal(ratio(warnedCall, idempotentCall)), "", ""},
		atLeast("Ten hooks ÷ no hooks", hooks.ratio, hookedOverBare),
	}
	notes := fmt.Sprintf("%d connections, median of %d runs of %s.", connections, c.Runs, c.RunLength)
	return report{figures.String(), targets.String(), notes}
}
