package bert

import (
	"math"
	"math/rand/v2"
	"testing"
)

// randomModel has two layers, and weights of about the size that training leaves.
func randomModel(width, inner int) *Model {
	random := rand.New(rand.NewPCG(9, 10))
	dense := func(outputs, inputs int) linear {
		return newLinear(randomMatrix(random, outputs, inputs, 0.2), randomFloats(random, outputs, 0.1))
	}
	n := norm{randomFloats(random, width, 2), randomFloats(random, width, 0.1)}
	m := &Model{
		config:    Config{Width: width, InnerWidth: inner, Heads: 2, Epsilon: 1e-12},
		words:     randomMatrix(random, 40, width, 1),
		positions: randomMatrix(random, 40, width, 1),
		segments:  randomMatrix(random, 1, width, 1),
		inputNorm: n,
	}
	for range 2 {
		m.layers = append(m.layers, layer{
			dense(width, width), dense(width, width), dense(width, width), dense(width, width), dense(inner, width), dense(width, inner), n, n,
		})
	}
	m.integers, m.floats = fastestKernels(m.config)
	return m
}

func mustMean(t *testing.T, m *Model, count int) []float32 {
	t.Helper()
	tokens := make([]int32, count)
	for i := range tokens {
		tokens[i] = int32((i*7 + count) % m.words.rows)
	}
	mean, err := m.Mean(t.Context(), tokens, 0)
	if err != nil {
		t.Fatal(err)
	}
	return mean
}

func TestTheFastestKernelsGiveThePortableVector(t *testing.T) {
	t.Parallel()
	for _, sizes := range [][2]int{{64, 80}, {26, 30}} {
		fast, portable := randomModel(sizes[0], sizes[1]), randomModel(sizes[0], sizes[1])
		portable.integers, portable.floats = portableIntegers, portableFloats
		for _, tokens := range []int{1, 3, 16, 17, 40} {
			// A number that rounds to the next byte moves the result by a step.
			requireClose(t, "mean", mustMean(t, portable, tokens), mustMean(t, fast, tokens), 0.05)
		}
	}
}

func TestLeftoversOfOtherTextsChangeNothing(t *testing.T) {
	t.Parallel()
	for _, tokens := range []int{1, 5, 16, 19} {
		used := randomModel(64, 80)
		used.passes.New = func() any {
			p := newPass(used, 48)
			for _, m := range []matrix{p.states, p.queries, p.keys, p.values, p.attended, p.update, p.inner, p.keyColumns, p.attention} {
				scale(m.data, float32(math.NaN()))
			}
			return p
		}
		requireClose(t, "mean", mustMean(t, randomModel(64, 80), tokens), mustMean(t, used, tokens), 0)
	}
}
