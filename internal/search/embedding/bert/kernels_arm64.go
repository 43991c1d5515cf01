package bert

import "golang.org/x/sys/cpu"

// supportedIntegers lists what this processor can run, fastest first.
func supportedIntegers() (kernels []integerKernel) {
	if cpu.ARM64.HasASIMDDP {
		kernels = append(kernels, integerKernel{"SDOT", lanes, integerTileSDOT})
	}
	return append(kernels, integerKernel{"NEON", lanes, integerTileNEON}, portableIntegers)
}

func supportedFloats() []floatKernels { return []floatKernels{vectorFloats, portableFloats} }

func integerTileSDOT(sums []int32, in []uint8, weights []int8, totals []int32, ahead *int8, depth, stride int)
func integerTileNEON(sums []int32, in []uint8, weights []int8, totals []int32, ahead *int8, depth, stride int)
