//go:build !amd64 && !arm64

package bert

func supportedIntegers() []integerKernel { return []integerKernel{portableIntegers} }

func supportedFloats() []floatKernels { return []floatKernels{portableFloats} }
