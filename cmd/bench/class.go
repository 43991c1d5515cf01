package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
)

const (
	callers = 20
	// reportSize is how many calls one usage report holds.
	reportSize = 1000
	// reportsAtOnce keeps the hub's queue of uses from overflowing, which would drop some.
	reportsAtOnce = 5

	learningGauge = "skillshub_learning_pending"
)

// A class is a hub that callers teach.
type class struct {
	*hub

	modes  []string
	tokens [callers]string
	taught map[string]bool // by skill
}

// A use is a successful call, with the request that led to it.
type use struct {
	caller         int
	skill, request string
}

func (l *lab) startClass(ctx context.Context, set *dataset, skills int, model string) (*class, error) {
	l.progress("publishing %d skills", skills)
	hub, err := l.startHub(ctx, model)
	if err != nil {
		return nil, err
	}
	c := &class{hub: hub, modes: []string{lexical}, taught: map[string]bool{}}
	for i := range c.tokens {
		if c.tokens[i], err = hub.createToken(ctx, fmt.Sprintf(`{"name":"caller%d","scopes":["invoke"]}`, i)); err != nil {
			return nil, err
		}
	}
	if err := hub.grow(ctx, set, skills); err != nil || model == "" {
		return c, err
	}
	c.modes = append(c.modes, hybrid)
	return c, hub.await(ctx, embeddingsGauge)
}

// teach reports the uses, and returns once they are in force.
func (c *class) teach(ctx context.Context, uses []use) error {
	for round := range slices.Chunk(uses, reportsAtOnce*reportSize) {
		var byCaller [callers][]map[string]string
		for _, u := range round {
			c.taught[u.skill] = true
			byCaller[u.caller] = append(byCaller[u.caller],
				map[string]string{"skill": namespace + "/" + u.skill, "status": "ok", "found_by": u.request})
		}
		for caller, calls := range byCaller {
			for batch := range slices.Chunk(calls, reportSize) {
				body, _ := json.Marshal(map[string]any{"calls": batch}) // strings always encode
				report := call{method: http.MethodPost, path: "/v1/usage", token: c.tokens[caller], body: body, want: http.StatusAccepted}
				if _, err := c.fetch(ctx, report); err != nil {
					return err
				}
			}
		}
		if err := c.await(ctx, learningGauge); err != nil {
			return err
		}
	}
	return nil
}

func (c *class) forget(ctx context.Context) error {
	names := slices.Collect(maps.Keys(c.taught))
	clear(c.taught)
	err := inParallel(ctx, len(names), func(ctx context.Context, i int) error {
		path := "/v1/skills/" + namespace + "/" + names[i] + "/learned"
		_, err := c.fetch(ctx, call{method: http.MethodDelete, path: path, token: c.token, want: http.StatusNoContent})
		return err
	})
	if err != nil {
		return err
	}
	return c.await(ctx, learningGauge)
}

type gradesByMode map[string]grades

func (g gradesByMode) add(more gradesByMode, weight float64) {
	for mode, got := range more {
		g[mode] = grades{ndcg: g[mode].ndcg + weight*got.ndcg, auroc: g[mode].auroc + weight*got.auroc}
	}
}

func (c *class) grade(ctx context.Context, queries []query) (got gradesByMode, err error) {
	got = gradesByMode{}
	for _, mode := range c.modes {
		if got[mode], err = grade(ctx, c.client, queries, mode); err != nil {
			return nil, err
		}
	}
	return got, nil
}
