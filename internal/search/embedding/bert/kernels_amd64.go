package bert

import "golang.org/x/sys/cpu"

// supportedIntegers lists what this processor can run, fastest first.
func supportedIntegers() (kernels []integerKernel) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI {
		kernels = append(kernels, integerKernel{"VNNI", widestRun, integerTileVNNI})
	}
	if cpu.X86.HasAVX2 {
		kernels = append(kernels, integerKernel{"AVX2", lanes, integerTileAVX2})
	}
	return append(kernels, portableIntegers)
}

func supportedFloats() (kernels []floatKernels) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		kernels = append(kernels, vectorFloats)
	}
	return append(kernels, portableFloats)
}

func integerTileVNNI(sums []int32, in []uint8, weights []int8, totals []int32, ahead *int8, depth, stride int)
func integerTileAVX2(sums []int32, in []uint8, weights []int8, totals []int32, ahead *int8, depth, stride int)
