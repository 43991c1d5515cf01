//go:build !amd64

package search

func dot(a, b []int8) int32 { return portableDot(a, b) }
