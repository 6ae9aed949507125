package cmaes

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/linear"
	"github.com/cmaes/cmaes/internal/space"
)

// WithLinearConstraints keeps every point within lower[i] ≤ a[i]·x ≤ upper[i], to
// rounding. An infinite side is open, and equal sides make an equality, which
// leaves one variable fewer to search. Rows may repeat or depend on each other.
// Several such options add up, and errors count their rows in that order.
//
// x0 and the other points that the caller gives must be within the bounds, but
// are moved to the nearest point that meets the rows. If there is none, [New]
// names the rows at fault.
//
// No row may involve a discrete or periodic variable. All rows together may involve
// 2,000 variables, and have 2²² coefficients.
func WithLinearConstraints(a [][]float64, lower, upper []float64) Option {
	rows, err := linearRows(a, lower, upper)
	return func(c *config) { c.Linear, c.refusal = append(c.Linear, rows...), cmp.Or(c.refusal, err) }
}

func linearRows(a [][]float64, lower, upper []float64) ([]linear.Row, error) {
	if len(lower) != len(a) || len(upper) != len(a) {
		return nil, fault.Invalid("the linear constraints have %d rows, but lower has length %d and upper %d; %s", len(a), len(lower), len(upper), space.OpenSide)
	}
	entries := 0
	for _, row := range a {
		entries += min(max(len(row), 1), math.MaxInt-entries)
	}
	if err := linear.CheckSize(entries); err != nil {
		return nil, err
	}
	rows := make([]linear.Row, len(a))
	for i := range rows {
		rows[i] = linear.Row{A: slices.Clone(a[i]), Lower: lower[i], Upper: upper[i]}
	}
	return rows, nil
}

// addDependentDeviations fills in the standard deviations of the variables that equalities
// determine. Among very many variables it leaves out the correlations.
func (o *optimizer) addDependentDeviations(std []float64) {
	variables, weights := o.space.Dependents()
	if len(variables) == 0 || o.space.IsPoint() {
		return
	}
	n := o.strategy.n
	if n > linear.MaxVariables {
		for i, j := range variables {
			for k, free := range o.space.Free {
				std[j] = math.Hypot(std[j], weights[i][k]*std[free])
			}
		}
		return
	}
	factor, row := o.strategy.factor(), make([]float64, n)
	for i, j := range variables {
		for k := range row {
			row[k] = kernel.Dot(factor.Row(k), weights[i])
		}
		std[j] = floats.Norm(row, 2)
	}
}

// addDependentCovariances fills in the rows and columns of those variables.
func (o *optimizer) addDependentCovariances(c [][]float64) {
	variables, weights := o.space.Dependents()
	for i, j := range variables {
		for _, other := range slices.Concat(o.space.Free, variables[:i+1]) {
			sum := 0.0
			for k, free := range o.space.Free {
				sum += weights[i][k] * c[other][free]
			}
			c[j][other], c[other][j] = sum, sum
		}
		c[j][j] = max(c[j][j], 0)
	}
}
