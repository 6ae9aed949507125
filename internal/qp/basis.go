package qp

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/kernel"
)

// A basis is the QR decomposition of a changing list of vectors: vector k is Σ r[k][i]·q[i]
// over i ≤ k, and the q are orthonormal.
type basis struct{ q, r [][]float64 }

// split returns the coordinates of the unit vector v along q, and leaves in v what is
// orthogonal to them. A second pass of Gram-Schmidt is needed only after cancellation, and
// is always enough (Daniel, Gragg, Kaufman and Stewart, 1976).
func (b *basis) split(v []float64) []float64 {
	column := make([]float64, len(b.q), len(b.q)+1)
	for range 2 {
		for i, q := range b.q {
			along := kernel.Dot(q, v)
			kernel.Axpby(v, -along, q, 1)
			column[i] += along
		}
		if kernel.Dot(v, v) > 0.5 {
			break
		}
	}
	return column
}

// weights turns coordinates along q into coordinates along the vectors.
func (b *basis) weights(column []float64) []float64 {
	w := slices.Clone(column)
	for k, r := range slices.Backward(b.r) {
		w[k] /= r[k]
		kernel.Axpby(w[:k], -w[k], r[:k], 1)
	}
	return w
}

// subtract makes the least change to x that lowers its products with the vectors by the
// amounts, which it overwrites.
func (b *basis) subtract(x, amounts []float64) {
	for k, r := range b.r {
		amounts[k] = (amounts[k] - kernel.Dot(r[:k], amounts[:k])) / r[k]
		kernel.Axpby(x, -amounts[k], b.q[k], 1)
	}
}

// add appends a vector that split has taken apart. It keeps the slices.
func (b *basis) add(column, rest []float64, length float64) {
	for j := range rest {
		rest[j] /= length
	}
	b.q, b.r = append(b.q, rest), append(b.r, append(column, length))
}

// remove deletes vector k, and restores the triangle by Givens rotations.
func (b *basis) remove(k int) {
	b.r = slices.Delete(b.r, k, k+1)
	for i := k; i < len(b.r); i++ {
		length := math.Hypot(b.r[i][i], b.r[i][i+1])
		c, s := b.r[i][i]/length, b.r[i][i+1]/length
		for _, r := range b.r[i:] {
			r[i], r[i+1] = c*r[i]+s*r[i+1], c*r[i+1]-s*r[i]
		}
		b.r[i] = b.r[i][:i+1]
		u, v := b.q[i], b.q[i+1]
		for j := range u {
			u[j], v[j] = c*u[j]+s*v[j], c*v[j]-s*u[j]
		}
	}
	b.q = b.q[:len(b.r)]
}
