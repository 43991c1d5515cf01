package search

import "golang.org/x/sys/cpu"

func dot(a, b []int8) int32 {
	if cpu.X86.HasAVX2 {
		return dotAVX2(a, b[:len(a)])
	}
	return portableDot(a, b)
}

// dotAVX2 takes whole blocks. The vector libraries have nothing for bytes.
//
//go:noescape
func dotAVX2(a, b []int8) int32
