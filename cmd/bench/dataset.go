package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

type skill struct {
	ID          string          `json:"id"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
	Intents     []string        `json:"intents"`
}

type query struct {
	Text string `json:"query"`
	// Relevant is empty when nothing in the catalog fits.
	Relevant []string `json:"relevant"`
}

// dataset is a catalog with labelled queries.
type dataset struct {
	dir     string
	skills  []skill
	queries []query
}

func readDataset(dir string) (*dataset, error) {
	skills, err := readLines[skill](filepath.Join(dir, "skills.jsonl"))
	if err != nil {
		return nil, err
	}
	queries, err := readLines[query](filepath.Join(dir, "queries.jsonl"))
	if err != nil {
		return nil, err
	}
	return &dataset{dir, skills, queries}, nil
}

func readLines[T any](path string) ([]T, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var records []T
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var record T
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return nil, fmt.Errorf("%s:%d: want one JSON object a line: %w", path, i+1, err)
		}
		records = append(records, record)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s is empty: want one JSON object a line", path)
	}
	return records, nil
}

// setNames lists the folders of dir that hold a catalog.
func setNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(dir, entry.Name(), "skills.jsonl")); err == nil {
			names = append(names, entry.Name())
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("no folder in %s holds a skills.jsonl: give --data the folder above the sets", dir)
	}
	return names, nil
}

// span returns n skills, from position first, of an endless catalog: the set
// itself, then copy after copy of it under new names.
func (d *dataset) span(first, n int) []skill {
	skills := make([]skill, n)
	for i := range skills {
		position := first + i
		skills[i] = d.skills[position%len(d.skills)]
		if edition := position / len(d.skills); edition > 0 {
			skills[i].ID += fmt.Sprintf("_c%d", edition)
		}
	}
	return skills
}
