package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// stage is the servers and the figures at one size of catalog.
type stage struct {
	skills int
	// original is true for the set itself. Among copies, ranking cannot be graded.
	original bool

	hub *hub
	// An entrant is nil where it is left out.
	lexical, hybrid, floor, bleve, flatBleve, postgres *entrant

	emptyStartUp                  time.Duration
	memoryLoaded, memoryRestarted float64
	replyBytes                    int
	quiet, busy                   sample
	steadyRate, publishRate       float64
}

// entrant is a server that is ready for load, and its figures.
type entrant struct {
	sample

	label  string
	server *server
	load   *load

	ndcg    float64
	startUp time.Duration
	memory  float64
}

func (s *stage) entrants() []*entrant {
	return slices.DeleteFunc([]*entrant{s.lexical, s.hybrid, s.floor, s.bleve, s.flatBleve, s.postgres}, func(e *entrant) bool { return e == nil })
}

// enter times a server's start on the index that it has already built.
func (r speedRun) enter(ctx context.Context, label string, s *server, mode string) (e *entrant, err error) {
	r.lab.progress("restarting: %s", label)
	// The load has connections of its own, which publishing does not take.
	e = &entrant{label: label, server: s, ndcg: math.NaN(), load: &load{url: s.url, calls: searchCalls(r.set.queries, mode)}}
	e.startUp, err = s.restart(ctx, r.Restarts)
	return e, err
}

func (r speedRun) grade(ctx context.Context, s *stage, e *entrant, mode string) (grades, error) {
	r.lab.progress("asking every query: %s", e.label)
	got, err := grade(ctx, e.server.client, r.set.queries, mode)
	if err != nil {
		return got, fmt.Errorf("%s: %w", e.label, err)
	}
	if s.original {
		e.ndcg = got.ndcg
	}
	return got, nil
}

func (r speedRun) enterHub(ctx context.Context, s *stage) (err error) {
	r.lab.progress("publishing %d skills", s.skills)
	if s.hub, err = r.lab.startHub(ctx, ""); err != nil {
		return err
	}
	if s.emptyStartUp, err = s.hub.restart(ctx, r.Restarts); err != nil {
		return err
	}
	if err = s.hub.grow(ctx, r.set, s.skills); err != nil {
		return err
	}
	if s.memoryLoaded, err = s.hub.resident(); err != nil {
		return err
	}
	if s.lexical, err = r.enter(ctx, "Hub", s.hub.server, lexical); err != nil {
		return err
	}
	if s.memoryRestarted, err = s.hub.resident(); err != nil {
		return err
	}
	got, err := r.grade(ctx, s, s.lexical, lexical)
	s.replyBytes = got.meanReplyBytes
	return err
}

// enterRivals follows enterHub, whose restarts would take PostgreSQL from under them.
func (r speedRun) enterRivals(ctx context.Context, s *stage) error {
	floor, err := r.lab.startReference(ctx, "floor", "--reply-bytes", strconv.Itoa(s.replyBytes))
	if err != nil {
		return err
	}
	if s.floor, err = r.enter(ctx, "Floor", floor, lexical); err != nil {
		return err
	}
	if s.original && r.lab.EmbeddingModel != "" {
		if err := r.enterHybrid(ctx, s); err != nil {
			return err
		}
	}
	if !s.original && !r.LargeReferences {
		return nil
	}
	if s.bleve, err = r.enterEngine(ctx, s, "Bleve, weighted fields", "bleve", filepath.Join(r.lab.dir, fmt.Sprint("bleve", s.skills))); err != nil {
		return err
	}
	if s.flatBleve, err = r.enterEngine(ctx, s, "Bleve, one field", "bleve-flat", filepath.Join(r.lab.dir, fmt.Sprint("flat", s.skills))); err != nil {
		return err
	}
	if err := s.hub.createFullTextDatabase(ctx); err != nil {
		return err
	}
	s.postgres, err = r.enterEngine(ctx, s, "Postgres full text", "postgres", s.hub.databaseURL(fullTextDatabase))
	return err
}

func (r speedRun) enterEngine(ctx context.Context, s *stage, label, engine, store string) (*entrant, error) {
	r.lab.progress("indexing: %s", label)
	server, err := r.lab.startReference(ctx, engine, "--set", r.set.dir, "--skills", strconv.Itoa(s.skills), "--store", store)
	if err != nil {
		return nil, err
	}
	e, err := r.enter(ctx, label, server, lexical)
	if err == nil && s.original {
		_, err = r.grade(ctx, s, e, lexical)
	}
	return e, err
}

// enterHybrid starts a second hub, so that the model weighs on no lexical figure.
func (r speedRun) enterHybrid(ctx context.Context, s *stage) error {
	r.lab.progress("publishing %d skills to a hub with a model", s.skills)
	hub, err := r.lab.startHub(ctx, r.lab.EmbeddingModel)
	if err != nil {
		return err
	}
	if err := hub.grow(ctx, r.set, s.skills); err != nil {
		return err
	}
	if err := hub.await(ctx, embeddingsGauge); err != nil {
		return err
	}
	if s.hybrid, err = r.enter(ctx, "Hub, hybrid", hub.server, hybrid); err != nil {
		return err
	}
	if err := hub.await(ctx, embeddingsGauge); err != nil {
		return err
	}
	s.hybrid.load = freshSearches(hub.url, r.set.queries)
	_, err = r.grade(ctx, s, s.hybrid, hybrid)
	return err
}
