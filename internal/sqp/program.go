package sqp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/qp"
	"github.com/cmaes/cmaes/internal/space"
)

// solve returns the line whose step is best by the model, within the bounds and the linear models
// of constraints that have the given values. The step is nil if there is none. With inside set it
// aims past the rounding of each constraint, so that the last iterate is feasible.
func (d *Descent) solve(sp *space.Space, values []float64, inside bool) Line {
	n, l := len(d.Coordinates), Line{Radius: d.Line.Radius}
	hessian, root := kernel.NewMatrix(n, n), kernel.NewMatrix(n, n)
	hessian.SetRows(d.Model.Hessian)
	definite := kernel.Cholesky(&root, &hessian)
	if !definite {
		return l
	}
	// In the variables root·step the model is a distance.
	var rows [][]float64
	var limits []float64
	add := func(row []float64, limit float64) {
		row = slices.Clone(row)
		kernel.SolveLower(row, &root)
		rows, limits = append(rows, row), append(limits, limit)
	}
	place := d.between(sp, make([]float64, len(d.X)), d.X)
	var pieces []Cut
	for f := 1; f < len(values); f++ {
		pieces = append(pieces, Cut{Function: f, Slope: d.Model.Slopes[f], Value: values[f]})
	}
	pieces = append(pieces, d.Bundle.Cuts...)
	for _, c := range pieces {
		rounding := 0.0
		for i, slope := range c.Slope {
			rounding += math.Abs(slope) * (math.Abs(place[i]) + 0.01)
		}
		add(c.Slope, -c.Value-3e-14*rounding*float64(num.Count(inside)))
	}
	d.eachKnownLimit(sp, add)

	start := floats.ScaleTo(make([]float64, n), -1, d.Model.Slopes[0])
	kernel.SolveLower(start, &root)
	step, multipliers, _ := qp.Nearest(start, rows, limits)
	if step == nil {
		return l
	}
	kernel.SolveUpper(step, &root)
	if !num.AllFinite(step) || !num.AllFinite(multipliers) {
		return l
	}
	l.Step, l.Mend.Step, l.Multipliers, l.Penalties = step, make([]float64, n), make([]float64, len(values)), num.Ones(len(values))
	for i, c := range pieces {
		// A violation costs what the model charges for the step that mends it.
		l.Penalties[c.Function] = 1 / max(kernel.Dot(rows[i], rows[i]), 1e-100)
		l.Multipliers[c.Function] += multipliers[i]
	}
	return l
}

// eachKnownLimit calls add with row·step ≤ limit for each bound and each linear constraint.
func (d *Descent) eachKnownLimit(sp *space.Space, add func(row []float64, limit float64)) {
	d.eachRow(sp, add)
	row := make([]float64, len(d.Coordinates))
	for i, k := range d.Coordinates {
		j := sp.Free[k]
		lower, upper := sp.Variables.Bounds(j)
		for side, room := range [...]float64{d.X[j] - lower, upper - d.X[j]} {
			if num.IsFinite(room / d.Scales[i]) {
				row[i] = float64(2*side - 1)
				add(row, room/d.Scales[i])
			}
		}
		row[i] = 0
	}
}

// eachRow is that for the linear constraints alone.
func (d *Descent) eachRow(sp *space.Space, add func(row []float64, limit float64)) {
	row := make([]float64, len(d.Coordinates))
	for r, weights := range sp.Rows {
		room := sp.Limits[r]
		for i, k := range d.Coordinates {
			row[i], room = weights[k]*d.Scales[i], room-weights[k]*d.X[sp.Free[k]]
		}
		add(row, max(room, 0))
	}
}
