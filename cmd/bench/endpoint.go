package main

import (
	"encoding/json"
	"net/http"
	"net/http/httputil"
	"net/url"
)

const (
	exchangePath = "/exchange"
	exchangeRate = 0.92

	exchangeDescription = "Converts an amount from one currency to another, at a sample rate."

	exchangeInput = `{"type": "object", "required": ["from", "to"], "additionalProperties": false, "properties": {
		"from": {"type": "string", "pattern": "^[A-Z]{3}$", "description": "The currency to sell."},
		"to": {"type": "string", "pattern": "^[A-Z]{3}$", "description": "The currency to buy."},
		"amount": {"type": "number", "minimum": 0, "description": "How much to sell."}}}`
	exchangeOutput = `{"type": "object", "required": ["rate", "converted"], "properties": {
		"rate": {"type": "number"}, "converted": {"type": "number"}}}`
)

func exchangeSpec(name, endpoint string, idempotent bool) map[string]any {
	return map[string]any{
		"namespace":     namespace,
		"name":          name,
		"version":       version,
		"description":   exchangeDescription,
		"input_schema":  json.RawMessage(exchangeInput),
		"output_schema": json.RawMessage(exchangeOutput),
		"idempotent":    idempotent,
		"endpoint":      endpoint,
	}
}

// exchange is an ordinary small skill, for the gateway and the proxy to call.
func exchange(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Params struct {
			From   string  `json:"from"`
			To     string  `json:"to"`
			Amount float64 `json:"amount"`
		} `json:"params"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Params.From == "" || request.Params.To == "" {
		refuseParams(w, r)
		return
	}
	type result struct {
		Rate      float64 `json:"rate"`
		Converted float64 `json:"converted"`
	}
	body, err := json.Marshal(struct {
		Status string `json:"status"`
		Result result `json:"result"`
	}{"ok", result{exchangeRate, exchangeRate * request.Params.Amount}})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	sendJSON(w, body)
}

// reverseProxy is what one more hop costs. The default transport keeps only two
// idle connections, and redialling would flatter the hub.
func reverseProxy(target *url.URL) http.HandlerFunc {
	proxy := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: &http.Transport{MaxIdleConnsPerHost: 2 * connections, DisableCompression: true},
	}
	return proxy.ServeHTTP
}
