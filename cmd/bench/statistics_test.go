package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestNDCG(t *testing.T) {
	t.Parallel()
	twelve := []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"}
	assert.InDelta(t, 1, ndcg(twelve, []string{"b", "a", "a"}), 1e-4)
	assert.InDelta(t, 0.5, ndcg(twelve, []string{"c"}), 1e-4)
	assert.InDelta(t, 0.3869, ndcg(twelve, []string{"b", "absent"}), 1e-4)
	assert.InDelta(t, 1, ndcg(twelve, twelve), 1e-4, "only ten can be found")
	assert.Zero(t, ndcg(twelve, []string{"k"}))
	assert.Zero(t, ndcg(nil, []string{"a"}))
}

func TestAUROC(t *testing.T) {
	t.Parallel()
	assert.InDelta(t, 0.875, auroc([]float64{0.9, 0.5}, []float64{0.5, 0.1}), 1e-9)
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 20)
		a, b := scores.Draw(t, "a"), scores.Draw(t, "b")
		assert.InDelta(t, 1, auroc(a, b)+auroc(b, a), 1e-9)
	})
}

func TestPercentileIsTheNearestRank(t *testing.T) {
	t.Parallel()
	five := []int{50, 10, 40, 20, 30}
	assert.Equal(t, 30, median(five))
	assert.Equal(t, 50, percentile(five, 99))
	assert.Equal(t, 10, percentile(five, 20))
	assert.Equal(t, 7, median([]int{7}))
}
