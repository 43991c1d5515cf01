package cli

import (
	"context"
	"fmt"
	"slices"

	"skillshub/api"
)

// outcome is what became of one manifest or package. Exactly one of the last three is set.
type outcome[T any] struct {
	File   string       `json:"file"`
	Result *T           `json:"result,omitempty"`
	Error  *api.Problem `json:"error,omitempty"`
	SameAs string       `json:"same_as,omitempty"`
}

// batch acts on every job, carrying on past those that fail.
type batch[T any] struct {
	act func(*job) (*T, error)
	// describe prints a result, and returns the word under which the summary counts it.
	describe func(label string, result *T) string
}

func (b batch[T]) run(ctx context.Context, out *Output, jobs []*job) error {
	outcomes := make([]outcome[T], 0, len(jobs))
	var counts tally
	var failed []string
	// A list of manifests shows its own progress, one line for each argument.
	numbered := len(jobs) > 1 && slices.ContainsFunc(jobs, func(j *job) bool { return j.content != "" })
	for i, j := range jobs {
		one, err := outcome[T]{File: j.Label, SameAs: j.sameAs}, j.err
		if err == nil && j.sameAs == "" {
			one.Result, err = b.act(j)
		}
		if err != nil {
			one.Result, one.Error, failed = nil, asProblem(err), append(failed, j.Label)
		}
		outcomes = append(outcomes, one)
		label := j.Label
		if numbered {
			label = fmt.Sprintf("[%d/%d] %s", i+1, len(jobs), label)
		}
		switch {
		case out.json:
		case err != nil:
			out.explain(label, one.Error)
		case j.sameAs != "":
			out.line("%s: skipped, as a copy of %s", label, j.sameAs)
			counts.add("skipped as copies")
		default:
			counts.add(b.describe(label, one.Result))
		}
		if ctx.Err() != nil && i+1 < len(jobs) {
			out.note("interrupted: %d files were not tried", len(jobs)-i-1)
			out.result(outcomes, func() {})
			return errReported
		}
	}
	out.result(outcomes, func() {
		switch {
		case numbered:
			out.line("%d skills: %s", len(jobs), joined(append(counts.phrases(), fmt.Sprintf("%d failed", len(failed)))))
			for _, label := range failed {
				out.note("failed: %s", label)
			}
		case len(failed) > 0 && len(jobs) > 1:
			out.note("%d of %d files failed", len(failed), len(jobs))
		}
	})
	if len(failed) > 0 {
		return errReported
	}
	return nil
}

// tally counts words, in the order in which they first came.
type tally struct {
	words  []string
	counts []int
}

func (t *tally) add(word string) {
	if i := slices.Index(t.words, word); i >= 0 {
		t.counts[i]++
		return
	}
	t.words, t.counts = append(t.words, word), append(t.counts, 1)
}

func (t *tally) phrases() (phrases []string) {
	for i, word := range t.words {
		phrases = append(phrases, fmt.Sprintf("%d %s", t.counts[i], word))
	}
	return phrases
}
