package bert

import (
	"math"
	"sync"
)

var (
	portableIntegers = integerKernel{"portable", lanes, integerTile}
	portableFloats   = floatKernels{"portable", bounds, toBytes, fromSums, gelu, softmax, addAndNorm, floatTile}
)

// integerTile puts two rows in the halves of a 64-bit number, which halves the multiplications.
func integerTile(sums []int32, in []uint8, weights []int8, _ []int32, _ *int8, depth, stride int) {
	for i := 0; i < tileRows; i += 2 {
		var pairs [lanes]int64
		for k := 0; k < depth; k += group {
			x, y, w := in[i*depth+k:][:group], in[(i+1)*depth+k:][:group], (*[lanes * group]int8)(weights[k*lanes:])
			a, b := int64(x[0])|int64(y[0])<<32, int64(x[1])|int64(y[1])<<32
			c, d := int64(x[2])|int64(y[2])<<32, int64(x[3])|int64(y[3])<<32
			for j := range pairs {
				pairs[j] += a*int64(w[j*group]) + b*int64(w[j*group+1]) + c*int64(w[j*group+2]) + d*int64(w[j*group+3])
			}
		}
		for j, pair := range pairs {
			low := int32(pair)
			sums[i*stride+j], sums[(i+1)*stride+j] = low, int32((pair-int64(low))>>32)
		}
	}
}

func floatTile(out, a, b []float32, outStride, aStride, bStride, depth int) {
	for j := range len(out) - (tileRows-1)*outStride {
		var s0, s1, s2, s3 float32
		for k := range depth {
			v := b[k*bStride+j]
			s0 += v * a[k]
			s1 += v * a[aStride+k]
			s2 += v * a[2*aStride+k]
			s3 += v * a[3*aStride+k]
		}
		out[j], out[outStride+j], out[2*outStride+j], out[3*outStride+j] = s0, s1, s2, s3
	}
}

func bounds(x []float32) (low, high float32) {
	low, high = x[0], x[0]
	for _, v := range x {
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

func toBytes(out []uint8, x []float32, low, factor float32) {
	for i, v := range x {
		out[i] = uint8(int32((v-low)*factor + 0.5))
	}
}

func fromSums(out []float32, sums, totals []int32, scales, bias []float32, low, step float32) {
	for i := range out {
		out[i] = (float32(sums[i])*step+float32(totals[i])*low)*scales[i] + bias[i]
	}
}

func addAndNorm(x, y, gain, bias []float32, epsilon float32) {
	add(x, y)
	var sum, squares float32
	for _, v := range x {
		sum += v
	}
	mean := sum / float32(len(x))
	for _, v := range x {
		squares += (v - mean) * (v - mean)
	}
	inverse := float32(1 / math.Sqrt(float64(squares/float32(len(x))+epsilon)))
	for i, v := range x {
		x[i] = (v-mean)*inverse*gain[i] + bias[i]
	}
}

func softmax(x []float32, top, factor float32) {
	var sum float32
	for i, v := range x {
		x[i] = float32(math.Exp(float64((v - top) * factor)))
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
