// Package num has the small numerical helpers that the other packages share.
package num

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
)

// Epsilon is the distance from 1 to the next float64.
const Epsilon = 0x1p-52

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// IsPositive reports whether x is positive and finite.
func IsPositive(x float64) bool { return x > 0 && IsFinite(x) }

// AllFinite reports whether every entry of x is finite.
func AllFinite(x []float64) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return !IsFinite(v) })
}

// Norm returns the Euclidean length of x. It takes the slow, safe way only where squares
// overflow or vanish.
func Norm(x []float64) float64 {
	if square := kernel.Dot(x, x); square > 1e-280 && square < 1e280 {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}

// Count is one if the condition holds, and otherwise zero. It compiles without a branch.
func Count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Ones returns a vector of n ones.
func Ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// HaveLength reports whether each of the vectors has n entries.
func HaveLength(n int, vectors ...[]float64) bool {
	return !slices.ContainsFunc(vectors, func(x []float64) bool { return len(x) != n })
}

// AreBelow reports whether each of the indices is one of 0, ..., n-1.
func AreBelow(n int, indices ...int) bool {
	return !slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= n })
}

// CloneAll returns a deep copy of points, which is never nil.
func CloneAll(points [][]float64) [][]float64 {
	clones := make([][]float64, len(points))
	for i, x := range points {
		clones[i] = slices.Clone(x)
	}
	return clones
}

// SmallRange is the size up to which RoundSmall is exact.
const SmallRange = 1 << 50

// RoundSmall rounds as math.RoundToEven does, at a fraction of its time in a loop: the
// sum has no bits left for a fraction.
func RoundSmall(x float64) float64 {
	const shift = 3 << 51
	return float64(x+shift) - shift
}
