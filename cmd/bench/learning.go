package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"
)

const (
	// Where use is sparse, learning may cost sparseLoss of nDCG@10. One caller's flood of false reports may cost floodLoss.
	sparseLoss, floodLoss = 0.01, 0.02
	floodSize             = 1000
	learnedOverCold       = 0.9
)

// learnedTargets holds the goals by mode and set, for teaching every query and scoring others.
var learnedTargets = map[string]map[string]grades{
	lexical: {"toole": {ndcg: 0.75}, "bfcl_live": {ndcg: 0.88}},
	hybrid:  {"toole": {ndcg: 0.81}, "toole_noanswer": {auroc: 0.77}},
}

type learningCommand struct {
	Sets      []string      `name:"set" default:"toole,toole_noanswer,bfcl_live,seal_tools,acebench_xlang" help:"The sets to measure."`
	Folds     int           `default:"5" help:"How many parts the queries are cut into. Each is scored after the others are taught."`
	FloodSet  string        `default:"toole" help:"The set in which one caller floods one skill."`
	SpeedSet  string        `default:"seal_tools" help:"The set in which searches are timed."`
	RunLength time.Duration `default:"1s" help:"How long each timed run lasts."`
	Runs      int           `default:"7" help:"How many runs a median is taken of."`
}

// Validate is called by the flag parser.
func (c *learningCommand) Validate() error {
	if c.Folds < 2 || c.Runs < 1 || c.RunLength <= 0 {
		return errors.New("--folds must be above 1, and --runs and --run-length above 0")
	}
	return nil
}

func (c *learningCommand) measure(ctx context.Context, lab *lab) (report, error) {
	figures := table{{"Set", "Mode", "Cold", "Measure", "Figure", "Target", "Result"}}
	for _, name := range c.Sets {
		rows, err := c.measureSet(ctx, lab, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		figures = append(figures, rows...)
	}
	return report{figures.String()}, nil
}

func (c *learningCommand) measureSet(ctx context.Context, lab *lab, name string) (rows table, err error) {
	set, err := readDataset(filepath.Join(lab.Data, name))
	if err != nil {
		return nil, err
	}
	class, err := lab.startClass(ctx, set, len(set.skills), lab.EmbeddingModel)
	if err != nil {
		return nil, err
	}
	defer class.stop()
	cold, err := class.grade(ctx, set.queries)
	if err != nil {
		return nil, err
	}
	learned, flooded, err := c.crossValidate(ctx, class, set, name == c.FloodSet)
	if err != nil {
		return nil, err
	}

	for _, mode := range class.modes {
		add := func(cold float64, figure []string) {
			rows.add(append([]string{"`" + name + "`", mode, decimal(cold)}, figure...)...)
		}
		target, floor := learnedTargets[mode][name], func(figure float64) float64 { return math.Round(figure*1000) / 1000 }
		add(cold[mode].ndcg, atLeast("nDCG@10 after use", learned[mode].ndcg, max(target.ndcg, floor(cold[mode].ndcg-sparseLoss))))
		if !math.IsNaN(cold[mode].auroc) {
			add(cold[mode].auroc, atLeast("AUROC after use", learned[mode].auroc, target.auroc))
		}
		if name == c.FloodSet {
			add(math.NaN(), atLeast("nDCG@10 after a flood too", flooded[mode].ndcg, floor(learned[mode].ndcg-floodLoss)))
		}
	}
	if name == c.SpeedSet {
		ratio, err := c.race(ctx, class, set)
		if err != nil {
			return nil, err
		}
		rows.add(append([]string{"`" + name + "`", lexical, ""}, atLeast("Searches ÷ those with learned=false", ratio, learnedOverCold)...)...)
	}
	return rows, nil
}

// crossValidate returns the mean grades of the folds. No query is scored by a hub that was taught it, except by the flood.
func (c *learningCommand) crossValidate(ctx context.Context, class *class, set *dataset, flood bool) (learned, flooded gradesByMode, err error) {
	learned, flooded = gradesByMode{}, gradesByMode{}
	for fold := range c.Folds {
		class.lab.progress("fold %d of %d", fold+1, c.Folds)
		var taught, scored []query
		for i, q := range set.queries {
			if i%c.Folds == fold {
				scored = append(scored, q)
			} else {
				taught = append(taught, q)
			}
		}
		step := func(uses []use, means gradesByMode) error {
			if err := class.teach(ctx, uses); err != nil {
				return err
			}
			got, err := class.grade(ctx, scored)
			means.add(got, 1/float64(c.Folds))
			return err
		}
		if err = step(usesOf(taught), learned); err == nil && flood {
			err = step(floodOf(set, set.skills[fold%len(set.skills)].ID), flooded)
		}
		if err = errors.Join(err, class.forget(ctx)); err != nil {
			return nil, nil, err
		}
	}
	return learned, flooded, nil
}

// usesOf shares the queries among the callers, as successful calls of their skills.
func usesOf(queries []query) (uses []use) {
	for i, q := range queries {
		for _, name := range q.Relevant {
			uses = append(uses, use{caller: i % callers, skill: name, request: q.Text})
		}
	}
	return uses
}

// floodOf has one caller claim other skills' requests for one skill.
func floodOf(set *dataset, name string) (uses []use) {
	for _, q := range set.queries {
		if len(uses) < floodSize && !slices.Contains(q.Relevant, name) {
			uses = append(uses, use{skill: name, request: q.Text})
		}
	}
	return uses
}

// race teaches every query, and returns the rate of searches over that of searches that ignore what was learned.
func (c *learningCommand) race(ctx context.Context, class *class, set *dataset) (float64, error) {
	if err := class.teach(ctx, usesOf(set.queries)); err != nil {
		return 0, err
	}
	with, without := &load{url: class.url, calls: searchCalls(set.queries, lexical)}, &load{url: class.url}
	for _, search := range with.calls {
		search.body = append([]byte(`{"learned":false,`), search.body[1:]...)
		without.calls = append(without.calls, search)
	}
	trials := []trial{{"learned", with.run}, {"learned=false", without.run}}
	if err := class.lab.warmUp(ctx, c.RunLength/2, trials...); err != nil {
		return 0, err
	}
	samples, err := class.lab.interleave(ctx, c.Runs, c.RunLength, trials...)
	if err != nil {
		return 0, err
	}
	return samples[0].perSecond / samples[1].perSecond, nil
}
