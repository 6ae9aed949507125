package kernel

import "unsafe"

// lanes is the number of elements in a cache line, and in the widest vector.
const lanes = 8

// A Matrix is a row-major matrix: element (i, j) is Data[i*Stride+j].
//
// Each row is followed by zeros up to a multiple of eight elements, so that the
// kernels can work on whole vectors. The padding stays zero as long as their
// inputs are finite. After an overflow it may hold NaN, so a matrix that is to
// be refilled row by row should first have its Data cleared.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// NewMatrix returns a zero matrix whose rows start on cache lines.
func NewMatrix(rows, cols int) Matrix {
	require(rows >= 0 && cols >= 0)
	stride := strideFor(cols)
	size := rows * stride
	data := make([]float64, size+lanes-1)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / unsafe.Sizeof(data[0]) % lanes)
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: data[skip : skip+size : skip+size]}
}

// Row returns row i, without its padding.
func (m *Matrix) Row(i int) []float64 {
	start := i * m.Stride
	return m.Data[start : start+m.Cols : start+m.Cols]
}

func (m *Matrix) paddedRow(i int) []float64 {
	return m.Data[i*m.Stride:][:padded(m.Cols)]
}

// Slice returns a view of rows [from, to). Copying the result can stall the
// processor for some 20 ns, so a loop over tiny matrices should keep its views.
func (m *Matrix) Slice(from, to int) Matrix {
	data := m.Data[from*m.Stride : to*m.Stride : to*m.Stride]
	return Matrix{Rows: to - from, Cols: m.Cols, Stride: m.Stride, Data: data}
}

// SetIdentity puts ones on the diagonal and zeros everywhere else.
func (m *Matrix) SetIdentity() {
	clear(m.Data[:m.Rows*m.Stride])
	for i := range min(m.Rows, m.Cols) {
		m.Data[i*m.Stride+i] = 1
	}
}

// sound reports whether Data holds every row with its padding. The assembly
// checks no bounds, so drivers establish this first.
func (m *Matrix) sound() bool {
	return m.Rows|m.Cols >= 0 && padded(m.Cols) <= m.Stride && m.Rows*m.Stride <= len(m.Data)
}

// is reports whether m is sound and has the given shape.
func (m *Matrix) is(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols && m.sound()
}

// covers reports whether m is sound and has at least the given shape.
func (m *Matrix) covers(rows, cols int) bool {
	return m.Rows >= rows && m.Cols >= cols && m.sound()
}

// strideFor avoids the strides at which a column would fall into a few sets of the cache.
func strideFor(cols int) int {
	stride := padded(cols)
	if stride > 0 && stride%(16*lanes) == 0 {
		stride += lanes
	}
	return stride
}

// padded rounds n up to whole vectors.
func padded(n int) int { return (n + lanes - 1) &^ (lanes - 1) }

func require(shapesFit bool) {
	if !shapesFit {
		panic("kernel: shapes do not fit")
	}
}
