package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cmaes/cmaes/internal/kernel"
)

// A Penalty returns what a later ranker will add to the cost of a point with the given
// constraint values: zero if there are none.
type Penalty func(constraints []float64) float64

// A side is the fit to one constraint. Its values count from offset and in unit, so that
// a constant is fitted exactly and no scale overflows.
type side struct {
	offset, unit float64
	alpha        []float64 // the weight of each point
	broken       bool      // at one of the points
}

// fitConstraints solves for each constraint with the factor that the costs have chosen.
func (m *Model) fitConstraints() {
	newest := m.constraints[len(m.constraints)-1]
	m.sides = m.sides[:0]
	for c, offset := range newest {
		s := side{offset: offset, unit: math.SmallestNonzeroFloat64, alpha: make([]float64, len(m.points))}
		for _, values := range m.constraints {
			s.unit, s.broken = max(s.unit, math.Abs(values[c]-offset)), s.broken || values[c] > 0
		}
		for i, values := range m.constraints {
			s.alpha[i] = (values[c] - offset) / s.unit
		}
		kernel.SolveLower(s.alpha, &m.u)
		kernel.SolveUpper(s.alpha, &m.u)
		m.sides = append(m.sides, s)
	}
}

// misfit is the largest error of a constraint's model, relative to the deviation of its
// values. A plane through a step leaves about 0.6.
const misfit = 0.3

// leaveOut returns the constraint values that the model would predict for each of the
// newest points had it not seen that one, given their entries on the diagonal of K⁻¹.
// It reports whether it fits every constraint that has been broken: ranks alone would
// hide a bad fit for as long as its penalty is small.
func (m *Model) leaveOut(precisions []float64) (expected [][]float64, fitting bool) {
	from := len(m.points) - len(precisions)
	expected = make([][]float64, len(precisions))
	scaled := make([]float64, len(precisions))
	for c, s := range m.sides {
		squares := 0.0
		for i, values := range m.constraints[from:] {
			residual := s.alpha[from+i] / precisions[i]
			expected[i] = append(expected[i], values[c]-s.unit*residual)
			scaled[i] = (values[c] - s.offset) / s.unit
			squares += residual * residual
		}
		if s.broken && !(squares <= misfit*misfit*float64(len(scaled))*stat.PopVariance(scaled, nil)) {
			return nil, false
		}
	}
	return expected, true
}

func isFeasible(constraints []float64) bool {
	return !slices.ContainsFunc(constraints, func(g float64) bool { return !(g <= 0) })
}

// bestFeasible returns the row of the lowest cost among those that have constraints and
// meet them, or -1.
func bestFeasible(costs []float64, constraints [][]float64) int {
	best := -1
	for row, values := range constraints {
		if len(values) > 0 && isFeasible(values) && (best < 0 || costs[row] < costs[best]) {
			best = row
		}
	}
	return best
}
