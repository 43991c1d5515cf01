package main

import (
	"context"
	"fmt"
	"path/filepath"
)

const learnedMegabytes = 800

type memoryCommand struct {
	Set    string `default:"seal_tools" help:"The set whose renamed copies make the catalog."`
	Skills int    `default:"100000" help:"How many skills to publish."`
	Uses   int    `default:"1000000" help:"How many uses to report."`
}

// measure spreads the uses evenly, and gives each skill unrelated requests, which share the fewest words and so cost the most.
func (c *memoryCommand) measure(ctx context.Context, lab *lab) (report, error) {
	set, err := readDataset(filepath.Join(lab.Data, c.Set))
	if err != nil {
		return nil, err
	}
	class, err := lab.startClass(ctx, set, c.Skills, "")
	if err != nil {
		return nil, err
	}
	cold, err := class.resident()
	if err != nil {
		return nil, err
	}
	skills, uses := set.span(0, c.Skills), make([]use, c.Uses)
	for i := range uses {
		n := i * len(skills) / len(uses)
		uses[i] = use{caller: (i + n) / callers % callers, skill: skills[n].ID, request: set.queries[i%len(set.queries)].Text}
	}
	if err := class.teach(ctx, uses); err != nil {
		return nil, err
	}
	taught, err := class.resident()
	if err != nil {
		return nil, err
	}
	return report{table{
		{"Measure", "Figure", "Target", "Result"},
		{fmt.Sprint(c.Skills, " skills"), whole(cold) + " MB", "", ""},
		atMostMegabytes(fmt.Sprint("With ", c.Uses, " uses"), taught, learnedMegabytes),
	}.String()}, nil
}
