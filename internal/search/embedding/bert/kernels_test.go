package bert

// These tests import only the standard library, so that building them for an emulator is quick.

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomFloats(random *rand.Rand, count int, bound float32) []float32 {
	x := make([]float32, count)
	for i := range x {
		x[i] = (random.Float32()*2 - 1) * bound
	}
	return x
}

func randomMatrix(random *rand.Rand, rows, cols int, bound float32) matrix {
	return matrix{randomFloats(random, rows*cols, bound), rows, cols, cols}
}

func requireClose(t *testing.T, what string, want, got []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if difference := math.Abs(float64(want[i] - got[i])); difference > tolerance || math.IsNaN(difference) {
			t.Fatalf("%s: number %d of %d is %v, not %v", what, i, len(want), got[i], want[i])
		}
	}
}

func TestEveryIntegerKernelGivesTheExactSums(t *testing.T) {
	t.Parallel()
	for _, kernel := range supportedIntegers() {
		t.Run(kernel.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for round := range 40 {
				weights := randomMatrix(random, 1+random.IntN(140), 1+random.IntN(100), 1)
				requireExactSums(t, kernel, 1+round%21, weights, func() int { return random.IntN(256) })
			}
			// The extremes, at which a narrow sum would saturate.
			for _, pair := range [][]float32{{127, 127}, {-127, -127}, {127, -127}, {127, 0}, {63.5, 63.5}, {-63.5, -63.5}} {
				for _, input := range []int{0, 255} {
					requireExactSums(t, kernel, 1, matrix{slices.Repeat(pair, 512), 1, 1024, 1024}, func() int { return input })
				}
			}
		})
	}
}

func requireExactSums(t *testing.T, kernel integerKernel, rows int, weights matrix, input func() int) {
	t.Helper()
	inputs, outputs := weights.cols, weights.rows
	l := newLinear(weights, nil)
	in := quantized{bytes: make([]uint8, roundUp(rows, tileRows)*l.depth), rows: rows}
	for i := range in.bytes {
		in.bytes[i] = uint8(input())
	}
	sums := slices.Repeat([]int32{-1}, roundUp(rows, tileRows)*len(l.totals)+1)
	l.multiply(kernel, sums, &in)
	for i := range rows {
		for j := range outputs {
			var want int32
			for k, w := range weights.row(j) {
				want += int32(math.RoundToEven(float64(w)*(1/float64(l.scales[j])))) * int32(in.bytes[i*l.depth+k])
			}
			if got := sums[i*len(l.totals)+j]; got != want {
				t.Fatalf("%d×%d×%d: the sum at (%d, %d) is %d, not %d", rows, inputs, outputs, i, j, got, want)
			}
		}
	}
	if sums[len(sums)-1] != -1 {
		t.Fatal("it wrote past the end")
	}
}

func TestFloatKernelsAgreeWithThePortableOnesAndStayInBounds(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for _, kernels := range supportedFloats() {
		for n := lanes; n <= 40*lanes; n += lanes {
			y, gain, bias := randomFloats(random, n, 3), randomFloats(random, n, 1), randomFloats(random, n, 1)
			sums, totals := make([]int32, n), make([]int32, n)
			for i := range n {
				sums[i], totals[i] = random.Int32N(2e5)-1e5, random.Int32N(200)-100
			}
			for name, step := range map[string]func(k floatKernels, x []float32){
				"bounds":       func(k floatKernels, x []float32) { x[0], x[1] = k.bounds(x) },
				"fromSums":     func(k floatKernels, x []float32) { k.fromSums(x, sums, totals, gain, bias, -0.01, 1e-5) },
				"softmax":      func(k floatKernels, x []float32) { k.softmax(x, slices.Max(x), 0.3) },
				"wide softmax": func(k floatKernels, x []float32) { x[3] = -math.MaxFloat32; k.softmax(x, slices.Max(x), 20) },
				"addAndNorm":   func(k floatKernels, x []float32) { k.addAndNorm(x, y, gain, bias, 0.1) },
			} {
				want := randomFloats(rand.New(rand.NewPCG(uint64(n), 0)), n+lanes, 10)
				got := slices.Clone(want)
				step(portableFloats, want[:n])
				step(kernels, got[:n])
				requireClose(t, kernels.name+" "+name, want, got, 1e-5)
			}
		}
	}
}

func TestQuantizedNumbersAreWithinHalfAStep(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	for _, kernels := range supportedFloats() {
		for _, bound := range []float32{0, 1e-36, 1e-3, 1, 1e6} {
			m := randomMatrix(random, 8, 3*lanes, bound)
			q := quantized{bytes: make([]uint8, len(m.data)), lows: make([]float32, m.rows), steps: make([]float32, m.rows)}
			q.set(&kernels, m)
			for i := range m.rows {
				var got []float32
				for _, b := range q.bytes[i*m.cols:][:m.cols] {
					got = append(got, q.lows[i]+float32(b)*q.steps[i])
				}
				requireClose(t, kernels.name, m.row(i), got, float64(bound)/254+1e-30)
			}
		}
	}
}

func TestFloatProductsMatchTheDefinitionAndStayInBounds(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	for _, kernels := range supportedFloats() {
		for range 30 {
			rows, cols, depth := tileRows*(1+random.IntN(3)), lanes*(1+random.IntN(3)), 1+random.IntN(40)
			if kernels.name == portableFloats.name {
				cols -= random.IntN(lanes)
			}
			a := randomMatrix(random, rows+1, depth+2, 1).view(1, 1, rows, depth)
			b := randomMatrix(random, depth+1, cols+5, 1).view(1, 1, depth, cols)
			got, want := newMatrix(rows+2, cols+3), newMatrix(rows+2, cols+3)
			for i := range rows {
				for k, v := range a.row(i) {
					for j, w := range b.row(k) {
						want.row(i + 1)[j+1] += v * w
					}
				}
			}
			kernels.multiply(got.view(1, 1, rows, cols), a, b)
			requireClose(t, kernels.name, want.data, got.data, 1e-4)
		}
	}
}

func TestGELUMatchesItsFormula(t *testing.T) {
	t.Parallel()
	inputs := []float32{-tableBound, tableBound, math.Nextafter32(tableBound, 0), -1e9, -100, 20}
	for v := float32(-8); v < 8 || len(inputs)%lanes != 0; v += 0.0007 {
		inputs = append(inputs, v)
	}
	want := make([]float32, len(inputs))
	for i, v := range inputs {
		want[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
	for _, kernels := range supportedFloats() {
		got := slices.Clone(inputs)
		kernels.gelu(got)
		requireClose(t, kernels.name, want, got, 2e-4)
	}
}

func BenchmarkIntegerKernels(b *testing.B) {
	l := newLinear(randomMatrix(rand.New(rand.NewPCG(1, 2)), 1536, 384, 1), nil)
	in, sums := quantized{bytes: make([]uint8, 32*384), rows: 32}, make([]int32, 32*1536)
	for _, kernel := range supportedIntegers() {
		b.Run(kernel.name, func(b *testing.B) {
			for b.Loop() {
				l.multiply(kernel, sums, &in)
			}
		})
	}
}
