package kernel

import (
	"math"
	"slices"
	"testing"
)

// lengths has every combination of the unrolled loop and the steps after it.
const lengths = 100

func TestAffine(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for n := range lengths {
			dst, base, scale, x := f.vector(n), f.vector(n), f.vector(n), f.vector(n)
			Affine(dst, base, scale, x)
			for i := range n {
				f.near(dst[i], base[i]+scale[i]*x[i], n, i)
			}
			Affine(base, base, scale, x)
			if !slices.Equal(base, dst) {
				f.Fatalf("n = %d: the result differs in place", n)
			}
		}
	})
}

func TestAffineRows(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for n := range lengths {
			rows, stride := n%5, n+n%3
			dst, base, scale, m := f.vector(rows*stride), f.vector(n), f.vector(n), f.matrix(rows+3, n)
			want, middle := slices.Clone(dst), m.Slice(2, 2+rows)
			each(&middle, func(i, j int) { want[i*stride+j] = base[j] + scale[j]*at(&middle, i, j) })
			AffineRows(dst, stride, base, scale, m, 2, 2+rows)
			for i := range dst {
				f.near(dst[i], want[i], n, i)
			}
		}
	})
}

func TestCountBelow(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for n := range lengths {
			x, counts := f.vector(n), make([]int, n)
			for i := 2; i < n; i += 5 {
				x[i], x[i-1] = x[i/2], math.Inf(i%2-1)
			}
			CountBelow(counts, x)
			sorted := slices.Sorted(slices.Values(x))
			for i, count := range counts {
				if want := slices.Index(sorted, x[i]); count != want {
					f.Fatalf("n = %d: %d are below element %d, want %d", n, count, i, want)
				}
			}
		}
	})
}

func TestAxpby(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for n := range lengths {
			x, y := f.vector(n), f.vector(n)
			old := slices.Clone(y)
			Axpby(y, 0.3, x, -1.7)
			for i := range n {
				f.near(y[i], 0.3*x[i]-1.7*old[i], n, i)
			}
		}
	})
}

func TestDot(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for n := range lengths {
			x, y := f.vector(n), f.vector(n)
			f.near(Dot(x, y), sum(n, func(i int) float64 { return x[i] * y[i] }), n)
		}
	})
}

func TestMoments(t *testing.T) {
	eachPath(t, func(f *fixture) {
		check := func(rows, n int) {
			first, second := f.vector(n), f.vector(n)
			w, v, m := f.vector(rows), f.vector(rows), f.matrix(rows, n)
			Moments(first, second, w, v, m)
			for j := range n {
				f.near(first[j], sum(rows, func(i int) float64 { return w[i] * at(m, i, j) }), rows, n, j)
				f.near(second[j], sum(rows, func(i int) float64 { return v[i] * at(m, i, j) * at(m, i, j) }), rows, n, j)
			}
		}
		for n := range lengths {
			check(0, n)
			check(1, n)
			check(7, n)
		}
		check(45, 2051)
	})
}
