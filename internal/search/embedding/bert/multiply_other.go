//go:build !amd64

package bert

func multiply(out, a, b matrix) { multiplyPortable(out, a, b) }
