package bert

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// randomBlock is a view with a margin, so that its stride differs from its width.
func randomBlock(random *rand.Rand, rows, cols int) (block, whole matrix) {
	whole = newMatrix(rows+2, cols+3)
	for i := range whole.data {
		whole.data[i] = random.Float32()*2 - 1
	}
	return whole.view(1, 1, rows, cols), whole
}

func TestProductsMatchTheDefinitionAndStayInBounds(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows, cols := rapid.IntRange(1, 14).Draw(t, "rows"), rapid.IntRange(1, 14).Draw(t, "cols")
		depth := rapid.SampledFrom([]int{8, 16, 40, 1, 13}).Draw(t, "depth")
		a, _ := randomBlock(random, rows, depth)
		b, _ := randomBlock(random, cols, depth)
		for _, product := range []func(out, a, b matrix){multiply, multiplyPortable} {
			out, whole := randomBlock(random, rows, cols)
			want := newMatrix(whole.rows, whole.cols)
			copy(want.data, whole.data)
			for i := range rows {
				for j := range cols {
					var sum float32
					for k := range depth {
						sum += a.row(i)[k] * b.row(j)[k]
					}
					want.row(i + 1)[j+1] = sum
				}
			}
			product(out, a, b)
			require.InDeltaSlice(t, want.data, whole.data, 1e-4)
		}
	})
}

func TestGELUMatchesItsFormula(t *testing.T) {
	t.Parallel()
	inputs := []float32{-tableBound, tableBound, math.Nextafter32(tableBound, 0), -1e9, 1e9}
	for v := float32(-8); v < 8; v += 0.0007 {
		inputs = append(inputs, v)
	}
	for _, v := range inputs {
		got := []float32{v}
		gelu(got)
		require.InDelta(t, float64(v)*(1+math.Erf(float64(v)/math.Sqrt2))/2, got[0], 2e-6, "at %v", v)
	}
}

func BenchmarkMultiply(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	states, _ := randomBlock(random, 32, 384)
	weights, _ := randomBlock(random, 1536, 384)
	out := newMatrix(32, 1536)
	for name, product := range map[string]func(out, a, b matrix){"native": multiply, "portable": multiplyPortable} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				product(out, states, weights)
			}
		})
	}
}
