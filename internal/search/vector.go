package search

import (
	"math"
	"slices"
)

// vectorBlock is how many components dot takes at a time.
const vectorBlock = 32

// A vector is quantized to one byte a component, which changes a cosine by about 0.001.
type vector struct {
	components []int8 // padded with zeros to whole blocks; nil for no vector
	scale      float32
	// agreement is the squared length: 1 when the passages all mean the same.
	agreement float32
}

// meanOf returns the mean without normalising it, so its dot product with a query is the mean
// of the cosines, and having more passages gives a skill no advantage. It leaves out zero vectors,
// and returns no vector for inputs of unequal lengths, or whose sum is zero or not finite.
func meanOf(vectors [][]float32) vector {
	vectors = slices.DeleteFunc(slices.Clone(vectors), IsZero)
	if len(vectors) == 0 {
		return vector{}
	}
	sum := make([]float64, len(vectors[0]))
	for _, v := range vectors {
		if len(v) != len(sum) {
			return vector{}
		}
		for i, component := range v {
			sum[i] += float64(component)
		}
	}
	var largest float64
	for _, component := range sum {
		largest = max(largest, math.Abs(component))
	}
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return vector{}
	}
	components := make([]int8, (len(sum)+vectorBlock-1)/vectorBlock*vectorBlock)
	for i, component := range sum {
		components[i] = int8(math.Round(component / largest * math.MaxInt8))
	}
	mean := vector{components: components, scale: float32(largest / math.MaxInt8 / float64(len(vectors)))}
	mean.agreement = mean.cosine(&mean)
	return mean
}

// IsZero is true of the vector of a text that could not be embedded.
func IsZero(v []float32) bool {
	return !slices.ContainsFunc(v, func(component float32) bool { return component != 0 })
}

// cosine needs vectors of one length.
func (v *vector) cosine(other *vector) float32 {
	return float32(dot(v.components, other.components)) * v.scale * other.scale
}

func portableDot(a, b []int8) (sum int32) {
	b = b[:len(a)]
	for i := range a {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}
