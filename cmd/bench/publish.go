package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	namespace = "eval"
	version   = "1.0.0"

	progressEvery = 10_000
)

func (h *hub) publish(ctx context.Context, s skill) error {
	err := h.publishSpec(ctx, map[string]any{
		"namespace":    namespace,
		"name":         s.ID,
		"version":      version,
		"title":        s.Title,
		"description":  s.Description,
		"input_schema": s.InputSchema,
		"intents":      collect(s.Intents, func(text string) map[string]string { return map[string]string{"positive": text} }),
		"idempotent":   true,
		"endpoint":     h.lab.endpoint.URL,
	})
	if err != nil {
		return fmt.Errorf("publish %q: %w", s.ID, err)
	}
	return nil
}

func (h *hub) publishSpec(ctx context.Context, spec map[string]any) error {
	manifest, err := json.Marshal(map[string]any{"schema_version": "1.2", "skill": spec})
	if err == nil {
		_, err = h.fetch(ctx, call{method: http.MethodPost, path: "/v1/skills", token: h.token, body: manifest, want: http.StatusCreated})
	}
	return err
}

// grow publishes the next n skills of the set and its copies, as fast as the hub
// takes them.
func (h *hub) grow(ctx context.Context, set *dataset, n int) error {
	skills := set.span(h.size, n)
	h.size += n
	return inParallel(ctx, n, func(ctx context.Context, i int) error {
		if i > 0 && i%progressEvery == 0 {
			h.lab.progress("published %d of %d", i, n)
		}
		return h.publish(ctx, skills[i])
	})
}

// growSteadily publishes at a fixed rate, not waiting for one publish before the
// next is due. It returns how many a second were done within length.
func (h *hub) growSteadily(ctx context.Context, set *dataset, perSecond int, length time.Duration) (float64, error) {
	interval := time.Second / time.Duration(perSecond)
	skills := set.span(h.size, max(1, int(length/interval)))
	h.size += len(skills)

	var inTime atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	for i, s := range skills {
		group.Go(func() error {
			select {
			case <-time.After(time.Until(began.Add(time.Duration(i) * interval))):
			case <-ctx.Done():
				return ctx.Err()
			}
			err := h.publish(ctx, s)
			if time.Since(began) <= length {
				inTime.Add(1)
			}
			return err
		})
	}
	err := group.Wait()
	return float64(inTime.Load()) / length.Seconds(), err
}
