package cmaes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
)

// The update follows Hansen 2016, "The CMA Evolution Strategy: A Tutorial", in
// whitened coordinates: with y = A·z, the tutorial's C^(-1/2)·y is just z. The
// default setting takes its refinements from Akimoto and Hansen 2020, "Diagonal
// Acceleration for Covariance Matrix Adaptation Evolution Strategies".

// update moves the distribution towards the best samples of a ranked population.
func (s *strategy) update() {
	s.Generation++
	s.weigh()
	if s.advised != nil {
		floats.ScaleTo(s.w, 1/math.Sqrt(s.muEffStep), s.advised)
	}
	kernel.Moments(s.zMean, s.zSquares, s.w, s.vD, &s.Z)
	kernel.Combine(s.yMean, s.w, &s.Y)

	kernel.Affine(s.Mean, s.Mean, s.Step, s.yMean)
	h := s.adaptStepSize()
	if s.diagRates != (rates{}) {
		s.adaptDiagonal(h)
	}
	s.adaptShape(h)
}

// asDrawn is the share of a late sample that counts as it was drawn. Anything from 0.5 to 0.7
// does about as well in bench/async.
const asDrawn = 0.6

// updateLate is update for samples of earlier distributions, which were drawn as s.drawn.
//
// Seen from the present mean they lie behind, and would make σ and the covariance shrink.
// Taken as they were drawn (Glasmachers 2013, "A Natural Evolution Strategy with Asynchronous
// Strategy Updates") they repeat steps that have been taken, and would make σ grow. So the
// update sees a blend of the two.
func (s *strategy) updateLate() {
	located := slices.Clone(s.Y.Data)
	for i, drawn := range s.drawn {
		if z := s.Z.Row(i); drawn != nil {
			shorten(z)
			kernel.Axpby(z, asDrawn, drawn, 1-asDrawn)
			s.Norm2[i] = kernel.Dot(z, z)
		}
	}
	s.Shape.Color(&s.Y, &s.Z)
	s.update()
	copy(s.Y.Data, located) // the parts read where the samples are
}

// weigh turns ranks into weights by row: w for the mean, v for the shape and vD
// for the diagonal, the last two with their learning rates.
func (s *strategy) weigh() {
	v, shape, diag := s.shapeUpdate.V, &s.shapeRates, &s.diagRates
	for rank, i := range s.Order[:s.mu] {
		w := s.weights[rank]
		s.w[i], v[i], s.vD[i] = w, shape.cMu*w, diag.cMu*w
	}
	for rank, i := range s.Order[s.mu:] {
		if s.Norm2[i] == 0 { // a given point
			s.w[i], v[i], s.vD[i] = 0, 0, 0
			continue
		}
		// For the covariance a bad sample counts as if it had the typical length,
		// or a long one could remove more variance than there is.
		w := s.weights[s.mu+rank]
		typical := w * float64(s.n) / s.Norm2[i]
		s.w[i], v[i], s.vD[i] = s.repulsion*w, shape.cMu*shape.negative*typical, diag.cMu*diag.negative*typical
	}
}

// adaptStepSize is cumulative step-size adaptation: σ grows when the path is
// longer than random selection would make it. It returns hσ, which is zero
// while σ is far too small, so that the covariance does not grow in its place.
func (s *strategy) adaptStepSize() (h float64) {
	p, n := &s.pSigma, float64(s.n)
	p.Advance(s.zMean, s.cSigma, s.muEffStep, 1)
	length2 := kernel.Dot(p.P, p.P)

	var steady bool
	if s.classic {
		chi := math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n)) // E|N(0, I)|
		s.Sigma *= math.Exp(s.cSigma / s.dSigma * (math.Sqrt(length2)/chi - 1))
		steady = math.Sqrt(length2/p.Variance) < (1.4+2/(n+1))*chi
	} else {
		// Orthogonal samples change E|p| but not E|p|², so only the square
		// leaves σ without drift. But dσ is made for |p|, which therefore rules a path
		// too long for chance. Otherwise a large population in a lopsided bowl would
		// raise σ faster than selection shrinks the covariance.
		excess := min((length2/n-p.Variance)/2, math.Abs(math.Sqrt(length2/n)-math.Sqrt(p.Variance))+1/n)
		change := (s.cSigma*excess + s.cLength*s.lengthGain()) / s.dSigma
		s.Sigma *= expSmall(min(max(change, -1), 1))
		steady = length2/(n*p.Variance) < 2+4/(n+1)
	}
	if steady {
		return 1
	}
	return 0
}

// lengthGain returns by how much the good samples are longer than the bad ones, in |z|²/n.
// In few variables that says as much about σ as the path does, and sooner.
func (s *strategy) lengthGain() (gain float64) {
	if s.cLength == 0 {
		return 0
	}
	n := float64(s.n)
	for rank, i := range s.Order {
		if s.Norm2[i] > 0 { // not a given point
			gain += s.weights[rank] * (s.Norm2[i] - n)
		}
	}
	return gain / n
}

// adaptDiagonal learns each coordinate's scale, much faster than the shape can.
func (s *strategy) adaptDiagonal(h float64) {
	r := &s.diagRates
	s.pD.Advance(s.zMean, r.cc, s.muEffStep, h)
	expected := r.c1*s.pD.Variance + r.cMu*(1-r.negative)
	gain := 0.5 / s.Shape.Damping()
	c1, d, squares, growth := r.c1, s.D, s.zSquares[:len(s.D)], s.shapeUpdate.Growth[:len(s.D)]
	for j, p := range s.pD.P[:len(d)] {
		growth[j] = expSmall(gain * (c1*p*p + squares[j] - expected))
		d[j] *= growth[j]
	}
}

// expSmall is the (2,2) Padé approximant of eˣ. It is close for the small x of
// an update, and always positive and bounded.
func expSmall(x float64) float64 {
	even := 12 + x*x
	return (even + 6*x) / (even - 6*x)
}

// adaptShape applies the rank-one and rank-μ updates, less the latest step.
func (s *strategy) adaptShape(h float64) {
	r := &s.shapeRates
	if s.classic {
		s.pC.Variance = 1 // the tutorial makes up for a stall only in the generation that stalls
	}
	s.pC.Advance(s.zMean, r.cc, s.muEffStep, h)
	s.shapeUpdate.V[s.lambda] = r.c1
	s.shapeUpdate.V[s.lambda+1] = -h * r.cStep * s.muEffStep
	s.shapeUpdate.Decay = 1 - r.c1*s.pC.Variance + h*r.cStep - r.cMu*(1-r.negative)
	s.Shape.Adapt(&s.shapeUpdate)
}
