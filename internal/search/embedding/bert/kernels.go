package bert

// The shapes that every kernel may count on. Buffers and weights are padded to them.
const (
	tileRows  = 4  // rows of a product that are computed at once
	lanes     = 16 // columns of a panel of weights, and of a tile of floats
	group     = 4  // inputs that one instruction multiplies and sums for each column
	widestRun = 64 // columns of the widest integer tile
)

// integerKernel multiplies bytes by weights. Every one gives the same sums, exactly.
type integerKernel struct {
	name string
	cols int
	// tile sets tileRows rows of cols sums, which start stride apart. The rows of in are depth long, weights holds cols/lanes
	// panels, and totals has each column's sum of weights. Meanwhile it may fetch the depth*lanes bytes at ahead into the cache.
	tile func(sums []int32, in []uint8, weights []int8, totals []int32, ahead *int8, depth, stride int)
}

// floatKernels are the steps between the integer products. They agree to within rounding and the error of their polynomials.
// All but the portable ones check no bounds, and need lengths that are multiples of lanes.
type floatKernels struct {
	name string
	// bounds returns the least and the greatest of x.
	bounds func(x []float32) (low, high float32)
	// toBytes sets out to (x-low)*factor, rounded.
	toBytes func(out []uint8, x []float32, low, factor float32)
	// fromSums sets out to (sums*step + totals*low)*scales + bias.
	fromSums func(out []float32, sums, totals []int32, scales, bias []float32, low, step float32)
	gelu     func(x []float32)
	// softmax is that of x*factor. top is the greatest of x.
	softmax func(x []float32, top, factor float32)
	// addAndNorm sets x to the layer normalization of x+y.
	addAndNorm func(x, y, gain, bias []float32, epsilon float32)
	// tile sets tileRows rows of out to the product of a and b. They are lanes long, or shorter if out ends sooner.
	tile func(out, a, b []float32, outStride, aStride, bStride, depth int)
}

// fastestKernels chooses for this processor and a network's sizes.
func fastestKernels(c Config) (integerKernel, floatKernels) {
	if c.InnerWidth%lanes != 0 || c.Width/c.Heads%lanes != 0 {
		return supportedIntegers()[0], portableFloats
	}
	return supportedIntegers()[0], supportedFloats()[0]
}

// multiply sets out to the product of a and b. The rows of a and out are a multiple of tileRows.
func (k *floatKernels) multiply(out, a, b matrix) {
	for i := 0; i < out.rows; i += tileRows {
		for j := 0; j < out.cols; j += lanes {
			cols := min(lanes, out.cols-j)
			k.tile(out.span(i, j, tileRows, cols), a.span(i, 0, tileRows, b.rows), b.span(0, j, b.rows, cols),
				out.stride, a.stride, b.stride, b.rows)
		}
	}
}
