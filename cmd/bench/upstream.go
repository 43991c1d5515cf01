package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
)

// This file holds the exchange as an HTTP API and as an MCP tool. Both are as light as
// the plain skill, since a slow upstream would hide what the hub costs.

const (
	ratePath  = "/rate"
	toolsPath = "/mcp"

	rateDocument = `{"openapi": "3.1.0", "info": {"title": "Exchange", "version": "1"}, "paths": {"` + ratePath + `": {"get": {
		"operationId": "getRate", "description": "` + exchangeDescription + `",
		"parameters": [
			{"name": "from", "in": "query", "required": true, "schema": {"type": "string", "pattern": "^[A-Z]{3}$"}},
			{"name": "to", "in": "query", "required": true, "schema": {"type": "string", "pattern": "^[A-Z]{3}$"}},
			{"name": "amount", "in": "query", "schema": {"type": "number", "minimum": 0}}],
		"responses": {"200": {"description": "The rate.", "content": {"application/json": {"schema": ` + exchangeOutput + `}}}}}}}}`

	toolList = `{"tools": [{"name": "convert", "description": "` + exchangeDescription + `", "annotations": {"readOnlyHint": true},
		"inputSchema": ` + exchangeInput + `, "outputSchema": ` + exchangeOutput + `}]}`
)

// upstream serves the exchange in all three ways.
func upstream() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+exchangePath, exchange)
	mux.HandleFunc("GET "+ratePath, rateOperation)
	mux.HandleFunc("POST "+toolsPath, toolServer)
	return mux
}

func converted(amount float64) []byte {
	return fmt.Appendf(nil, `{"rate":%g,"converted":%g}`, exchangeRate, exchangeRate*amount)
}

func rateOperation(w http.ResponseWriter, r *http.Request) {
	amount, err := strconv.ParseFloat(r.URL.Query().Get("amount"), 64)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	sendJSON(w, converted(amount))
}

// toolServer speaks the revision of MCP that has no sessions.
func toolServer(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
		Params struct {
			Arguments struct {
				Amount float64 `json:"amount"`
			} `json:"arguments"`
		} `json:"params"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var result string
	switch request.Method {
	case "server/discover":
		result = `{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
	case "tools/list":
		result = toolList
	case "tools/call":
		rate := converted(request.Params.Arguments.Amount)
		result = fmt.Sprintf(`{"content":[{"type":"text","text":%q}],"structuredContent":%s}`, rate, rate)
	default:
		http.NotFound(w, r)
		return
	}
	sendJSON(w, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, request.ID, result))
}
