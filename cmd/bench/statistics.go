package main

import (
	"cmp"
	"math"
	"slices"
)

// depth is the number of hits asked for, and the 10 of nDCG@10.
const depth = 10

// ndcg scores a ranking with binary gains. relevant must not be empty.
func ndcg(ranked, relevant []string) float64 {
	var gained, ideal float64
	for rank, name := range slices.Compact(slices.Sorted(slices.Values(relevant))) {
		ideal += discount(rank)
		gained += discount(slices.Index(ranked, name))
	}
	return gained / ideal
}

// discount is the worth of a hit at a rank counted from 0, or -1 for none.
func discount(rank int) float64 {
	if rank < 0 || rank >= depth {
		return 0
	}
	return 1 / math.Log2(float64(rank+2))
}

// auroc is the chance that a positive outscores a negative, a tie counting half.
func auroc(positives, negatives []float64) float64 {
	var wins float64
	for _, positive := range positives {
		for _, negative := range negatives {
			wins += float64(cmp.Compare(positive, negative)+1) / 2
		}
	}
	return wins / float64(len(positives)*len(negatives))
}

// percentile returns the value at the nearest rank, for a percent from 1 to 100.
func percentile[T cmp.Ordered](values []T, percent int) T {
	return slices.Sorted(slices.Values(values))[(len(values)*percent+99)/100-1]
}

func median[T cmp.Ordered](values []T) T { return percentile(values, 50) }

func collect[From, To any](values []From, pick func(From) To) []To {
	picked := make([]To, len(values))
	for i, value := range values {
		picked[i] = pick(value)
	}
	return picked
}
