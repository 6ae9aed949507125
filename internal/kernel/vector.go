package kernel

// Affine sets dst = base + scale*x, element by element. Dst may be one of the
// inputs.
func Affine(dst, base, scale, x []float64) {
	require(len(base) == len(dst) && len(scale) == len(dst) && len(x) == len(dst))
	affine(dst, base, scale, x)
}

// AffineRows is [Affine] for the rows [from, to) of m. The results lie in dst, stride elements apart.
func AffineRows(dst []float64, stride int, base, scale []float64, m *Matrix, from, to int) {
	require(m.is(m.Rows, len(base)) && len(scale) == m.Cols && stride >= m.Cols && len(dst) >= (to-from)*stride)
	require(0 <= from && from <= to && to <= m.Rows)
	affineRows(dst, stride, base, scale, m, from, to)
}

// CountBelow sets counts[i] to the number of elements of x that are less than x[i].
func CountBelow(counts []int, x []float64) {
	require(len(counts) == len(x))
	countBelow(counts, x)
}

// Axpby sets y = a*x + b*y. X may be y. A zero factor is not special: it does
// not cancel an infinity or a NaN.
func Axpby(y []float64, a float64, x []float64, b float64) {
	require(len(x) == len(y))
	axpby(y, a, x, b)
}

// Dot returns the dot product of x and y.
func Dot(x, y []float64) float64 {
	require(len(x) == len(y))
	return dot(x, y)
}

// Moments sets first = sum w[i]*m_i and second = sum v[i]*m_i^2, where m_i is
// row i of m and is squared element by element. It reads m only once.
func Moments(first, second, w, v []float64, m *Matrix) {
	require(m.is(len(w), len(first)) && len(v) == len(w) && len(second) == len(first))
	moments(first, second, w, v, m)
}
