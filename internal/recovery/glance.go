package recovery

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

// A Glance probes the best point along each continuous coordinate.
type Glance struct {
	Standing Standing // of the run
	X        []float64
	Centre   cma.Outcome // X, evaluated again
	Noisy    bool        // and with another value
	Astray   bool        // X is where the run ended, far from the best point
	Wide     bool        // probe far out, too

	Queue []int // the coordinates that are left in this pass
	Faint []int // those whose probes showed too little, for the next
	Pass  int

	Saturates bool // far out, some variable ceases to raise the cost
	Moving    bool // some probe has changed the cost
	Signs     Signs
	NoEffect  []int // variables
}

func (r *Recovery) newGlance(v *part.View) Glance {
	best := &v.Totals.Best
	g := Glance{Standing: r.Champion.compare(v, r.Settings, r.Attempting), X: slices.Clone(best.X), Wide: isSizeable(v)}
	there := best.Exists() && !v.Records.IsClearlyBetter(best.Cost)
	switch {
	case g.Standing == Trailing || !num.IsFinite(v.Records.Best):
		g.Signs = Unresolved
	case g.Standing == Leading && !there && hasSettled(v.Records):
		// Where the run did end may still show what held it.
		g.X, g.Wide, g.Signs, g.Astray, g.Queue = v.Space.Decoded(v.Distribution.Mean), false, Unresolved, true, continuous(v)
	case g.Standing == Leading && !there && !mayLeaveItsBest(v):
		g.Signs = Unresolved
	case r.Crawled:
		g.Signs = Crawling
	default:
		g.Signs, g.Queue = signsOfRun(v, r.Settings)|signIf(Narrow, g.Standing == Matching), continuous(v)
		g.Signs |= signIf(Unresolved, hasRunOutOfDigits(v, r.Settings, r.Height))
	}
	return g
}

// mayLeaveItsBest reports whether the best point is the run's own, and the run of a kind whose
// costs jump about to the end. That its last generations are worse then says nothing.
func mayLeaveItsBest(v *part.View) bool {
	return (isRough(v) || v.Records.Reason == stop.Diverged) && v.Records.Best <= v.Totals.Best.Cost
}

func continuous(v *part.View) (coordinates []int) {
	for k := range v.Space.Free {
		if v.Space.IsContinuous(k) {
			coordinates = append(coordinates, k)
		}
	}
	return coordinates
}

// due returns the coordinates of the next round, which has about a population's worth of points.
func (g *Glance) due(v *part.View) []int {
	return g.Queue[:min(len(g.Queue), (v.Population.Lambda()+2)/3)]
}

// The probes of a coordinate. The near ones are in steps, and two on one side tell a kink
// from a bowl. The far ones are multiples of the variable.
var (
	nearProbes = [...]float64{-1, 1, 0.1}
	farProbes  = [...]float64{4, 31}
)

// Each pass has steps so many times as long as the one before.
const passes, lengthening = 3, 200

// probes returns the values at which to try coordinate k. centre is X in search coordinates.
func (g *Glance) probes(v *part.View, centre []float64, k int) (values []float64) {
	sp, j := v.Space, v.Space.Free[k]
	at := func(offset float64) float64 { return sp.Value(k, centre[k]+offset) }
	// So many deviations that the costs rise far above what the run resolved, and that the
	// variable itself changes by more than its rounding, also in the bend at a bound.
	step := 1000 * math.Sqrt(max(1, float64(sp.Dimension())/4)) * math.Pow(lengthening, float64(g.Pass)) * v.Distribution.Deviation(k)
	limit := sp.Ceiling[k] * sp.Unit[k]
	for step > 0 && step < limit && math.Abs(at(step)-at(0)) < 1e-11*math.Abs(g.X[j]) {
		step *= 4
	}
	for _, probe := range nearProbes {
		values = append(values, at(probe*min(step, limit)))
	}
	lower, upper := sp.Variables.Range(j)
	if sp.Variables.Kind(j) == space.Periodic {
		return values // it has no far end
	}
	if far := farProbes[1] * g.X[j]; g.Wide && g.Pass == 0 && far > lower && far < upper && math.Abs(g.X[j]) > v.Spread(k) && !g.isBlocked(v, k, []float64{far}) {
		values = append(values, farProbes[0]*g.X[j], far)
	}
	return values
}

// moved returns X with another value of coordinate k.
func (g *Glance) moved(v *part.View, k int, value float64) []float64 {
	x := slices.Clone(g.X)
	x[v.Space.Free[k]] = value
	return x
}

// points returns the next round. The first begins with X, and may end with the mean and
// its mirror image.
func (g *Glance) points(v *part.View) (points [][]float64) {
	if !g.Centre.Evaluated {
		points = append(points, g.X)
	}
	centre := v.Space.Encoded(g.X)
	for _, k := range g.due(v) {
		values := g.probes(v, centre, k)
		for _, value := range values {
			points = append(points, g.moved(v, k, value))
		}
		points = append(points, g.slides(v, k, values)...)
	}
	if !g.Centre.Evaluated && len(g.Queue) > 0 && isAtZero(v, g.Queue) {
		for _, side := range [...]float64{-1, 1} {
			for _, k := range g.Queue {
				centre[k] = side * v.Distribution.Mean[k]
			}
			points = append(points, v.Space.Decoded(centre))
		}
	}
	return points
}

// isAtZero reports whether the steps have become small without telling the mean from zero.
// The optimum is then either there, and the mean as good as its mirror image,
// or on a still smaller scale.
func isAtZero(v *part.View, coordinates []int) bool {
	for _, k := range coordinates {
		if deviation := v.Distribution.Deviation(k); math.Abs(v.Distribution.Mean[k]) > 1e3*deviation || deviation < 1e-30*v.Home.Size(k) {
			return false
		}
	}
	return v.Records.Reason == stop.StepTolerance && !v.Space.IsOnTrialByFactors()
}

// receive takes that round, and reports whether it was the last.
func (g *Glance) receive(v *part.View) (done bool) {
	outcomes, due := v.Outcomes, g.due(v)
	if !g.Centre.Evaluated {
		g.Centre, outcomes = outcomes[0], outcomes[1:]
		g.Noisy = slices.Equal(g.X, v.Totals.Best.X) && v.Records.Discrepancy(v.Totals.Best.Cost, g.Centre.Cost, 1e-9) > 0
	}
	centre := v.Space.Encoded(g.X)
	for _, k := range due {
		values := g.probes(v, centre, k)
		size, slides := len(values), len(g.slides(v, k, values))
		if size+slides > len(outcomes) {
			continue
		}
		if g.isBlocked(v, k, values[:len(nearProbes)]) {
			g.examineBlocked(v, outcomes[:len(nearProbes)], outcomes[size:size+slides])
		} else {
			g.examine(v, k, outcomes[:size])
		}
		outcomes = outcomes[size+slides:]
	}
	if len(outcomes) == 2 {
		a, b := outcomes[0].Cost, outcomes[1].Cost
		g.Signs |= signIf(Unresolved, math.Abs(a-b) > 1e-8*v.Records.LastGap+resolution*math.Abs(a))
	}
	g.Queue = g.Queue[len(due):]
	if len(g.Queue) == 0 {
		g.Queue, g.Faint, g.Pass = g.Faint, nil, g.Pass+1
	}
	if len(g.Queue) > 0 && !g.Noisy {
		return false
	}
	slices.Sort(g.NoEffect)
	switch {
	case g.Astray:
		g.Signs, g.NoEffect = g.Signs&(Kinked|Unresolved), nil
	case g.Signs.has(Idle) && v.Space.IsOnTrialByFactors():
		// By factors, a variable also loses its effect on the way to a sign that it cannot reach.
		g.Signs = g.Signs&(Shallow|Far) | Unresolved
		g.NoEffect = slices.DeleteFunc(g.NoEffect, func(j int) bool { return math.Abs(g.X[j]) <= negligible*math.Abs(v.Home.X0[j]) })
		if g.Standing != Leading {
			g.Standing = Trailing
		}
	case len(due) > 0 && !g.Moving && !v.Space.HasCells():
		g.Signs |= Level
	case g.Signs == Far && !g.Saturates:
		g.Signs = 0 // where the costs grow in all directions, nothing has run away
	}
	return true
}

// examine reads the probes of coordinate k.
func (g *Glance) examine(v *part.View, k int, at []cma.Outcome) {
	centre := g.Centre.Cost
	// A convex function rises ten times as much at the farther probe, or more.
	if far := at[len(nearProbes):]; len(far) > 0 && !far[0].Infeasible && !far[1].Infeasible {
		first, second := far[0].Cost-centre, far[1].Cost-centre
		g.Saturates = g.Saturates || second < 4*first
		// A sum of squares is then a poor fit. Other costs give no such measure.
		g.Signs |= signIf(Shallow, second < 4*first && second < 20*centre)
	}

	below, above, near := at[0].Cost-centre, at[1].Cost-centre, at[2].Cost-centre
	rise, floor := max(math.Abs(below), math.Abs(above)), resolution*math.Abs(centre)
	isBound := func(o cma.Outcome) bool { return !slices.Equal(o.Constraints, g.Centre.Constraints) }
	if rise <= 300*floor && g.Pass+1 < passes && !isBound(at[0]) {
		g.Faint = append(g.Faint, k)
		return
	}
	if v.Records.HasNarrowed(1e-6) {
		floor += min(v.Records.LastGap, 1e-3*rise)
	}
	idle := false
	for _, o := range at[:2] {
		level := math.Abs(o.Cost-centre) <= floor
		idle, g.Moving = idle || level && !isBound(o), g.Moving || !level
		g.Signs |= signIf(Sloping, o.Cost < centre-30*floor && !o.Infeasible)
	}
	if idle {
		g.Signs |= Idle
		g.NoEffect = append(g.NoEffect, v.Space.Free[k])
	}
	g.Signs |= signsOfRises(below, above, near, floor)
}

// signsOfRises reads by how much the costs rise at the near probes.
func signsOfRises(below, above, near, floor float64) Signs {
	// The second divided differences over (-1, 0, 1) and (-1, 0, 0.1) are equal on a
	// parabola. At a kink, whatever its two slopes, the latter is 1.8 times the former.
	wide, narrow := (below+above)/2, (below+10*near)/1.1
	return signIf(Kinked, narrow > 1.3*wide+30*floor) | signIf(Walled, !num.IsFinite(below+above+near))
}

// resolution is the share of a cost that the rounding of a long calculation can change.
const resolution = 1e-13
