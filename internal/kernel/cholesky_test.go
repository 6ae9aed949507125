package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestCholesky(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range sizes {
			want := f.upper(n)
			u, m := f.matrix(n, n), f.gram(want)
			for i := range n {
				fill(m.Row(i)[:i], math.NaN())
				fill(u.Row(i), math.NaN())
			}
			ok := Cholesky(u, m)
			if !ok {
				f.Fatalf("n = %d: rejected a positive definite matrix", n)
			}
			each(u, func(i, j int) {
				if j < i && at(u, i, j) != 0 {
					f.Fatalf("n = %d: element (%d, %d) is not zero", n, i, j)
				}
				f.near(at(u, i, j), at(want, i, j), n, i, j)
			})
		}
	})
}

// The matrix is too large for the cubic oracle, so the factor is checked by
// solving with it.
func TestCholeskyAcrossBlocks(t *testing.T) {
	eachPath(t, func(f *fixture) {
		const n = blockCols + 21
		u, m, b := f.matrix(n, n), f.matrix(n, n), f.vector(n)
		for i := range n {
			m.Row(i)[i] += n
		}
		ok := Cholesky(u, m)
		if !ok {
			f.Fatal("rejected a positive definite matrix")
		}
		x := slices.Clone(b)
		SolveLower(x, u)
		SolveUpper(x, u)
		for i := range n {
			f.near(sum(n, func(k int) float64 { return at(m, min(i, k), max(i, k)) * x[k] }), b[i], i)
		}
	})
}

func TestCholeskyRejects(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range []int{1, 2, 7, 9, 19} {
			u, good := f.matrix(n, n), f.gram(f.upper(n))
			each(good, func(i, j int) {
				if j < i {
					return
				}
				for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1e6} {
					m := clone(good)
					m.Row(i)[j] = bad
					ok := Cholesky(u, m)
					if ok {
						f.Fatalf("n = %d: accepted %v at (%d, %d)", n, bad, i, j)
					}
				}
			})
			zero := NewMatrix(n, n)
			ok := Cholesky(u, &zero)
			if ok {
				f.Fatalf("n = %d: accepted the zero matrix", n)
			}
			// This also shows, through the guards, that the padding recovers.
			ok = Cholesky(u, good)
			if !ok {
				f.Fatalf("n = %d: a failure spoiled the next factorization", n)
			}
		}
	})
}

func TestSolve(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range sizes {
			u, lower, upper := f.upper(n), f.vector(n), f.vector(n)
			b := slices.Clone(lower)
			copy(upper, b)
			SolveLower(lower, u)
			SolveUpper(upper, u)
			for i := range n {
				f.near(sum(n, func(k int) float64 { return at(u, k, i) * lower[k] }), b[i], n, i)
				f.near(sum(n, func(k int) float64 { return at(u, i, k) * upper[k] }), b[i], n, i)
			}
		}
	})
}

func TestInvert(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range sizes {
			u, inverse, product := f.upper(n), f.matrix(n, n), f.matrix(n, n)
			isIdentity := func(i, j int) { f.near(at(product, i, j), max(0, 1-math.Abs(float64(i-j))), n, i, j) }
			InvertUpper(inverse, u)
			Mul(product, u, inverse, 0)
			each(product, isIdentity)

			Invert(inverse, u, f.matrix(n, n))
			Mul(product, f.gram(u), inverse, 0)
			each(product, isIdentity)
		}
	})
}
