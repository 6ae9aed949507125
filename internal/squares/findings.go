package squares

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/linear"
)

// Findings are what is known at the result of a search, in the caller's variables.
type Findings struct {
	Residuals     []float64   // nil if no call there gave any
	Jacobian      *mat.Dense  // with zero columns for fixed and discrete variables; nil if it could not be had
	JacobianError []float64   // by column, an estimate of the norm of its error
	Active        [][]float64 // the gradients of the equalities and of the active constraints
}

// Findings returns those at the result x. A variable that linear equalities determine has a
// zero column, for its effect is within those of the others.
func (s *Solver) Findings(x []float64) Findings {
	f, m := s.frame, &s.Measured
	var found Findings
	cost := 0.0
	for _, at := range []*Sample{&s.Lead, &m.At} {
		if !at.hasFailed() && slices.Equal(f.Wrapped(at.X), x) {
			found.Residuals, x, cost = slices.Clone(at.R), at.X, at.Cost
			break
		}
	}
	if found.Residuals == nil || len(f.index) > 0 && !m.covers(f, x, cost) {
		return found
	}
	found.Jacobian, found.JacobianError = mat.NewDense(s.Count, len(x), nil), make([]float64, len(x))
	for i, j := range f.index {
		found.Jacobian.SetCol(j, m.Columns[i].Slopes[:s.Count])
		found.JacobianError[j] = m.Columns[i].Error
	}
	found.Active = append(activeRows(f.Variables.Linear, x), s.activeConstraints()...)
	return found
}

// closeness is the share of the sizes within which a point is on a constraint.
const closeness = 1e-7

func activeRows(rows []linear.Row, x []float64) (active [][]float64) {
	for _, row := range rows {
		value := floats.Dot(row.A, x)
		size := floats.Norm(floats.MulTo(make([]float64, len(x)), row.A, x), 1)
		if row.Lower == row.Upper || min(value-row.Lower, row.Upper-value) <= closeness*size {
			active = append(active, slices.Clone(row.A))
		}
	}
	return active
}

func (s *Solver) activeConstraints() (active [][]float64) {
	m, counts := &s.Measured, s.view.Totals.Counts
	inequalities := counts.Told + counts.Inequalities
	for k, value := range m.At.Constraints {
		gradient, size := make([]float64, len(m.At.X)), 0.0
		for i, slope := range m.gradient(k) {
			gradient[s.frame.index[i]] = slope
			size += math.Abs(slope) * m.Sizes[i]
		}
		// An equality has two values, one for either side.
		isActive := k < inequalities && -value <= closeness*size || k >= inequalities && (k-inequalities)%2 == 0
		if isActive && size > 0 && size < math.Inf(1) {
			active = append(active, gradient)
		}
	}
	return active
}
