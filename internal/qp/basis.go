package qp

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
)

// A basis is the QR decomposition of a changing list of vectors: vector k is Σ r[i][k]·q[i]
// over i ≤ k, and the q are orthonormal. Its matrices have room for more than they show.
type basis struct {
	q, r  kernel.Matrix
	qT    kernel.Matrix // the transpose of q, so that both of its products are combinations of rows
	room  int
	along []float64 // scratch: a number for each vector
	span  []float64 // scratch: a vector
}

// reset empties the list, for vectors of length n.
func (b *basis) reset(n int) {
	if len(b.span) != n {
		*b = basis{span: make([]float64, n)}
		b.grow(min(n, 8))
	}
	b.resize(0)
}

func (b *basis) resize(size int) {
	b.q.Rows, b.qT.Cols, b.r.Rows, b.r.Cols, b.along = size, size, size, size, b.along[:size]
}

func (b *basis) grow(room int) {
	n, size := len(b.span), b.q.Rows
	b.q, b.qT, b.r = enlarged(&b.q, room, n), enlarged(&b.qT, n, room), enlarged(&b.r, room, room)
	b.room, b.along = room, make([]float64, room)
	b.resize(size)
}

func enlarged(m *kernel.Matrix, rows, cols int) kernel.Matrix {
	larger := kernel.NewMatrix(rows, cols)
	for i := range m.Rows {
		copy(larger.Row(i), m.Row(i))
	}
	return larger
}

// split sets column to the coordinates of the unit vector v along q, and leaves in v what is
// orthogonal to them. A second pass of Gram-Schmidt is needed only after cancellation, and
// is always enough (Daniel, Gragg, Kaufman and Stewart, 1976).
func (b *basis) split(column, v []float64) {
	clear(column)
	for pass := 0; pass < 2 && len(column) > 0; pass++ {
		kernel.Combine(b.along, v, &b.qT)
		b.lower(v, b.along)
		for i, along := range b.along {
			column[i] += along
		}
		if kernel.Dot(v, v) > 0.5 {
			break
		}
	}
}

// lower takes a combination of the q from v.
func (b *basis) lower(v, amounts []float64) {
	kernel.Combine(b.span, amounts, &b.q)
	kernel.Axpby(v, -1, b.span, 1)
}

// weigh turns coordinates along q into coordinates along the vectors.
func (b *basis) weigh(weights, column []float64) {
	copy(weights, column)
	kernel.SolveUpper(weights, &b.r)
}

// subtract makes the least change to x that lowers its products with the vectors by the
// amounts, which it overwrites.
func (b *basis) subtract(x, amounts []float64) {
	kernel.SolveLower(amounts, &b.r)
	b.lower(x, amounts)
}

// add appends a vector that split has taken apart.
func (b *basis) add(column, rest []float64, length float64) {
	k := len(column)
	if k == b.room {
		b.grow(2 * k)
	}
	b.resize(k + 1)
	q := b.q.Row(k)
	for j, v := range rest {
		q[j] = v / length
	}
	setColumn(&b.qT, k, q)
	setColumn(&b.r, k, column)
	b.r.Row(k)[k] = length
}

func setColumn(m *kernel.Matrix, k int, column []float64) {
	for i, v := range column {
		m.Data[i*m.Stride+k] = v
	}
}

// remove deletes vector k, and restores the triangle by Givens rotations.
func (b *basis) remove(k int) {
	last := b.r.Rows - 1
	for i := range b.r.Rows {
		copy(b.r.Row(i)[k:], b.r.Row(i)[k+1:])
	}
	for i := k; i < last; i++ {
		upper, lower := b.r.Row(i)[i:last], b.r.Row(i + 1)[i:last]
		length := math.Hypot(upper[0], lower[0])
		c, s := upper[0]/length, lower[0]/length
		kernel.Rotate(upper, lower, c, s)
		kernel.Rotate(b.q.Row(i), b.q.Row(i+1), c, s)
		setColumn(&b.qT, i, b.q.Row(i))
	}
	b.resize(last)
}
