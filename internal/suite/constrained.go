package suite

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// eightDigits is the share of its scale by which a constrained problem may be missed.
const eightDigits = 1e-8

// A layout says what a constrained problem is made of.
type layout struct {
	n                            int
	bowl                         shape   // the objective less its slope; nil if it is linear
	pressure                     float64 // the size of the multipliers
	active, inactive, equalities int
	curvedShare                  float64 // of the inequalities
	curvedEquality               bool
	unitDecades                  float64 // the inequalities' units lie within this many decades of one
	bounded, activeBounds        bool
	feasibleStart                bool
}

// Constrained draws a smooth convex objective under convex constraints. The objective's
// slope at the optimum is minus a positive sum of the active normals, so the
// Karush-Kuhn-Tucker conditions hold there and the optimum is global. Only the kind
// "curved equality" is not convex, and may have local optima besides.
func Constrained(seed uint64) Problem {
	d := newDraw(seed, constrainedStream)
	l := layout{n: d.dimension(), pressure: 1}
	objective, detail := l.drawObjective(d)
	activity := l.drawInequalities(d)
	kind := objective + ", " + activity
	if d.oneIn(5) {
		kind = l.drawEqualities(d)
	}
	l.bounded = d.oneIn(4)
	l.activeBounds = l.bounded && l.active >= l.n && d.oneIn(2)
	l.feasibleStart = d.oneIn(2)

	p := Problem{Kind: kind, Scale: 1}
	p.Name = fmt.Sprintf("%s n=%d %s%s active=%d/%d curved=%g units=1e±%g equalities=%d",
		kind, l.n, objective, detail, l.active, l.active+l.inactive, l.curvedShare, l.unitDecades, l.equalities)
	p.drawOptimum(d, repeat(l.n, 1))
	p.constrain(d, l)
	return p
}

func (l *layout) drawObjective(d draw) (kind, detail string) {
	switch d.IntN(5) {
	case 0:
		return "linear", ""
	case 1:
		l.bowl = sphere
		return "sphere", ""
	case 2:
		l.bowl = shape(quarticLogCosh).rotated(d.rotation(l.n))
		return "non-quadratic", ""
	default:
		condition := math.Pow10(d.whole(1, 6))
		l.bowl = quadratic(ramp(l.n, condition)).rotated(d.rotation(l.n))
		// A steep objective presses harder on what keeps it from its own optimum.
		l.pressure = math.Pow(condition, d.uniform(0, 0.5))
		return "ellipsoid", fmt.Sprintf(" condition=%g", condition)
	}
}

func quarticLogCosh(z []float64) float64 {
	square := sphere(z)
	return logCosh(z) + square*square/10
}

func (l *layout) drawInequalities(d draw) (activity string) {
	switch d.IntN(3) {
	case 0:
		activity = "few active"
		l.active = d.whole(1, max(1, l.n/3))
	case 1:
		activity = "about n active"
		l.active = d.whole(max(2, l.n-2), l.n)
	default:
		activity = "over n active"
		l.active = d.whole(l.n+1, 2*l.n)
	}
	if !d.oneIn(3) {
		l.inactive = d.whole(0, 3*l.n-l.active)
	}
	l.curvedShare = float64(d.IntN(3)) / 2
	// Without a bend, a linear objective would be least on a whole face.
	if l.bowl == nil && l.active < l.n {
		l.curvedShare = 1
	}
	l.unitDecades = float64(3 * d.IntN(3))
	return activity
}

func (l *layout) drawEqualities(d draw) (kind string) {
	l.equalities = d.whole(1, max(1, l.n/2))
	l.curvedEquality = d.oneIn(3)
	if l.curvedEquality {
		return "curved equality"
	}
	return "linear equalities"
}

// constrain builds the objective, the constraints and the start around OptimumX.
func (p *Problem) constrain(d draw, l layout) {
	inside := d.direction(l.n)
	floats.Scale(d.uniform(0.5, 1.5)*math.Sqrt(float64(l.n)), inside)
	p.X0 = floats.AddTo(make([]float64, l.n), p.OptimumX, inside)
	p.Sigma0 = d.decades(-0.5, 0.3)

	inequalities, equalities := l.drawWalls(d, inside)
	p.Inequalities = measure(inequalities, p.OptimumX)
	p.Equalities = measure(equalities, p.OptimumX)
	p.Tolerance = 1e-6

	sizes := repeat(l.n, 1)
	slopes := l.drawSlopes(d, append(equalities, inequalities...))
	if l.bounded {
		p.enclose(d, sizes)
		p.Name += " bounded"
	}
	if l.activeBounds {
		floats.Add(slopes, p.press(d))
		p.Name += " active-bounds"
	}
	bowl := l.bowl
	if bowl == nil {
		bowl = func([]float64) float64 { return 0 }
	}
	// Where the slope outweighs the bowl, it is the slope that sets the natural scale.
	p.place(bowl.tilted(slopes).times(1/max(1, floats.Norm(slopes, 2))), sizes)
	p.slack = eightDigits * p.Scale

	if !l.feasibleStart {
		p.leaveFeasibleSet(d)
	}
	p.Name += fmt.Sprintf(" feasible-start=%t", p.feasible(p.X0))
}

func (l *layout) drawWalls(d draw, inside []float64) (inequalities, equalities []wall) {
	for range l.active {
		inequalities = append(inequalities, d.touchingWall(inside, d.Float64() < l.curvedShare))
	}
	for range l.inactive {
		inequalities = append(inequalities, d.distantWall(inside, d.Float64() < l.curvedShare))
	}
	for i := range inequalities {
		inequalities[i].unit = d.decades(-l.unitDecades, l.unitDecades)
	}
	// The order must not give away which are active.
	d.Shuffle(len(inequalities), func(i, k int) { inequalities[i], inequalities[k] = inequalities[k], inequalities[i] })
	for i := range l.equalities {
		equalities = append(equalities, d.equalityWall(inside, l.curvedEquality && i == 0))
	}
	return inequalities, equalities
}

// drawSlopes pushes against every wall that the optimum touches. The equalities'
// multipliers are positive too, so the point is optimal even on their convex side.
func (l *layout) drawSlopes(d draw, walls []wall) []float64 {
	slopes := make([]float64, l.n)
	for _, w := range walls {
		if w.gap == 0 {
			floats.AddScaled(slopes, -l.pressure*d.decades(-0.5, 0.5), w.normal)
		}
	}
	return slopes
}

// leaveFeasibleSet moves the start to an infeasible point, if the bounds hold enough of them.
func (p *Problem) leaveFeasibleSet(d draw) {
	for range 100 {
		x := d.vector(len(p.X0), -4, 4)
		floats.Add(x, p.OptimumX)
		for j := range p.Lower {
			x[j] = d.uniform(p.Lower[j], p.Upper[j])
		}
		if !p.feasible(x) {
			p.X0 = x
			return
		}
	}
}
