package sqp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/space"
)

// A Line is the search for a better iterate along Length·Step, plus a Mend.
//
// Better means by the merit, an augmented Lagrangian (Schittkowski 1982). Unlike a sum of
// violations, it does not turn down a good step for leaving a curved constraint by a little.
type Line struct {
	Step   []float64
	Mend   Mend
	Length float64
	Gain   float64 // in merit, that the linear models expect of the whole step
	Change float64 // in cost, likewise, of either sign
	Tries  int
	Radius float64 // the longest step that is trusted

	Multipliers, Penalties []float64 // by function; the cost's are unused
}

func (l *Line) trial() []float64 {
	step := floats.ScaleTo(make([]float64, len(l.Step)), l.Length, l.Step)
	floats.Add(step, l.Mend.Step)
	return step
}

// worth returns what the whole step is expected to do.
func (l *Line) worth() float64 { return max(l.Gain, math.Abs(l.Change)) }

// fall returns by how much the merit falls between two points' values.
func (l *Line) fall(from, to []float64) float64 {
	fall := from[0] - to[0]
	for f := 1; f < len(from); f++ {
		gamma, omega := l.Multipliers[f], l.Penalties[f]
		a, b := max(from[f], -gamma/omega), max(to[f], -gamma/omega)
		fall += (a - b) * (gamma + omega*(a+b)/2)
	}
	return fall
}

// aim plans a line from X, and reports whether there is one. Where the constraints' models
// cannot all be met, it settles for a share of the way.
func (d *Descent) aim(sp *space.Space) (planned bool) {
	l := &d.Line
	for _, share := range [...]float64{1, 0.5, 0.1, 0.01} {
		values := slices.Clone(d.Values)
		for f, value := range values {
			values[f] = min(value, share*value)
		}
		*l = d.solve(sp, values, share == 1)
		if l.Step == nil {
			continue
		}
		for f := range values {
			values[f] = d.predicted(f, 1)
		}
		// The cost's change is taken apart, since it may be far below the cost's rounding.
		l.Change, values[0] = floats.Dot(d.Model.Slopes[0], l.Step), d.Values[0]
		l.Gain = l.fall(d.Values, values) - l.Change
		l.Length = min(1, l.Radius/floats.Norm(l.Step, math.Inf(1)))
		return true
	}
	return false
}

// mostTries ends a line along which the merit does not fall.
const mostTries = 7

// tried takes the values of a trial point, which are nil if it failed.
func (d *Descent) tried(sp *space.Space, x, values []float64) (converged bool) {
	l := &d.Line
	if len(d.unforeseen(values)) > 0 {
		d.Stage, d.Bundle.X, d.Bundle.Values = cutting, slices.Clone(x), values
		return false
	}
	mended := values != nil && d.mend(sp, values)
	if mended {
		return false
	}
	l.Tries++
	fall := math.Inf(-1)
	// The merit alone could lead ever further from the feasible set.
	if values != nil && d.stray(sp, values) <= 1 && violation(values) <= max(violation(d.Values), 1) {
		fall = l.fall(d.Values, values)
	}
	// The last steps onto the constraints change the merit by less than its rounding.
	precision := d.precision(sp)
	restores := fall >= -10*precision && l.Gain <= 1e4*precision && l.miss(values) < l.miss(d.Values)/2
	switch {
	case restores || fall > 0 && fall >= 1e-2*l.Length*l.Gain:
		reach := floats.Norm(l.trial(), math.Inf(1))
		if l.Tries == 1 {
			l.Radius = max(l.Radius, 3*reach)
		} else if l.Tries > 2 {
			l.Radius = max(3*reach, l.Radius/4)
		}
		return d.accept(sp, x, values)
	case l.Tries >= mostTries || slices.Equal(x, d.X):
		return d.fail(sp)
	default:
		l.shorten(fall)
	}
	return false
}

// miss returns how far values are from the constraints that they break or that are active.
func (l *Line) miss(values []float64) (miss float64) {
	for f := 1; f < len(values); f++ {
		miss = max(miss, values[f])
		if l.Multipliers[f] > 0 {
			miss = max(miss, -values[f]/100)
		}
	}
	return miss
}

// shorten goes to the lowest point of a parabola through what is known of the merit.
func (l *Line) shorten(fall float64) {
	expected := l.Length * l.Gain
	share := min(expected/(2*(expected-fall)), 0.5)
	if !(share > 0.1) {
		share = 0.1
	}
	l.Length *= share
	l.Mend = Mend{Step: floats.ScaleTo(l.Mend.Step, share*share, l.Mend.Step)}
}
