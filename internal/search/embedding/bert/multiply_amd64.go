package bert

import "golang.org/x/sys/cpu"

// A tile's 3×4 sums, three rows of a and one of b fill the sixteen vector registers.
const tileRows, tileCols = 3, 4

// multiply is multiplyPortable, with AVX2 where the processor and the shapes allow.
func multiply(out, a, b matrix) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || a.rows < tileRows || b.rows < tileCols || a.cols%lanes != 0 {
		multiplyPortable(out, a, b)
		return
	}
	// The assembly checks no bounds, so touch the last number of each matrix here.
	_, _, _ = out.row(a.rows - 1)[b.rows-1], a.row(a.rows - 1)[a.cols-1], b.row(b.rows - 1)[a.cols-1]

	// A tile that would overhang an edge moves back, and computes some sums again.
	for col := 0; col < b.rows; col += tileCols {
		j := min(col, b.rows-tileCols)
		for row := 0; row < a.rows; row += tileRows {
			i := min(row, a.rows-tileRows)
			// The weights outgrow every cache, so each tile prefetches a row that comes later.
			ahead := min(j+tileCols+row/tileRows%tileCols, b.rows-1)
			tile(&out.data[i*out.stride+j], &a.data[i*a.stride], &b.data[j*b.stride], &b.data[ahead*b.stride],
				out.stride, a.stride, b.stride, a.cols)
		}
	}
}

//go:noescape
func tile(out, a, b, ahead *float32, outStride, aStride, bStride, depth int)
