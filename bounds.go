package cmaes

import (
	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/space"
)

// Samples need no repair: [space.Box] maps all of search space into the bounds, with
// mirror images beyond them. This file keeps the distribution itself within its limits.

// WithBounds keeps every point within lower[j] ≤ x[j] ≤ upper[j]. An infinite
// bound leaves that side open, and equal bounds fix the variable.
func WithBounds(lower, upper []float64) Option {
	l, u := given(lower), given(upper)
	return func(c *config) { c.Lower, c.Upper = l, u }
}

// reflect brings back a mean that has crossed into a mirror image, and mirrors the
// distribution with it. The caller sees no change, but the mean stays comparable
// with encoded points.
func (s *strategy) reflect() {
	box := &s.space.Box
	for k, m := range s.Mean[:box.Len()] {
		switch low, high := box.Mirrors(k); {
		case m < low:
			s.Mean[k], s.Unit[k] = min(low+(low-m), high), -s.Unit[k]
		case m > high:
			s.Mean[k], s.Unit[k] = max(high+(high-m), low), -s.Unit[k]
		}
	}
}

// limitDeviations holds every deviation between its floor and its ceiling, and derives the step.
func (s *strategy) limitDeviations() {
	// Along a curved valley σ can climb for ever while the covariance shrinks to match.
	// So what σ cannot hold goes to D, and only the deviations themselves are limited.
	if held := min(max(s.Sigma, space.MinDeviation), space.MaxDeviation); held != s.Sigma {
		floats.Scale(s.Sigma/held, s.D)
		s.Sigma = held
	}
	sigma, narrowest, widest := s.Sigma, space.MaxDeviation, 0.0
	widths, floor, ceiling, unit, step := s.Shape.Widths(), s.space.Floor, s.space.Ceiling, s.Unit, s.Step
	for k := range s.floor {
		s.floor[k], floor = s.space.FloorAt(k, s.Mean[k]), s.floor
	}
	for k, d := range s.D {
		std := sigma * d * widths[k]
		if std > ceiling[k] || std < floor[k] {
			std = min(max(std, floor[k]), ceiling[k])
			d = std / (sigma * widths[k])
			s.D[k] = d
		}
		step[k] = sigma * d * unit[k]
		if std < narrowest {
			narrowest = std
		}
		if std > widest {
			widest = std
		}
	}
	s.Narrowest, s.Widest = narrowest, widest
}

// move changes single coordinates, and reports whether it changed a deviation.
func (s *strategy) move(moves []cma.Move) (stretched bool) {
	for _, m := range moves {
		s.Mean[m.K] = m.Mean
		s.D[m.K] *= m.Factor
		s.Step[m.K] *= m.Factor
		stretched = stretched || m.Factor != 1
	}
	return stretched
}
