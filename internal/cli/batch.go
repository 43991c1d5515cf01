package cli

import (
	"context"
	"fmt"
	"slices"

	"skillshub/api"
)

// outcome is the result for one manifest or package. Exactly one of Result, Error and SameAs is set.
type outcome[T any] struct {
	File   string       `json:"file"`
	Result *T           `json:"result,omitempty"`
	Error  *api.Problem `json:"error,omitempty"`
	SameAs string       `json:"same_as,omitempty"`
}

// batch acts on every job, carrying on past those that fail.
type batch[T any] struct {
	act func(*job) (*T, error)
	// describe prints a result, and returns its status for the summary, such as "published".
	describe func(label string, result *T) string
}

func (b batch[T]) run(ctx context.Context, out *Output, jobs []*job) error {
	outcomes := make([]outcome[T], 0, len(jobs))
	var statuses, failed []string
	// Lines are numbered only if there are packages: with manifests alone, each line begins with its file's name.
	numbered := len(jobs) > 1 && slices.ContainsFunc(jobs, func(j *job) bool { return j.Digest != "" })
	for i, j := range jobs {
		one, err := outcome[T]{File: j.Label, SameAs: j.SameAs}, j.Err
		if err == nil && j.SameAs == "" {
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
			out.printProblem(label, one.Error)
		case j.SameAs != "":
			out.line("%s: skipped, as a copy of %s", label, j.SameAs)
			statuses = append(statuses, "skipped as copies")
		default:
			statuses = append(statuses, b.describe(label, one.Result))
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
			out.line("%d skills: %s", len(jobs), commaList(append(countEach(statuses), fmt.Sprintf("%d failed", len(failed)))))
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

// countEach returns a phrase such as "3 published" for each status, in order of first appearance.
func countEach(statuses []string) (phrases []string) {
	for len(statuses) > 0 {
		status, before := statuses[0], len(statuses)
		statuses = slices.DeleteFunc(statuses, func(other string) bool { return other == status })
		phrases = append(phrases, fmt.Sprintf("%d %s", before-len(statuses), status))
	}
	return phrases
}
