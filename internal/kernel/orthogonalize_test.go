package kernel

import (
	"math"
	"testing"
)

func rowDot(a *Matrix, i int, b *Matrix, j int) float64 {
	return sum(a.Cols, func(k int) float64 { return at(a, i, k) * at(b, j, k) })
}

// The result is determined by three properties: the lengths are as asked, the rows
// of a group are orthogonal, and old = L*new for a lower triangular L with positive
// diagonal.
func TestOrthogonalize(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range sizes {
			for _, rows := range []int{0, 1, 2, 3, 6, 11, 33, 70} {
				if n == 0 {
					continue
				}
				z, norm2 := f.matrix(rows, n), f.vector(rows)
				old := clone(z)
				evenness := float64(n%3) / 2
				Orthogonalize(z, norm2, evenness)
				for i := range rows {
					f.near(norm2[i], (1-evenness)*rowDot(old, i, old, i)+evenness*float64(n), rows, n, i)
					f.near(rowDot(z, i, z, i), norm2[i], rows, n, i)
					if rowDot(z, i, old, i) <= 0 {
						f.Fatalf("%d × %d: row %d was reversed", rows, n, i)
					}
					for j := i - i%min(n, largestGroup); j < i; j++ {
						f.near(rowDot(z, i, z, j)/norm2[i], 0, rows, n, i, j)
						f.near(rowDot(z, i, old, j)/norm2[i], 0, rows, n, i, j)
					}
				}
			}
		}
	})
}

func TestOrthogonalizeDegenerateRows(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range []int{6, 13, 70} {
			z, norm2 := f.matrix(6, n), f.vector(6)
			clear(z.Row(0))
			copy(z.Row(2), z.Row(1))
			Axpby(z.Row(3), 0, z.Row(3), 1e-160)
			clear(z.Row(4))
			Orthogonalize(z, norm2, 0)
			for _, i := range []int{0, 2, 3, 4} {
				f.near(math.Sqrt(rowDot(z, i, z, i)), 0, n, i)
			}
			f.near(norm2[2], norm2[1], n)
			f.near(rowDot(z, 5, z, 1), 0, n)
			f.near(rowDot(z, 5, z, 5), norm2[5], n)
		}
	})
}
