//go:build amd64 || arm64

package bert

// vectorFloats use AVX2 or NEON.
var vectorFloats = floatKernels{
	"vector", boundsVector, toBytesVector, fromSumsVector, geluVector, softmaxVector, addAndNormVector, floatTileVector,
}

func boundsVector(x []float32) (low, high float32)
func toBytesVector(out []uint8, x []float32, low, factor float32)
func fromSumsVector(out []float32, sums, totals []int32, scales, bias []float32, low, step float32)
func geluVector(x []float32)
func softmaxVector(x []float32, top, factor float32)
func addAndNormVector(x, y, gain, bias []float32, epsilon float32)
func floatTileVector(out, a, b []float32, outStride, aStride, bStride, depth int)

// The polynomials that the assembly evaluates, highest power first.
var (
	// Φ(x), the normal distribution function, is 1/2 + x·P(x²) to within 4e-5 between -4 and 4, where that reaches 0 and 1.
	normalPolynomial = [8]float32{ //nolint:unused // read by the assembly
		-1.3155973e-09, 1.0665452e-07, -3.761331e-06, 7.6801312e-05, -0.0010248758, 0.009593557, -0.066080861, 0.39881208,
	}
	// 2^x between -1/2 and 1/2, by its Taylor series.
	powerPolynomial = [6]float32{0.0013333558, 0.009618129, 0.05550411, 0.2402265, 0.6931472, 1} //nolint:unused // read by the assembly
)
