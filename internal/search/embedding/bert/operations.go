package bert

import (
	"math"
	"slices"
	"sync"
)

type linear struct {
	weight matrix
	bias   []float32
}

func (l linear) apply(out, in matrix) {
	multiply(out, in, l.weight)
	for i := range out.rows {
		add(out.row(i), l.bias)
	}
}

// norm is layer normalization.
type norm struct {
	gain, bias []float32
	epsilon    float32
}

func (n norm) apply(x []float32) {
	var sum, squares float32
	for _, v := range x {
		sum += v
	}
	mean := sum / float32(len(x))
	for _, v := range x {
		squares += (v - mean) * (v - mean)
	}
	inverse := float32(1 / math.Sqrt(float64(squares/float32(len(x))+n.epsilon)))
	for i, v := range x {
		x[i] = (v-mean)*inverse*n.gain[i] + n.bias[i]
	}
}

func softmax(x []float32) {
	top := slices.Max(x)
	var sum float32
	for i, v := range x {
		x[i] = float32(math.Exp(float64(v - top)))
		sum += x[i]
	}
	scale(x, 1/sum)
}

// GELU is x·Φ(x). Interpolating Φ, the normal distribution function, in a table is right to
// within 1e-6 and far cheaper than math.Erf. Beyond the table, Φ is 0 or 1 to float32 precision.
const tableBound, tableSteps = 6, 256

var normalTable = sync.OnceValue(func() []float32 {
	table := make([]float32, 2*tableBound*tableSteps+2)
	for i := range table {
		table[i] = float32(math.Erfc((tableBound-float64(i)/tableSteps)/math.Sqrt2) / 2)
	}
	return table
})

func gelu(x []float32) {
	table := normalTable()
	for i, v := range x {
		switch {
		case v < -tableBound:
			x[i] = 0
		case v < tableBound:
			at := (v + tableBound) * tableSteps
			step := int(at)
			x[i] = v * (table[step] + (at-float32(step))*(table[step+1]-table[step]))
		}
	}
}

func add(x, y []float32) {
	for i, v := range y[:len(x)] {
		x[i] += v
	}
}

func scale(x []float32, factor float32) {
	for i := range x {
		x[i] *= factor
	}
}
