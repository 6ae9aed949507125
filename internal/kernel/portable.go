package kernel

import "math"

// The primitives in Go. They are the specification of the assembly, which has
// the same signatures. The drivers have checked all shapes.

// stripPortable computes a rows × cols block of p with its corner at (i, j),
// summing over depth rows of b from row k on. It needs 1 <= rows <= stripRows
// and cols >= 1, and may round cols up as far as a multiple of lanes.
func stripPortable(p *product, i, j, k, rows, cols, depth int, beta float64) {
	for end := j + cols; j < end; j += 4 {
		depth := depth
		if p.upperB {
			depth = min(depth, j+4-k)
		}
		for r := i; r < i+rows; r += 2 {
			a, b, c := r*p.aRow+k*p.aCol, k*p.bRow+j, p.c[r*p.cRow+j:]
			if r+1 < i+rows {
				p.tile2x4(c, a, b, depth, beta)
			} else {
				p.tile1x4(c, a, b, depth, beta)
			}
		}
	}
}

// tile2x4 is the largest tile whose sums and operands fit in 16 registers.
// The operands start at p.a[ia] and p.b[ib]. Loading y late keeps the compiler
// from forming all eight products at once and spilling a sum.
func (p *product) tile2x4(c []float64, ia, ib, depth int, beta float64) {
	var s0, s1, s2, s3, t0, t1, t2, t3 float64
	a, b, aRow, aCol, bRow := p.a, p.b, p.aRow, p.aCol, p.bRow
	for ; depth > 0; depth-- {
		row := b[ib : ib+4 : ib+4]
		x := a[ia]
		s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
		y := a[ia+aRow]
		t0, t1, t2, t3 = t0+y*row[0], t1+y*row[1], t2+y*row[2], t3+y*row[3]
		ia, ib = ia+aCol, ib+bRow
	}
	store4(c, beta, s0, s1, s2, s3)
	store4(c[p.cRow:], beta, t0, t1, t2, t3)
}

func (p *product) tile1x4(c []float64, ia, ib, depth int, beta float64) {
	var s0, s1, s2, s3 float64
	a, b, aCol, bRow := p.a, p.b, p.aCol, p.bRow
	for ; depth > 0; depth-- {
		x, row := a[ia], b[ib:ib+4:ib+4]
		s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
		ia, ib = ia+aCol, ib+bRow
	}
	store4(c, beta, s0, s1, s2, s3)
}

func store4(c []float64, beta, s0, s1, s2, s3 float64) {
	c = c[:4]
	if beta != 0 {
		s0, s1, s2, s3 = s0+beta*c[0], s1+beta*c[1], s2+beta*c[2], s3+beta*c[3]
	}
	c[0], c[1], c[2], c[3] = s0, s1, s2, s3
}

// dotTilePortable sets sums[i][j] to the dot product of a[i] and b[j]. All the
// rows have the same length, a positive multiple of lanes.
func dotTilePortable(sums *[dotRows][dotRows]float64, a, b *[dotRows][]float64) {
	for i, row := range a {
		b0, b1, b2, b3 := b[0][:len(row)], b[1][:len(row)], b[2][:len(row)], b[3][:len(row)]
		var s0, s1, s2, s3 float64
		for k, x := range row {
			s0, s1, s2, s3 = s0+x*b0[k], s1+x*b1[k], s2+x*b2[k], s3+x*b3[k]
		}
		sums[i] = [dotRows]float64{s0, s1, s2, s3}
	}
}

// gramSchmidtPortable is Orthogonalize for at least one row. Each finished row
// is removed from all later ones of its group at once, because those updates are
// independent and the processor can overlap them.
func gramSchmidtPortable(z *Matrix, norm2 []float64, group int, kept, added, relative, absolute float64) {
	for i := range z.Rows {
		norm2[i] = kept*dotPortable(z.Row(i), z.Row(i)) + added
	}
	for i := range z.Rows {
		q := z.Row(i)
		left := dotPortable(q, q)
		inverse := 0.0
		if left > relative*norm2[i]+absolute {
			inverse = 1 / left
		}
		for j := i + 1; j < min(z.Rows, i-i%group+group); j++ {
			row := z.Row(j)
			axpbyPortable(row, -inverse*dotPortable(q, row), q, 1)
		}
		axpbyPortable(q, 0, q, math.Sqrt(norm2[i]*inverse))
	}
}

// scaleRowsPortable sets row i of dst to w[i] times row i of m.
func scaleRowsPortable(dst *Matrix, w []float64, m *Matrix) {
	for i, wi := range w {
		out := dst.Row(i)
		for j, x := range m.Row(i)[:len(out)] {
			out[j] = wi * x
		}
	}
}

func momentsPortable(first, second, w, v []float64, m *Matrix) {
	const block = 1024 // columns whose sums stay in the first-level cache
	for from := 0; from < len(first); from += block {
		to := min(from+block, len(first))
		s, t := first[from:to], second[from:to]
		clear(s)
		clear(t)
		for i, wi := range w {
			vi := v[i]
			for j, x := range m.Row(i)[from:to] {
				s[j] += wi * x
				t[j] += vi * (x * x)
			}
		}
	}
}

func affinePortable(dst, base, scale, x []float64) {
	base, scale, x = base[:len(dst)], scale[:len(dst)], x[:len(dst)]
	for i := range dst {
		dst[i] = base[i] + scale[i]*x[i]
	}
}

func affineRowsPortable(dst []float64, stride int, base, scale []float64, m *Matrix, from, to int) {
	for i := from; i < to; i++ {
		affinePortable(dst[(i-from)*stride:][:m.Cols], base, scale, m.Row(i))
	}
}

func countBelowPortable(counts []int, x []float64) {
	for i, xi := range x {
		count := 0
		for _, xj := range x {
			if xj < xi { // compiled without a branch
				count++
			}
		}
		counts[i] = count
	}
}

func axpbyPortable(y []float64, a float64, x []float64, b float64) {
	for i, xi := range x[:len(y)] {
		y[i] = a*xi + b*y[i]
	}
}

func dotPortable(x, y []float64) float64 {
	var s0, s1, s2, s3 float64 // separate sums hide the latency of addition
	y = y[:len(x)]
	i := 0
	for ; i < len(x)-3; i += 4 {
		s0, s1, s2, s3 = s0+x[i]*y[i], s1+x[i+1]*y[i+1], s2+x[i+2]*y[i+2], s3+x[i+3]*y[i+3]
	}
	for ; i < len(x); i++ {
		s0 += x[i] * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// bendPortable is written as minima and maxima, which the assembly takes without
// a branch: near a bound, branches would be mispredicted half of the time.
func bendPortable(x []float64, b *Box) {
	// A comparison with NaN is false, so these pass over the NaN that an infinite
	// bound makes of a limit, as the instructions do.
	atLeast := func(v, limit float64) float64 {
		if limit > v {
			return limit
		}
		return v
	}
	atMost := func(v, limit float64) float64 { return -atLeast(-v, -limit) }
	for j, g := range x {
		lower, upper, margin, curvature := b.Lower[j], b.Upper[j], b.Margin[j], b.Curvature[j]
		from, to := lower+margin, upper-margin
		if g > from && g < to {
			continue
		}
		low, high := lower-margin, upper+margin
		g = atLeast(g, low+(low-g))
		g = atMost(g, high+(high-g))
		below, above := atMost(g, from)-low, high-atLeast(g, to)
		x[j] = atMost(atLeast(g, lower+below*(below*curvature)), upper-above*(above*curvature))
	}
}
