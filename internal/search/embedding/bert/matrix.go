package bert

// matrix is a view of row-major numbers. Rows start stride apart.
type matrix struct {
	data               []float32
	rows, cols, stride int
}

func newMatrix(rows, cols int) matrix {
	return matrix{make([]float32, rows*cols), rows, cols, cols}
}

func (m matrix) row(i int) []float32 {
	return m.data[i*m.stride:][:m.cols]
}

// view is the block of the given size whose first number is at (row, col).
func (m matrix) view(row, col, rows, cols int) matrix {
	return matrix{m.data[row*m.stride+col:], rows, cols, m.stride}
}

// multiplyPortable sets out[i][j] to the dot product of a's row i and b's row j.
// Weights are stored one output a row, so this form reads them where they are mapped.
func multiplyPortable(out, a, b matrix) {
	last := b.rows - 1
	// Four sums at once hide the latency of addition. Past the end, the last row repeats.
	for j0 := 0; j0 <= last; j0 += 4 {
		j1, j2, j3 := min(j0+1, last), min(j0+2, last), min(j0+3, last)
		for i := range a.rows {
			o := out.row(i)
			o[j0], o[j1], o[j2], o[j3] = dot4(a.row(i), b.row(j0), b.row(j1), b.row(j2), b.row(j3))
		}
	}
}

func dot4(x, b0, b1, b2, b3 []float32) (s0, s1, s2, s3 float32) {
	b0, b1, b2, b3 = b0[:len(x)], b1[:len(x)], b2[:len(x)], b3[:len(x)]
	for k, v := range x {
		s0 += v * b0[k]
		s1 += v * b1[k]
		s2 += v * b2[k]
		s3 += v * b3[k]
	}
	return s0, s1, s2, s3
}

// lanes is how many numbers a vector register holds. Rows of a multiple of it multiply fastest.
const lanes = 8
