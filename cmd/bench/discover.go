package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
)

const (
	discoverPath = "/v1/skills/discover"

	lexical = "lexical"
	hybrid  = "hybrid"
)

// searchRequest, searchReply and hit are the part of the hub's API that the
// references speak too.
type searchRequest struct {
	Query string `json:"q"`
	Limit int    `json:"limit"`
	Mode  string `json:"mode"`
}

type searchReply struct {
	Mode    string `json:"mode"`
	Results []hit  `json:"results"`
}

type hit struct {
	Namespace   string  `json:"namespace"`
	Name        string  `json:"name"`
	Version     string  `json:"version"`
	Title       string  `json:"title"`
	Description string  `json:"description"`
	Score       float64 `json:"score"`
}

func searchCalls(queries []query, mode string) []call {
	return collect(queries, func(q query) call {
		body, _ := json.Marshal(searchRequest{q.Text, depth, mode}) // strings and numbers always encode
		return call{method: http.MethodPost, path: discoverPath, body: body, want: http.StatusOK}
	})
}

// grades is how a server did on a set. A figure that the set cannot give is NaN.
type grades struct {
	ndcg, auroc    float64
	meanReplyBytes int
}

// grade asks every query once. It asks one at a time, because a hub whose
// embedder is saturated answers lexically.
func grade(ctx context.Context, c *client, queries []query, mode string) (grades, error) {
	var (
		gained                   float64
		replyBytes               int
		answerable, unanswerable []float64
	)
	for i, call := range searchCalls(queries, mode) {
		body, err := c.fetch(ctx, call)
		if err != nil {
			return grades{}, fmt.Errorf("query %d: %w", i+1, err)
		}
		replyBytes += len(body)
		var reply searchReply
		if err := json.Unmarshal(body, &reply); err != nil {
			return grades{}, fmt.Errorf("query %d: %w", i+1, err)
		}
		if reply.Mode != mode {
			return grades{}, fmt.Errorf("query %d: asked for mode %q, and got %q", i+1, mode, reply.Mode)
		}
		top := math.Inf(-1)
		if len(reply.Results) > 0 {
			top = reply.Results[0].Score
		}
		if len(queries[i].Relevant) == 0 {
			unanswerable = append(unanswerable, top)
			continue
		}
		answerable = append(answerable, top)
		gained += ndcg(collect(reply.Results, func(h hit) string { return h.Name }), queries[i].Relevant)
	}
	return grades{gained / float64(len(answerable)), auroc(answerable, unanswerable), replyBytes / len(queries)}, nil
}
