package kernel

import "math"

// Cholesky computes the upper triangular u with u'u = m, reading only the upper
// triangle of m. It reports whether m is finite and positive definite; if not,
// the contents of u are unspecified.
func Cholesky(u, m *Matrix) bool {
	n := m.Rows
	require(m.is(n, n) && u.is(n, n))
	if n <= tinyOrder {
		return tinyCholesky(u, m)
	}

	// Row i of the factor is proportional to m_i - sum u[k][i]*u_k over k < i.
	// Products can only add, so the rows start as -m_i and finishRows restores
	// the sign. Nearly all of the sum comes from earlier panels, as one product
	// that several cores can share, and most of the rest from earlier strips.
	for from := 0; from < n; from += panelRows {
		panel, beta := span{from, min(from+panelRows, n)}, -1.0
		for i := panel.from; i < panel.to; i++ {
			// The padding too, which an earlier failure may have spoiled.
			copy(u.paddedRow(i)[i:], m.paddedRow(i)[i:])
		}
		var p product
		if from > 0 {
			p.setSchur(u, 0, from)
			p.compute(panel.to-from, n-from, from, beta, upperC)
			beta = 1
		}
		for top := from; top < panel.to; top += stripRows {
			rows := panel.part(top, stripRows)
			p.setSchur(u, from, top)
			p.run(span{0, rows.to - top}, span{0, n - top}, top-from, beta, dense)
			definite := finishRows(u, rows)
			if !definite {
				return false
			}
		}
	}
	return true
}

// Up to this order, the calls of the primitives would take longer than their work.
const tinyOrder = 5

func tinyCholesky(u, m *Matrix) bool {
	n, stride, out := m.Rows, u.Stride, u.Data
	clear(out[:n*stride])
	for i := range n {
		inverse := 0.0
		for j := i; j < n; j++ {
			rest := m.Data[i*m.Stride+j]
			for above := 0; above < i*stride; above += stride {
				rest -= out[above+i] * out[above+j]
			}
			if j == i {
				if !isPivot(rest) {
					return false
				}
				inverse = math.Sqrt(rest) * (1 / rest)
			}
			out[i*stride+j] = rest * inverse
		}
	}
	return true
}

func isPivot(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// panelRows is the height of a panel of the Cholesky factor.
const panelRows = 16 * stripRows

// setSchur points p at what the rows of u from the first on add to the corner
// that begins at element (top, top).
func (p *product) setSchur(u *Matrix, first, top int) {
	above := u.Data[first*u.Stride+top:]
	p.c, p.a, p.b = u.Data[top*u.Stride+top:], above, above
	p.cRow, p.aRow, p.aCol, p.bRow = u.Stride, 1, u.Stride, u.Stride
}

// finishRows eliminates within one strip of u, whose rows hold the negated
// Schur complement. An element that is not finite reaches the pivot of its
// column as a square, so testing the pivots tests everything.
func finishRows(u *Matrix, rows span) bool {
	top, stride := rows.from, u.Stride
	var p product
	p.setSchur(u, top, top)
	for i := range rows.to - top {
		// Whole vectors from the strip's corner on: what lands below the diagonal is never read.
		if i > 0 {
			strip(&p, i, 0, 0, 1, u.Cols-top, i, 1)
		}
		row := p.c[i*stride:][:padded(u.Cols)-top]
		pivot := -row[i]
		if !isPivot(pivot) {
			return false
		}
		factor := -math.Sqrt(pivot) * (1 / pivot) // the division need not wait for the root
		axpby(row, factor, row, 0)
	}
	for i := max(1, top); i < rows.to; i++ {
		clear(u.Data[i*stride:][:i])
	}
	return true
}

// SolveLower replaces x with the solution y of u'y = x, for u from [Cholesky].
func SolveLower(x []float64, u *Matrix) {
	require(u.is(len(x), len(x)))
	for i := range x {
		// The division need not wait for x.
		row := u.Data[i*u.Stride+i : i*u.Stride+len(x)]
		x[i] *= 1 / row[0]
		addScaled(x[i+1:], -x[i], row[1:])
	}
}

// SolveUpper replaces x with the solution y of u*y = x, for u from [Cholesky].
func SolveUpper(x []float64, u *Matrix) {
	require(u.is(len(x), len(x)))
	for i := len(x) - 1; i >= 0; i-- {
		row := u.Row(i)
		x[i] = (x[i] - Dot(row[i+1:], x[i+1:])) / row[i]
	}
}

// Invert sets inverse to that of u'u, for u from [Cholesky]. Scratch must have the same shape.
func Invert(inverse, u, scratch *Matrix) {
	n := u.Rows
	require(scratch.is(n, n))
	InvertUpper(inverse, u)
	for i := range n {
		for j, x := range inverse.Row(i) {
			scratch.Data[j*scratch.Stride+i] = x
		}
	}
	var p product
	p.set(inverse, scratch, scratch)
	p.transpose()
	p.compute(n, n, n, 0, upperA|upperC)
	for i := range n {
		row := inverse.Row(i)[:i]
		for j := range row {
			row[j] = inverse.Data[j*inverse.Stride+i]
		}
	}
}

// InvertUpper sets inverse to that of u itself, by back substitution. The strips below a strip
// act on it in one product.
func InvertUpper(inverse, u *Matrix) {
	n := u.Rows
	require(u.is(n, n) && inverse.is(n, n))
	clear(inverse.Data[:n*inverse.Stride])
	for top := padded(n) - stripRows; top >= 0; top -= stripRows {
		end := min(top+stripRows, n)
		if end < n {
			p := product{cRow: inverse.Stride, aRow: u.Stride, aCol: 1, bRow: inverse.Stride, upperB: true}
			p.c, p.a, p.b = inverse.Data[top*p.cRow+end:], u.Data[top*p.aRow+end:], inverse.Data[end*p.bRow+end:]
			p.run(span{0, stripRows}, span{0, n - end}, n-end, 0, dense)
		}
		for i := end - 1; i >= top; i-- {
			row, factor := inverse.Row(i)[i:], u.Row(i)[i:]
			row[0] = -1
			for k := 1; k < end-i; k++ {
				addScaled(row[k:], factor[k], inverse.Row(i + k)[i+k:])
			}
			axpby(row, -1/factor[0], row, 0)
		}
	}
}

// addScaled sets y += a*x. In a triangle of small size every row is short, and
// has just been written element by element, which a vector load must wait for.
func addScaled(y []float64, a float64, x []float64) {
	if len(y) > 2*lanes {
		axpby(y, a, x, 1)
		return
	}
	for j, xj := range x[:len(y)] {
		y[j] += a * xj
	}
}
