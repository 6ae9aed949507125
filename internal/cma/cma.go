// Package cma holds the plain values of a run of CMA-ES, which the parts may read: the
// distribution and its latest population. Package cmaes samples and updates them.
package cma

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/shape"
)

// A Distribution is the normal distribution of the samples, in search coordinates:
//
//	g = Mean + Sigma · Unit∘D∘y,   y = A·z,   z ~ N(0, I)
//
// where ∘ multiplies element by element. The shape owns A; D is the diagonal of
// diagonal decoding. Only Mean and Unit carry the caller's units, so nothing
// that is learned depends on them.
type Distribution struct {
	Parameters
	Shape shape.Shape
}

// Parameters are the numbers of a distribution, other than its shape.
type Parameters struct {
	Mean       []float64
	Unit       []float64 // the initial deviations; negative where the bounds mirrored a coordinate
	Sigma      float64   // relative to its initial value
	D          []float64
	Generation int // updates so far

	Step              []float64 // Sigma·Unit∘D
	Narrowest, Widest float64   // the extremes of the deviations, relative to the initial ones
}

// Deviation returns the standard deviation of coordinate k.
func (d *Distribution) Deviation(k int) float64 {
	return math.Abs(d.Step[k]) * d.Shape.Widths()[k]
}

// Root returns Aᵀ as a full matrix.
func (d *Distribution) Root() kernel.Matrix {
	n := len(d.Mean)
	eye, root := kernel.NewMatrix(n, n), kernel.NewMatrix(n, n)
	eye.SetIdentity()
	d.Shape.Color(&root, &eye)
	return root
}

// A Path is a fading sum of the steps of the mean.
type Path struct {
	P []float64
	// Variance is that of an entry of P under random selection. It rises from
	// zero to one.
	Variance float64
}

// Advance adds the step zMean, times h, which is one or zero.
func (p *Path) Advance(zMean []float64, rate, muEff, h float64) {
	keep, gain := 1-rate, h*rate*(2-rate)
	kernel.Axpby(p.P, math.Sqrt(gain*muEff), zMean, keep)
	p.Variance = keep*keep*p.Variance + gain
}

// Set copies another path of the same length.
func (p *Path) Set(other Path) {
	copy(p.P, other.P)
	p.Variance = other.Variance
}

// A Move puts the mean of coordinate K somewhere, and multiplies its deviation.
type Move struct {
	K            int
	Mean, Factor float64
}
