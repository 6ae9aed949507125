package kernel

import (
	"math"
	"testing"
)

type shape struct{ rows, cols, depth int }

// productShapes reaches every tile and crosses every block boundary.
func productShapes() []shape {
	shapes := []shape{{17, 2*blockCols + 5, 3}, {25, 27, 2*blockDepth + 1}, {9, blockCols + 1, blockDepth + 1}, {3, 128, blockDepth}}
	for rows := range 2*stripRows + 2 {
		for _, cols := range []int{0, 1, 4, 5, 8, 9, 13, 17, 24, 25, 33, 49} {
			for _, depth := range []int{0, 1, 2, 7} {
				shapes = append(shapes, shape{rows, cols, depth})
			}
		}
	}
	return shapes
}

func TestMul(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, s := range productShapes() {
			a, b := f.matrix(s.rows, s.depth+2), f.matrix(s.depth, s.cols)
			aT := f.matrix(s.depth, s.rows+1)
			each(aT, func(k, i int) {
				if i < s.rows {
					aT.Row(k)[i] = at(a, i, k)
				}
			})
			for _, beta := range []float64{0, math.Copysign(0, -1), 1, -0.75} {
				c, cT := f.matrix(s.rows, s.cols), f.matrix(s.rows, s.cols)
				old := clone(c)
				if beta == 0 {
					each(c, func(i, j int) { c.Row(i)[j] = math.NaN() })
				}
				copy(cT.Data, c.Data)
				Mul(c, a, b, beta)
				MulT(cT, aT, b, beta)
				each(c, func(i, j int) {
					want := beta*at(old, i, j) + sum(s.depth, func(k int) float64 { return at(a, i, k) * at(b, k, j) })
					f.near(at(c, i, j), want, s.rows, s.cols, s.depth, i, j)
					f.near(at(cT, i, j), want, s.rows, s.cols, s.depth, i, j)
				})
			}
		}
	})
}

func TestMulUpper(t *testing.T) {
	eachPath(t, func(f *fixture) {
		check := func(n, cols int) {
			c, u, b := f.matrix(n, cols), f.upper(n), f.matrix(n, cols)
			MulUpper(c, u, b)
			each(c, func(i, j int) {
				f.near(at(c, i, j), sum(n, func(k int) float64 { return at(u, i, k) * at(b, k, j) }), n, cols, i, j)
			})
		}
		for _, n := range sizes {
			check(n, n)
		}
		check(2*blockDepth+9, 5)
		check(11, blockCols+9)
	})
}

func TestMulByUpper(t *testing.T) {
	eachPath(t, func(f *fixture) {
		check := func(rows, n int) {
			c, a, u := f.matrix(rows, n), f.matrix(rows+1, n), f.upper(n)
			MulByUpper(c, a, u)
			each(c, func(i, j int) {
				f.near(at(c, i, j), sum(n, func(k int) float64 { return at(a, i, k) * at(u, k, j) }), rows, n, i, j)
			})
		}
		for _, n := range sizes {
			check(1, n)
			check(11, n)
		}
		check(29, blockCols+blockDepth+9) // shared among cores
	})
}

func TestMulUppers(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range append(sizes, 3*blockDepth+5) {
			c, u, v := f.matrix(n, n), f.upper(n), f.upper(n)
			MulUppers(c, u, v)
			each(c, func(i, j int) {
				f.near(at(c, i, j), sum(n, func(k int) float64 { return at(u, i, k) * at(v, k, j) }), n, i, j)
			})
		}
	})
}

func TestAddOuter(t *testing.T) {
	eachPath(t, func(f *fixture) {
		check := func(n, rows int, beta float64) {
			c, z, w := f.matrix(n, n), f.matrix(rows, n), f.vector(rows)
			old := clone(c)
			AddOuter(c, beta, z, w, f.matrix(rows, n))
			each(c, func(i, j int) {
				if j < i && at(c, i, j) == at(old, i, j) {
					return
				}
				outer := sum(rows, func(k int) float64 { return w[k] * at(z, k, i) * at(z, k, j) })
				f.near(at(c, i, j), beta*at(old, i, j)+outer, n, rows, i, j)
			})
		}
		for _, n := range sizes {
			check(n, 0, 0.5)
			check(n, 1, 0)
			check(n, 7, 0.9)
		}
		check(27, 2*blockDepth+1, 0.9)
		check(blockCols+9, 2, 0.9)
	})
}

func TestCombine(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range sizes {
			for _, rows := range []int{0, 1, 2, 7, 70} {
				dst, w, m := f.vector(n), f.vector(rows), f.matrix(rows, n)
				Combine(dst, w, m)
				for j := range n {
					f.near(dst[j], sum(rows, func(i int) float64 { return w[i] * at(m, i, j) }), rows, n, j)
				}
			}
		}
	})
}
