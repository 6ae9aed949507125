package sqp

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/space"
)

// A Descent is one local solution. Its vectors are in the continuous variables, each
// divided by its scale. Function 0 is the cost and the others are the constraints, each
// divided by its unit.
type Descent struct {
	Stage       Stage
	Coordinates []int
	Scales      []float64
	Units       []float64 // the first slopes; nil before them

	X      []float64 // the iterate, in the caller's variables
	Values []float64 // there, by function
	Model  Model
	Line   Line
	Bundle Bundle

	Careful    bool      // take second-order differences
	Last       []float64 // the step that led to X; nil if there is none to learn from
	Iterations int
	Failures   int // in a row
	Stumbles   int // steps that had to be cut short, less those that did not
}

// A Stage is what a descent is waiting for.
type Stage int

const (
	idle Stage = iota
	probing
	stepping
	cutting
)

// firstRadius is the longest first step, in scales.
const firstRadius = 4

func newDescent(v *part.View, x []float64) Descent {
	d := Descent{Stage: probing, X: x, Careful: true}
	size := 0.0
	for k, j := range v.Space.Free {
		if v.Space.IsContinuous(k) {
			unit := v.Unit(k)
			d.Coordinates, d.Scales = append(d.Coordinates, k), append(d.Scales, unit)
			size = max(size, math.Abs(x[j])/unit, 100*v.Spread(k)/unit)
		}
	}
	floats.Scale(scaleFor(size), d.Scales)
	d.Line.Radius = firstRadius
	return d
}

// scaleFor returns the scale of a problem of that size, both in units. sigma0 may have
// overstated it, or understated it.
func scaleFor(size float64) float64 { return min(size, max(1, size/10)) }

// moved returns x after a step.
func (d *Descent) moved(sp *space.Space, x, step []float64) []float64 {
	x = slices.Clone(x)
	for i, k := range d.Coordinates {
		j := sp.Free[k]
		if y := x[j] + step[i]*d.Scales[i]; !math.IsNaN(y) {
			x[j] = sp.Clipped(j, y)
		}
	}
	return completed(sp, x)
}

// completed returns a point whose free variables have moved, with the linear constraints holding.
func completed(sp *space.Space, x []float64) []float64 {
	sp.Complete(x)
	return sp.Repaired(x)
}

// between returns the step from one point to another.
func (d *Descent) between(sp *space.Space, from, to []float64) []float64 {
	step := make([]float64, len(d.Coordinates))
	for i, k := range d.Coordinates {
		step[i] = (to[sp.Free[k]] - from[sp.Free[k]]) / d.Scales[i]
	}
	return step
}

// points returns the next round.
func (d *Descent) points(sp *space.Space) [][]float64 {
	switch d.Stage {
	case probing:
		return d.probes(sp)
	case cutting:
		return d.aside().probes(sp)
	}
	return [][]float64{d.moved(sp, d.X, d.Line.trial())}
}

// receive takes that round. If that leaves the descent idle, it reports whether it has converged.
func (d *Descent) receive(sp *space.Space, points [][]float64, outcomes []cma.Outcome) (converged bool) {
	values := make([][]float64, len(outcomes))
	for i, o := range outcomes {
		values[i] = append(append(make([]float64, 0, 1+len(o.Constraints)), o.Cost), o.Constraints...)
	}
	if d.Stage == stepping {
		return d.tried(sp, points[0], d.normalized(values[0]))
	}
	renew := d.differentiate
	if d.Stage == cutting {
		renew = d.cut
	}
	usable := renew(sp, points, values)
	d.Iterations++
	if !usable || !d.hasPatience() {
		d.Stage = idle
		return false
	}
	return d.plan(sp)
}

// normalized divides the values of one point by their units. It returns nil if any has failed.
func (d *Descent) normalized(values []float64) []float64 {
	if len(values) != len(d.Units) {
		return nil
	}
	floats.Div(values, d.Units)
	if !num.AllFinite(values) {
		return nil
	}
	return values
}

// plan chooses a step from X, or ends the descent if the model sees nothing more to gain.
func (d *Descent) plan(sp *space.Space) (converged bool) {
	planned := d.aim(sp)
	switch {
	case !planned:
		return d.fail(sp)
	case !d.isFeasible() || d.Line.worth() > d.precision(sp):
		d.Stage = stepping
		return false
	case !d.Careful:
		return d.fail(sp) // look again before believing it
	}
	d.Stage = idle
	return true
}

func (d *Descent) isFeasible() bool { return violation(d.Values) == 0 }

// violation returns the largest among the values of one point.
func violation(values []float64) (largest float64) {
	for _, value := range values[1:] {
		largest = max(largest, value)
	}
	return largest
}

// precision is the least gain that is worth a step.
func (d *Descent) precision(sp *space.Space) float64 {
	terms := 0.0
	for i, k := range d.Coordinates {
		terms += math.Abs(d.Model.Slopes[0][i] * d.X[sp.Free[k]] / d.Scales[i])
	}
	return 1e-14*(math.Abs(d.Values[0])+terms) + 1e-22
}

// fail follows a step that could not be found or taken. The slopes get another look, then the
// curvature is forgotten, and then the descent ends: converged, if little was left to gain.
func (d *Descent) fail(sp *space.Space) (converged bool) {
	d.Stage, d.Last = probing, nil
	switch {
	case !d.Careful:
		d.Careful = true
	case d.isFeasible() && d.Line.Step != nil && d.Line.worth() <= 1e4*d.precision(sp)+1e-14:
		d.Stage = idle
		return true
	case d.Failures == 0 && d.Iterations > 1:
		d.Failures, d.Model.Hessian = 1, nil
	default:
		d.Stage = idle
	}
	return false
}

// accept makes a point the iterate.
func (d *Descent) accept(sp *space.Space, x, values []float64) (converged bool) {
	if d.Line.Length > 0.1 {
		d.Failures = 0
	}
	d.Stumbles = max(0, d.Stumbles+min(d.Line.Tries-2, 2))
	step := d.between(sp, d.X, x)
	d.X, d.Values = x, values
	d.Bundle.follow(step, values)
	reach := floats.Norm(step, math.Inf(1))
	if d.Careful && reach < 1e-8 && d.Line.Length == 1 && d.hasPatience() {
		d.Iterations++
		return d.plan(sp) // the slopes are as good as new
	}
	d.Stage, d.Last, d.Model.Reach = probing, step, cmp.Or(reach, d.Model.Reach)
	d.Careful = d.Bundle.InUse || d.Line.Gain <= 1e4*d.precision(sp) || d.Line.Length < 0.01
	return false
}

// hasPatience allows many steps along a curved valley, and few along a kink, where most stumble.
func (d *Descent) hasPatience() bool {
	return d.Iterations <= 60*(1+len(d.Coordinates)) && d.Stumbles <= 20
}

func (d *Descent) isSound(v *part.View) bool {
	if d.Stage == idle {
		return true
	}
	n, m, l := len(d.Coordinates), len(d.Units), &d.Line
	isMatrix := func(a [][]float64, rows int) bool { return len(a) == rows && num.HaveLength(n, a...) }
	switch {
	case d.Stage < idle || d.Stage > cutting || !d.Bundle.isSound(m, n) || n == 0 || n > mostVariables || len(d.Scales) != n || !num.AllFinite(d.Scales):
		return false
	case !num.AreBelow(len(v.Space.Free), d.Coordinates...) || v.Space.Variables.CheckPoints("", [][]float64{d.X}) != nil:
		return false
	case m == 0:
		return d.Stage == probing && d.Last == nil && d.Model.Hessian == nil && d.Careful && l.Multipliers == nil
	case len(d.Values) != m || !isMatrix(d.Model.Slopes, m) || !isMatrix(d.Model.Bends, m) || d.Model.Hessian != nil && !isMatrix(d.Model.Hessian, n):
		return false
	case d.Stage == cutting && (len(d.Bundle.Values) != m || v.Space.Variables.CheckPoints("", [][]float64{d.Bundle.X}) != nil):
		return false
	case d.Stage == probing:
		return (d.Last == nil || len(d.Last) == n) && len(l.Multipliers) <= m
	}
	isMending := isMatrix(l.Mend.Slopes, m) && len(l.Mend.Last) == n && len(l.Mend.Values) == m
	return num.HaveLength(n, l.Step, l.Mend.Step) && num.HaveLength(m, l.Penalties, l.Multipliers) && d.Model.Hessian != nil &&
		(l.Mend.Count == 0 || isMending)
}
