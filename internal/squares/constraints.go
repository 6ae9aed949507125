package squares

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/num"
)

// This file keeps a descent that is feasible so, under constraints that are not linear: it
// steps along their tangents, and comes back to them as it would to a bent valley's floor.

// gradient returns that of constraint k.
func (d *Descent) gradient(k int) []float64 {
	gradient := make([]float64, len(d.Columns))
	for i, c := range d.Columns {
		gradient[i] = c.Slopes[len(d.At.R)+k]
	}
	return gradient
}

// constrain adds the constraints' tangents to a program, with the values that they have for no move.
func (d *Descent) constrain(p *program, values []float64) {
	if d.At.Infeasible {
		return
	}
	for k, value := range values {
		if gradient := d.gradient(k); num.IsFinite(value) && num.IsPositive(num.Norm(gradient)) {
			p.rows, p.limits = append(p.rows, gradient), append(p.limits, -value)
		}
	}
}

// restoration returns the trial's move, corrected for the constraints that refused its point s
// (Fletcher 1982, "Second order corrections for non-differentiable optimization"), or nil. It
// aims a little inside them, lest it be refused again by a hair.
func (d *Descent) restoration(f *frame, s *Sample) []float64 {
	t := &d.Trial
	if t.Corrections >= mostCorrections || len(s.Constraints) != len(d.At.Constraints) {
		return nil
	}
	values := make([]float64, len(s.Constraints))
	for k, value := range s.Constraints {
		gradient, rounding := d.gradient(k), 0.0
		for i, j := range f.index {
			rounding += 4 * num.Epsilon * math.Abs(gradient[i]*s.X[j])
		}
		values[k] = value - floats.Dot(gradient, t.Move) + min(0.1*max(value, 0)+rounding, f.band)
	}
	p := d.program(f, d.At.R, values)
	move := p.solve(t.Damping)
	if !(p.gain(move) > 0) || p.length(move) > 2*t.Length {
		return nil
	}
	return move
}
