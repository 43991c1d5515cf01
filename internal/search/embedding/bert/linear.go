package bert

import "math"

// linear is a dense layer with integer weights, and a scale for each output.
type linear struct {
	// weights holds a panel for every lanes outputs. A panel takes the inputs a group at a time,
	// and has the group's weights for each of its outputs in turn. Padding is zero.
	weights      []int8
	totals       []int32 // the sum of each output's weights
	scales, bias []float32
	depth        int // the inputs, padded
}

// newLinear quantizes weights that are stored one output a row.
func newLinear(weights matrix, bias []float32) linear {
	cols, depth := roundUp(weights.rows, widestRun), roundUp(weights.cols, lanes)
	l := linear{make([]int8, cols*depth), make([]int32, cols), make([]float32, cols), bias, depth}
	for j := range weights.rows {
		if l.scales[j] = weightScale(weights.row(j)); l.scales[j] == 0 {
			continue
		}
		factor, column := 1/float64(l.scales[j]), l.weights[j/lanes*lanes*depth+j%lanes*group:]
		for k, v := range weights.row(j) {
			w := int8(math.RoundToEven(float64(v) * factor))
			column[k/group*group*lanes+k%group] = w
			l.totals[j] += int32(w)
		}
	}
	return l
}

// weightScale fits each weight in a signed byte, and the sum of each pair too. AVX2 adds a pair's products
// in 16 bits, which saturate unless the pair, once rounded, sums to at most 128.
func weightScale(weights []float32) float32 {
	low, high := bounds(weights)
	for k := 1; k < len(weights); k += 2 {
		pair := weights[k-1] + weights[k]
		low, high = min(low, pair), max(high, pair)
	}
	return max(-low, high) / math.MaxInt8
}

// quantized is a layer's input. A number is its row's low, plus its byte times its row's step.
type quantized struct {
	bytes       []uint8
	lows, steps []float32
	rows        int
}

// set spreads each row of m over a byte's whole range.
func (q *quantized) set(k *floatKernels, m matrix) {
	q.rows = m.rows
	depth := roundUp(m.cols, lanes)
	for i := range m.rows {
		low, high := k.bounds(m.row(i))
		step := max((high-low)/math.MaxUint8, 1e-30) // a constant row must not divide by zero
		q.lows[i], q.steps[i] = low, step
		k.toBytes(q.bytes[i*depth:][:m.cols], m.row(i), low, 1/step)
	}
}

// multiply sets a row of len(l.totals) sums for each row of in, and for those that pad it to whole tiles.
func (l *linear) multiply(k integerKernel, sums []int32, in *quantized) {
	stride, panel := len(l.totals), lanes*l.depth
	for j := 0; j < stride; j += k.cols {
		weights, totals := l.weights[j*l.depth:][:k.cols*l.depth], l.totals[j:][:k.cols]
		for i := 0; i < in.rows; i += tileRows {
			// The weights outgrow the nearer caches, so each tile fetches one of the panels that come next.
			ahead := min((j+k.cols)*l.depth+i/tileRows%(k.cols/lanes)*panel, len(l.weights)-panel)
			k.tile(sums[i*stride+j:][:(tileRows-1)*stride+k.cols], in.bytes[i*l.depth:][:tileRows*l.depth],
				weights, totals, &l.weights[ahead], l.depth, stride)
		}
	}
}
