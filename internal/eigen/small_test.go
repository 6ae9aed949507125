package eigen_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/eigen"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// gram returns the products of n vectors, which may be graded, sparse, repeated, or too short
// to be independent.
func gram(rng *rand.Rand, n int) kernel.Matrix {
	w, m := kernel.NewMatrix(n, 1+rng.IntN(2*n)), kernel.NewMatrix(n, n)
	unit, decades, filled := math.Pow10(rng.IntN(201)-100), 20*rng.Float64()*rng.Float64(), rng.Float64()*2
	for i, row := range w.RowViews() {
		size := unit * math.Pow(10, decades*rng.Float64())
		for j := range row {
			if rng.Float64() < filled {
				row[j] = size * rng.NormFloat64()
			}
		}
		if rng.IntN(8) == 0 {
			copy(row, w.Row(rng.IntN(i+1)))
		}
	}
	kernel.Dots(&m, &w, &w)
	return m
}

func TestSmallGivesOrthonormalEigenvectorsInOrder(t *testing.T) {
	const most = 24
	solver := eigen.NewSmall(most)
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 1))
		n := 1 + rng.IntN(1+rng.IntN(most))
		m, vectors, values, image := gram(rng, n), kernel.NewMatrix(n, n), make([]float64, n), make([]float64, n)
		copy(vectors.Data, m.Data)
		ok := solver.Decompose(values, &vectors)
		if !ok || !slices.IsSorted(values) {
			t.Fatalf("seed %d: got %v, %v", seed, values, ok)
		}
		for i, v := range vectors.RowViews() {
			kernel.Combine(image, v, &m)
			floats.AddScaled(image, -values[i], v)
			if miss := floats.Norm(image, math.Inf(1)); !(miss <= 1e-14*values[n-1]) {
				t.Fatalf("seed %d: vector %d misses by %g, and the largest value is %g", seed, i, miss, values[n-1])
			}
			for j := range i + 1 {
				if product := floats.Dot(v, vectors.Row(j)); !(math.Abs(product-float64(num.Count(i == j))) < 1e-14) {
					t.Fatalf("seed %d: vectors %d and %d have the product %g", seed, i, j, product)
				}
			}
		}
	}
}
