package cmaes

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/random"
)

// sample draws a new population: z ~ N(0, I), y = A·z, and the points mean + step∘y.
func (s *strategy) sample(rng *random.Generator) {
	rng.NormalRows(&s.Z)
	if s.isOrthogonal() {
		kernel.Orthogonalize(&s.Z, s.Norm2)
	} else {
		for i := range s.Norm2 {
			s.Norm2[i] = kernel.Dot(s.Z.Row(i), s.Z.Row(i))
		}
	}
	s.Shape.Color(&s.Y, &s.Z)
	s.Reset(&s.Parameters)
}

// isOrthogonal reports whether the samples are made orthogonal, in groups of up to n.
// Each is still normally distributed, but together they cover the directions
// evenly (Wang, Emmerich and Bäck 2019, "Mirrored Orthogonal Sampling"). A few
// samples in many dimensions are nearly orthogonal as they are.
func (s *strategy) isOrthogonal() bool { return !s.classic && s.n <= min(20*s.lambda, 2000) }

// locate makes the point g sample i, in Y alone.
func (s *strategy) locate(i int, g []float64) {
	const far = 1e50 // keeps the arithmetic finite; so long a step is cut anyway
	y := s.Y.Row(i)
	mean, step := s.Mean[:len(y)], s.Step[:len(y)]
	for k, at := range g[:len(y)] {
		y[k] = (at - mean[k]) / step[k]
		if math.IsNaN(y[k]) {
			y[k] = 0
		} else if math.Abs(y[k]) > far {
			y[k] = math.Copysign(far, y[k])
		}
	}
}

// label gives sample i the labels of the point x.
func (s *strategy) label(i int, x []float64) {
	if s.Labels != nil {
		s.Labels[i] = s.space.LabelsOf(x)
	}
}

// adopt makes the point g sample i, and reports whether it is within reach. If
// not, the update sees a shortened step (Hansen 2011, "Injecting External
// Solutions Into CMA-ES").
func (s *strategy) adopt(i int, g []float64) (near bool) {
	s.locate(i, g)
	s.Shape.Whiten(s.Z.Row(i), s.Y.Row(i))
	s.Norm2[i] = 0 // no negative weight: the point says nothing about the distribution
	near = shorten(s.Z.Row(i))
	if !near {
		zRow, yRow := s.Z.Slice(i, i+1), s.Y.Slice(i, i+1)
		s.Shape.Color(&yRow, &zRow)
	}
	return near
}

// shorten cuts a step that is too long for chance, and reports whether it was not.
func shorten(z []float64) (near bool) {
	n := float64(len(z))
	length, reach := num.Norm(z), math.Sqrt(n)+2*n/(n+2)
	if length > reach {
		floats.Scale(reach/length, z)
	}
	return length <= reach
}
