package sqp

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/space"
)

// A Model is linear in each function, and quadratic in their Lagrangian.
type Model struct {
	Slopes  [][]float64 // by function
	Bends   [][]float64 // their second derivatives along the variables, when last measured
	Hessian [][]float64 // of the Lagrangian; nil until it is begun from those
	Reach   float64     // the length of the latest step
}

// offsets returns the steps by which to probe variable i of x, within its bounds: one, or
// two for second-order differences.
func (d *Descent) offsets(sp *space.Space, x []float64, i int) []float64 {
	j := sp.Free[d.Coordinates[i]]
	lower, upper := sp.Variables.Bounds(j)
	h := min(d.spacing(sp, x, i), (upper-lower)/4)
	if upper-x[j] < x[j]-lower {
		h = -h
	}
	switch {
	case !d.Careful:
		return []float64{h}
	case x[j]-h >= lower && x[j]-h <= upper:
		return []float64{h, -h}
	}
	return []float64{h, 2 * h}
}

// spacing returns the length of those steps. It shrinks with the descent's own, to resolve
// what they do, down to where rounding takes over.
func (d *Descent) spacing(sp *space.Space, x []float64, i int) float64 {
	reach := cmp.Or(d.Model.Reach, 1)
	h := min(max(1e-3*reach, 2e-8), 1e-6)
	if d.Careful {
		h = min(max(1e-2*reach, 1e-6), 1e-4)
	}
	return max(h*d.Scales[i], 1e-11*math.Abs(x[sp.Free[d.Coordinates[i]]]))
}

// centre returns X, or a point just so far inside the linear constraints that they hold at all probes.
func (d *Descent) centre(sp *space.Space) []float64 {
	share, inward := 0.0, make([]float64, len(d.Coordinates))
	d.eachRow(sp, func(row []float64, room float64) {
		need := 0.0
		for i, k := range d.Coordinates {
			inward[i] = (sp.Interior[k] - d.X[sp.Free[k]]) / d.Scales[i]
			need = max(need, 2.5*math.Abs(row[i])*d.spacing(sp, d.X, i)/d.Scales[i])
		}
		if gain := -floats.Dot(row, inward); need > room && gain > 0 {
			share = max(share, (need-room)/gain)
		}
	})
	if share == 0 {
		return d.X
	}
	return d.moved(sp, d.X, floats.ScaleTo(inward, min(share, 1), inward))
}

// probes returns the points from which to take differences. The first is their centre,
// unless that is X and has its values.
func (d *Descent) probes(sp *space.Space) (points [][]float64) {
	centre := d.centre(sp)
	if d.Units == nil || !slices.Equal(centre, d.X) {
		points = append(points, centre)
	}
	for i, k := range d.Coordinates {
		for _, h := range d.offsets(sp, centre, i) {
			x, j := slices.Clone(centre), sp.Free[k]
			x[j] = sp.Clipped(j, x[j]+h)
			points = append(points, completed(sp, x))
		}
	}
	return points
}

// differentiate renews the model from the values of the probes, and reports whether they allow that.
func (d *Descent) differentiate(sp *space.Space, points, values [][]float64) (usable bool) {
	var before []float64
	if d.Last != nil {
		before = d.combined(d.Model.Slopes)
	}
	usable = d.measure(sp, points, values)
	d.replaceKinked(sp)
	switch {
	case !usable:
		return false
	case d.Model.Hessian == nil:
		d.beginHessian()
	case d.Last != nil:
		after := d.combined(d.Model.Slopes)
		d.Model.learn(d.Last, floats.SubTo(after, after, before))
	}
	return num.AllFinite(slices.Concat(d.Model.Hessian...))
}

// measure is that for the slopes and bends.
func (d *Descent) measure(sp *space.Space, points, values [][]float64) (usable bool) {
	each, n := 1+num.Count(d.Careful), len(d.Coordinates)
	first := d.Units == nil
	if first {
		d.Units = num.Ones(len(values[0]))
	}
	isFailed := func(at []float64) bool { return d.normalized(at) == nil }
	if slices.ContainsFunc(values, isFailed) || len(points) != each*n+1 && (first || len(points) != each*n) {
		return false
	}
	centre, at := d.X, d.Values
	if len(points) > each*n {
		centre, at, points, values = points[0], values[0], points[1:], values[1:]
	}
	if first {
		d.X, d.Values, d.Model.Slopes, d.Model.Bends = slices.Clone(centre), at, newRows(len(at), n), newRows(len(at), n)
	}
	for i, k := range d.Coordinates {
		j := sp.Free[k]
		a, b := (points[each*i][j]-centre[j])/d.Scales[i], (points[each*i+each-1][j]-centre[j])/d.Scales[i]
		for f, slope := range d.Model.Slopes {
			// Newton's divided differences. A forward one is freed of the bend that was last seen.
			forward := (values[each*i][f] - at[f]) / a
			if d.Careful {
				bend := 2 * ((values[each*i+1][f]-at[f])/b - forward) / (b - a)
				d.Model.Bends[f][i] = bend * float64(num.Count(math.Abs(bend*a*a) > 30*num.Epsilon*math.Abs(at[f])))
			}
			slope[i] = forward - d.Model.Bends[f][i]*a/2
		}
	}
	if first {
		d.chooseUnits()
	}
	return num.AllFinite(slices.Concat(d.Model.Slopes...))
}

func newRows(rows, n int) [][]float64 {
	m := kernel.NewMatrix(rows, n)
	return m.RowViews()
}

// chooseUnits divides each function by its steepest slope, which keeps all products in range.
func (d *Descent) chooseUnits() {
	for f, slope := range d.Model.Slopes {
		d.Units[f] = cmp.Or(floats.Norm(slope, math.Inf(1)), math.Abs(d.Values[f]), 1)
		d.Values[f] /= d.Units[f]
		for i := range slope {
			slope[i], d.Model.Bends[f][i] = slope[i]/d.Units[f], d.Model.Bends[f][i]/d.Units[f]
		}
	}
}

// combined returns the row of the cost plus those of the constraints times their multipliers.
// A bundle holds the constraints' curvature by itself.
func (d *Descent) combined(rows [][]float64) []float64 {
	sum := slices.Clone(rows[0])
	for f, multiplier := range d.Line.Multipliers {
		if f > 0 && multiplier != 0 && !d.Bundle.InUse {
			floats.AddScaled(sum, multiplier, rows[f])
		}
	}
	return sum
}

// beginHessian makes it diagonal: as measured, but at least such that no step is longer
// than a few radii.
func (d *Descent) beginHessian() {
	bends, slope := d.combined(d.Model.Bends), d.Model.Slopes[0]
	least := 1e-10 * cmp.Or(floats.Norm(slope, math.Inf(1)), 1)
	d.Model.Hessian = newRows(len(bends), len(bends))
	for i, bend := range bends {
		d.Model.Hessian[i][i] = max(math.Abs(bend), math.Abs(slope[i])/(4*d.Line.Radius), least)
	}
}

// learn is the BFGS update for the step s, over which the Lagrangian's slope changed by y.
func (m *Model) learn(s, y []float64) {
	bs := make([]float64, len(s))
	for i, row := range m.Hessian {
		bs[i] = kernel.Dot(row, s)
	}
	sbs, sy := floats.Dot(s, bs), floats.Dot(s, y)
	if !(sbs > 0) {
		return
	}
	// The update is slow to unlearn a curvature that is too large, so all of it shrinks
	// (Al-Baali 1998, "Global and Superlinear Convergence of a Restricted Class of
	// Self-Scaling Methods").
	tau := min(max(sy/sbs, 0.7), 1)
	floats.Scale(tau, bs)
	sbs *= tau
	// Powell's damping keeps the Hessian positive definite. Where the curvature is negative,
	// y would add a large one in some other direction, and is left out.
	if least := 0.2 * sbs; sy < least {
		theta := (sbs - least) / (sbs - sy)
		if sy > 0 {
			kernel.Axpby(y, 1-theta, bs, theta)
		} else {
			floats.ScaleTo(y, least/sbs, bs)
		}
		sy = least
	}
	for i, row := range m.Hessian {
		kernel.Axpby(row, y[i]/sy, y, tau)
		floats.AddScaled(row, -bs[i]/sbs, bs)
	}
}
