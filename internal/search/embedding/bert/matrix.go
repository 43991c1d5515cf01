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

// transpose writes m's rows as the first columns of out.
func transpose(out, m matrix) {
	for i := range m.rows {
		for j, v := range m.row(i) {
			out.data[j*out.stride+i] = v
		}
	}
}

func roundUp(n, multiple int) int {
	return (n + multiple - 1) / multiple * multiple
}

// span is the numbers from a block's first to its last. Slicing them checks the bounds that assembly does not.
func (m matrix) span(row, col, rows, cols int) []float32 {
	return m.data[row*m.stride+col:][:(rows-1)*m.stride+cols]
}
