package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
)

// qualityTargets holds the goals by mode and set.
var qualityTargets = map[string]map[string]struct{ ndcg, auroc float64 }{
	lexical: {
		"toole":          {ndcg: 0.56},
		"toole_intents":  {ndcg: 0.67},
		"toole_noanswer": {auroc: 0.78},
		"bfcl_live":      {ndcg: 0.80},
		"seal_tools":     {ndcg: 0.92},
		"acebench_zh":    {ndcg: 0.96},
	},
	hybrid: {
		"toole":          {ndcg: 0.68},
		"toole_intents":  {ndcg: 0.76},
		"toole_noanswer": {auroc: 0.78},
		"bfcl_live":      {ndcg: 0.83},
		"seal_tools":     {ndcg: 0.93},
		"acebench_zh":    {ndcg: 0.96},
		"acebench_xlang": {ndcg: 0.45},
	},
}

type qualityCommand struct {
	Sets []string `name:"set" placeholder:"NAME" help:"The sets to measure (default: all)."`
}

func (c *qualityCommand) measure(ctx context.Context, lab *lab) (result report, err error) {
	names := c.Sets
	if len(names) == 0 {
		if names, err = setNames(lab.Data); err != nil {
			return nil, err
		}
	}
	modes := []string{lexical}
	if lab.EmbeddingModel != "" {
		modes = append(modes, hybrid)
	}

	figures := table{{"Set", "Skills", "Mode", "Measure", "Figure", "Target", "Result"}}
	for _, name := range names {
		rows, err := gradeSet(ctx, lab, name, modes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		figures = append(figures, rows...)
	}
	result = report{figures.String()}
	if lab.EmbeddingModel != "" {
		result = append(result, "Model: `"+lab.EmbeddingModel+"`.")
	}
	return result, nil
}

// gradeSet gives the set a hub of its own, since other skills would change both
// the rivals and the worth of words.
func gradeSet(ctx context.Context, lab *lab, name string, modes []string) (rows table, err error) {
	set, err := readDataset(filepath.Join(lab.Data, name))
	if err != nil {
		return nil, err
	}
	lab.progress("%s: publishing %d skills", name, len(set.skills))
	hub, err := lab.startHub(ctx, lab.EmbeddingModel)
	if err != nil {
		return nil, err
	}
	defer hub.stop()
	if err := hub.grow(ctx, set, len(set.skills)); err != nil {
		return nil, err
	}

	for _, mode := range modes {
		if mode == hybrid {
			if err := hub.await(ctx, embeddingsGauge); err != nil {
				return nil, err
			}
		}
		got, err := grade(ctx, hub.client, set.queries, mode)
		if err != nil {
			return nil, err
		}
		lab.progress("%s: %s nDCG@10 %.3f", name, mode, got.ndcg)
		target, about := qualityTargets[mode][name], []string{"`" + name + "`", fmt.Sprint(hub.size), mode}
		rows.add(append(about, atLeast("nDCG@10", got.ndcg, target.ndcg)...)...)
		if !math.IsNaN(got.auroc) {
			rows.add(append(about, atLeast("AUROC", got.auroc, target.auroc)...)...)
		}
	}
	return rows, nil
}
