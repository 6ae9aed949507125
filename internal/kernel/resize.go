package kernel

// Resize makes m a matrix of the given shape, which is zero unless m had that shape. A matrix
// that grows by a row at a time is seldom allocated anew.
func (m *Matrix) Resize(rows, cols int) {
	if m.Rows == rows && m.Cols == cols && m.Data != nil {
		return
	}
	stride := strideFor(cols)
	if rows*stride > cap(m.Data) || m.Data == nil {
		*m = NewMatrix(rows+rows/2, cols)
	} else {
		clear(m.Data[:rows*stride])
	}
	*m = Matrix{Rows: rows, Cols: cols, Stride: stride, Data: m.Data[:rows*stride]}
}
