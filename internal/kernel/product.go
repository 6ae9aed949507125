package kernel

const (
	// stripRows is the most rows that the strip primitive takes. It equals
	// lanes, so a strip that starts on the diagonal starts on a whole vector.
	stripRows = lanes

	// A block of b this large stays in the second-level cache while every
	// strip of the output passes over it.
	blockDepth = 64
	blockCols  = 480
)

// A product describes c = beta*c + a*b. The primitive reads a one element at a
// time, so a may have any layout: element (i, k) is a[i*aRow+k*aCol]. Swapping
// the two strides transposes it.
type product struct {
	c, a, b                []float64
	cRow, aRow, aCol, bRow int
	upperB                 bool // b is zero below its diagonal, so the sums may end there
}

// set points p at its operands.
func (p *product) set(c, a, b *Matrix) {
	p.c, p.cRow = c.Data, c.Stride
	p.a, p.aRow, p.aCol = a.Data, a.Stride, 1
	p.b, p.bRow = b.Data, b.Stride
}

// transpose replaces a with its transpose.
func (p *product) transpose() { p.aRow, p.aCol = p.aCol, p.aRow }

// A span is the range of indices [from, to).
type span struct{ from, to int }

// part returns the piece of s that starts at from and has at most size indices.
func (s span) part(from, size int) span { return span{from, min(from+size, s.to)} }

// A structure names the triangles whose strips a product may skip.
type structure uint8

const (
	dense  structure = 0
	upperA structure = 1 // a is zero below its diagonal
	upperC structure = 2 // c is not wanted below its diagonal
)

// run computes the given rows and columns of c, summing over the first depth
// rows of b. The columns must start on a whole vector. Calls for disjoint
// blocks of c are independent of each other.
func (p *product) run(rows, cols span, depth int, beta float64, s structure) {
	sum := span{0, depth}
	for j := cols.from; j < cols.to; j += blockCols {
		// An empty sum still takes one pass, to apply beta.
		for k := 0; k < max(depth, 1); k += blockDepth {
			p.block(rows, cols.part(j, blockCols), sum.part(k, blockDepth), beta, s)
		}
	}
}

// block adds the terms ks of the sum to some rows and columns of c.
func (p *product) block(rows, js, ks span, beta float64, s structure) {
	if p.upperB {
		js.from = max(js.from, ks.from)
	}
	keep := 1.0
	if ks.from == 0 {
		keep = beta
	}
	for i := rows.from; i < rows.to; i += stripRows {
		if s&upperC != 0 {
			js.from = max(js.from, i)
		}
		if s&upperA != 0 && i >= ks.from { // this strip's sum begins here
			ks.from, keep = i, beta
			if i >= ks.to {
				return
			}
		}
		if js.from >= js.to {
			return
		}
		strip(p, i, js.from, ks.from, min(stripRows, rows.to-i), js.to-js.from, ks.to-ks.from, keep)
	}
}

// Mul sets c = beta*c + a*b. If beta is zero, the contents of c are ignored.
// Rows and columns of a beyond c.Rows and b.Rows are not read.
func Mul(c, a, b *Matrix, beta float64) {
	require(b.sound() && c.is(c.Rows, b.Cols) && a.covers(c.Rows, b.Rows))
	var p product
	p.set(c, a, b)
	p.compute(c.Rows, c.Cols, b.Rows, beta, dense)
}

// MulT is like [Mul], with the transpose of a in place of a.
func MulT(c, a, b *Matrix, beta float64) {
	require(b.sound() && c.is(c.Rows, b.Cols) && a.covers(b.Rows, c.Rows))
	var p product
	p.set(c, a, b)
	p.transpose()
	p.compute(c.Rows, c.Cols, b.Rows, beta, dense)
}

// MulUpper sets c = u*b, where u is upper triangular and has zeros stored below
// its diagonal.
func MulUpper(c, u, b *Matrix) {
	require(b.sound() && c.is(b.Rows, b.Cols) && u.is(b.Rows, b.Rows))
	var p product
	p.set(c, u, b)
	p.compute(c.Rows, c.Cols, b.Rows, 0, upperA)
}

// MulByUpper sets c = a*u, for such a u. Rows of a beyond c.Rows are not read.
func MulByUpper(c, a, u *Matrix) {
	require(u.is(c.Cols, c.Cols) && c.sound() && a.covers(c.Rows, u.Rows))
	var p product
	p.set(c, a, u)
	p.upperB = true
	p.compute(c.Rows, c.Cols, u.Rows, 0, dense)
}

// MulUppers sets c = u*v, where both are such triangles.
func MulUppers(c, u, v *Matrix) {
	n := c.Rows
	require(c.is(n, n) && u.is(n, n) && v.is(n, n))
	for i := stripRows; i < n; i++ {
		clear(c.Row(i)[:i-i%stripRows])
	}
	var p product
	p.set(c, u, v)
	p.upperB = true
	p.compute(n, n, n, 0, upperA|upperC)
}

// AddOuter sets the upper triangle of c to that of beta*c + sum w[i]*z_i*z_i',
// where z_i is row i of z. Each element below the diagonal is either updated in
// the same way or left alone. Scratch must have the shape of z; spare rows are
// allowed.
func AddOuter(c *Matrix, beta float64, z *Matrix, w []float64, scratch *Matrix) {
	n := z.Cols
	require(z.is(len(w), n) && c.is(n, n) && scratch.covers(len(w), n) && scratch.Cols == n)
	scaleRows(scratch, w, z)
	var p product
	p.set(c, scratch, z)
	p.transpose()
	p.compute(n, n, z.Rows, beta, upperC)
}

// Combine sets dst = sum w[i]*m_i, where m_i is row i of m.
func Combine(dst, w []float64, m *Matrix) {
	require(m.is(len(w), len(dst)))
	var p product
	p.c = dst
	p.a, p.aCol = w, 1
	p.b, p.bRow = m.Data, m.Stride

	// The primitive writes whole vectors and dst has no padding, so the last
	// few elements go through a buffer.
	whole := len(dst) &^ (lanes - 1)
	if whole > 0 {
		strip(&p, 0, 0, 0, 1, whole, len(w), 0)
	}
	if rest := dst[whole:]; len(rest) > 0 {
		var last [lanes]float64
		p.c, p.b = last[:], m.Data[min(whole, len(m.Data)):]
		strip(&p, 0, 0, 0, 1, len(rest), len(w), 0)
		copy(rest, last[:])
	}
}
