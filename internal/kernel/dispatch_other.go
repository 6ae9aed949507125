//go:build !amd64 || purego

package kernel

// These primitives have assembly on amd64 only.

func dotTile(sums *[dotRows][dotRows]float64, a, b *[dotRows][]float64) {
	dotTilePortable(sums, a, b)
}

func gramSchmidt(z *Matrix, norm2 []float64, group int, kept, added, relative, absolute float64) {
	gramSchmidtPortable(z, norm2, group, kept, added, relative, absolute)
}

func scaleRows(dst *Matrix, w []float64, m *Matrix) { scaleRowsPortable(dst, w, m) }

func moments(first, second, w, v []float64, m *Matrix) { momentsPortable(first, second, w, v, m) }

func affine(dst, base, scale, x []float64) { affinePortable(dst, base, scale, x) }

func affineRows(dst []float64, stride int, base, scale []float64, m *Matrix, from, to int) {
	affineRowsPortable(dst, stride, base, scale, m, from, to)
}

func countBelow(counts []int, x []float64) { countBelowPortable(counts, x) }

func axpby(y []float64, a float64, x []float64, b float64) { axpbyPortable(y, a, x, b) }

func dot(x, y []float64) float64 { return dotPortable(x, y) }

func bend(x []float64, b *Box) { bendPortable(x, b) }

// NormalRows would fill m with normal numbers, but has no vectors for it here.
func NormalRows(*Matrix, func() uint64) (done bool) { return false }
