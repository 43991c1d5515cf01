package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

// publishesPerSecond arrive beside the searches of a busy run.
const publishesPerSecond = 20

type speedCommand struct {
	Set             string        `default:"seal_tools" help:"The set to load."`
	RunLength       time.Duration `default:"2s" help:"How long each run lasts."`
	Runs            int           `default:"5" help:"How many runs a median is taken of."`
	Restarts        int           `default:"3" help:"How many restarts a start-up time is the median of."`
	Copies          int           `default:"25" help:"How many copies of the set make the large catalog; 1 leaves it out."`
	PublishBatch    int           `default:"100" help:"How many skills a run of the publish rate sends."`
	LargeReferences bool          `help:"Also measure Bleve and Postgres on the large catalog, which is slow."`
}

// Validate is called by the flag parser.
func (c *speedCommand) Validate() error {
	if c.RunLength <= 0 || min(c.Runs, c.Restarts, c.Copies, c.PublishBatch) < 1 {
		return errors.New("--run-length, --runs, --restarts, --copies and --publish-batch must be above 0")
	}
	return nil
}

// speedRun is one run of the speed benchmark.
type speedRun struct {
	*speedCommand

	lab *lab
	set *dataset
}

func (c *speedCommand) measure(ctx context.Context, lab *lab) (report, error) {
	set, err := readDataset(filepath.Join(lab.Data, c.Set))
	if err != nil {
		return nil, err
	}
	r := speedRun{c, lab, set}
	stages := []*stage{{skills: len(set.skills), original: true}}
	if c.Copies > 1 {
		stages = append(stages, &stage{skills: c.Copies * len(set.skills)})
	}
	for _, s := range stages {
		for _, step := range []func(context.Context, *stage) error{r.enterHub, r.enterRivals, r.race, r.raceWhilePublishing} {
			if err := step(ctx, s); err != nil {
				return nil, fmt.Errorf("at %d skills: %w", s.skills, err)
			}
		}
	}
	if err := r.racePublishers(ctx, stages); err != nil {
		return nil, err
	}
	return r.report(stages), nil
}

// race measures every entrant's searches, and then stops all but the hub.
func (r speedRun) race(ctx context.Context, s *stage) error {
	entrants := s.entrants()
	trials := collect(entrants, func(e *entrant) trial { return trial{e.label, e.load.run} })
	if err := r.lab.warmUp(ctx, r.RunLength/2, trials...); err != nil {
		return err
	}
	samples, err := r.lab.interleave(ctx, r.Runs, r.RunLength, trials...)
	if err != nil {
		return err
	}
	for i, e := range entrants {
		e.sample = samples[i]
		if e.memory, err = e.server.resident(); err != nil {
			return err
		}
		if e == s.postgres {
			backends, err := s.hub.fullTextMemory(ctx)
			if err != nil {
				return err
			}
			e.memory += backends
		}
		if e != s.lexical {
			e.server.stop()
		}
	}
	return nil
}

// raceWhilePublishing takes a quiet figure of its own, because the catalog grows.
func (r speedRun) raceWhilePublishing(ctx context.Context, s *stage) error {
	var rates []float64
	busy := func(ctx context.Context, length time.Duration) (got sample, err error) {
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error {
			rate, err := s.hub.growSteadily(ctx, r.set, publishesPerSecond, length)
			rates = append(rates, rate)
			return err
		})
		group.Go(func() (err error) {
			got, err = s.lexical.load.run(ctx, length)
			return err
		})
		err = group.Wait()
		return got, err
	}
	samples, err := r.lab.interleave(ctx, r.Runs, r.RunLength, trial{"quiet", s.lexical.load.run}, trial{"while publishing", busy})
	if err != nil {
		return err
	}
	s.quiet, s.busy, s.steadyRate = samples[0], samples[1], median(rates)
	return nil
}

// racePublishers sends the same batches to the hubs of all stages, in turn.
func (r speedRun) racePublishers(ctx context.Context, stages []*stage) error {
	samples, err := r.lab.interleave(ctx, r.Runs, r.RunLength, collect(stages, func(s *stage) trial {
		return trial{fmt.Sprintf("publishing at %d skills", s.skills), func(ctx context.Context, _ time.Duration) (sample, error) {
			began := time.Now()
			err := s.hub.grow(ctx, r.set, r.PublishBatch)
			return sample{perSecond: float64(r.PublishBatch) / time.Since(began).Seconds()}, err
		}}
	})...)
	for i, got := range samples {
		stages[i].publishRate = got.perSecond
	}
	return err
}
