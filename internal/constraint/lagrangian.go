// Package constraint ranks a population under constraints, by an augmented Lagrangian
// (Atamna, Auger and Hansen 2017, "Linearly Convergent Evolution Strategies via
// Augmented Lagrangian Constraint Handling").
//
// Its rules compare a constraint's values only with their own spread over the
// population, so no constant depends on the units of a constraint or the objective. The
// constants are empirical, from the problems of bench/constrained.
package constraint

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/robust"
	"github.com/cmaes/cmaes/internal/stop"
)

// State is the state of a Lagrangian, which belongs to one run.
type State struct {
	Terms   []Term
	Unit    float64   // of the penalties: the first spread of the costs
	Centre  []float64 // the constraints at the mean
	Level   float64   // their penalty, by the terms that ranked the latest generation
	Unseen  int       // generations since a sample was found feasible
	Claimed int       // the generation in which the run first seemed to end outside, or zero
}

// A Lagrangian adds a penalty for each constraint to the costs, and adapts the penalties
// until their lowest point is the constrained optimum.
type Lagrangian struct {
	*State
	Noisy bool // the mean is evaluated beside each population
}

var _ part.Ranker = Lagrangian{}

func (l Lagrangian) Begin(*part.View) *part.Advice {
	*l.State = State{}
	return nil
}

func (Lagrangian) Select(_ *part.View, rows []int) []int { return rows }

func (l Lagrangian) Score(v *part.View, costs []float64) (bool, *part.Advice) {
	outcomes := v.Population.Outcomes
	rows := l.read(outcomes)
	if l.Noisy {
		l.gradeVarying(v.Population)
	}
	anyUsable := slices.ContainsFunc(rows, func(values []float64) bool { return values != nil })
	l.dropMarkers(rows)
	l.dropRefused(rows, outcomes, v.Totals.Best.Exists())
	l.standIn(costs, outcomes, rows, v.Records.Best)
	near := inMeansCell(v, rows)
	l.prepare(costs, rows, near, v.Distribution.Widest > 1.5)
	for row, values := range rows {
		costs[row] = num.Cost(1, costs[row]+l.Penalty(values))
	}
	order := num.Ranked(costs)
	// The penalties have changed under the records that the monitor keeps.
	shift := stop.Shift{Delta: l.Penalty(l.Centre) - l.Level, Lowest: costs[order[0]], Descent: l.Unit}
	if near[order[0]] == nil {
		near = rows
	}
	advice := part.Advice{Shift: &shift}
	if l.Noisy {
		extras := l.readExtras(v.Population.ExtraOutcomes, rows)
		advice.ExtraCosts = l.priceExtras(v.Population, extras)
		l.update(v, l.atMean(extras))
	} else {
		l.update(v, l.atParents(v, order, near))
	}
	if anyUsable {
		for c := len(l.Terms) - 2*v.Totals.Counts.Equalities; c < len(l.Terms); c += 2 {
			net(&l.Terms[c], &l.Terms[c+1])
		}
	}
	return true, &advice
}

// read returns the constraint values by row, nil where they do not say how far the
// sample is from feasible.
func (l Lagrangian) read(outcomes []cma.Outcome) [][]float64 {
	rows := make([][]float64, len(outcomes))
	l.Unseen++
	for row, o := range outcomes {
		if isUsable(o.Constraints) {
			rows[row] = o.Constraints
			l.Terms = append(l.Terms, make([]Term, len(o.Constraints)-len(l.Terms))...)
		}
		if o.Evaluated && !o.Infeasible {
			l.Unseen = 0
		}
	}
	return rows
}

// isUsable reports whether constraint values say how far a point is from feasible.
func isUsable(values []float64) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(g float64) bool { return !(g < math.MaxFloat64) })
}

// dropMarkers removes the samples at which a constraint gave a huge number to mark a
// failure, which would swamp every scale.
func (l Lagrangian) dropMarkers(rows [][]float64) {
	for c := range l.Terms {
		lowest, highest := math.Inf(1), math.Inf(-1)
		for _, values := range rows {
			if values != nil {
				lowest, highest = min(lowest, values[c]), max(highest, values[c])
			}
		}
		if num.IsFinite(lowest) && highest <= 1e6*math.Abs(lowest) {
			continue // nothing stands out, which spares a sort
		}
		all := column(nil, rows, c)
		if usual := robust.Trimmed(all); len(usual) < len(all) {
			for row, values := range rows {
				if values != nil && values[c] > max(0, usual[len(usual)-1]) {
					rows[row] = nil
				}
			}
		}
	}
}

// dropRefused removes the samples that break a constraint which only says yes or no, so
// that they count as failed. Its penalty would be level outside, where the objective
// would lead the run away for good. While there is nowhere to retreat to, and no sample
// meets it, the objective and the other constraints remain the only guides.
func (l Lagrangian) dropRefused(rows [][]float64, outcomes []cma.Outcome, canRetreat bool) {
	for row, values := range rows {
		if outcomes[row].Evaluated {
			for c, g := range values {
				l.Terms[c].Answers.note(g)
			}
		}
	}
	for c := range l.Terms {
		t := &l.Terms[c]
		meets := func(values []float64) bool { return values != nil && values[c] <= 0 }
		if t.Answers.Graded || !t.Answers.HasNo || !canRetreat && !slices.ContainsFunc(rows, meets) {
			continue
		}
		*t = Term{Unit: t.Unit, Answers: t.Answers}
		for row, values := range rows {
			if !meets(values) {
				rows[row] = nil
			}
		}
	}
}

// standIn gives a cost to the infeasible samples at which the objective failed, as it
// may outside its domain. They rank last, in the order of their penalties. If all
// failed they start from the run's best cost, so that they set no false record.
func (l Lagrangian) standIn(costs []float64, outcomes []cma.Outcome, rows [][]float64, best float64) {
	for row, o := range outcomes {
		if o.Infeasible && rows[row] == nil || math.IsInf(costs[row], -1) {
			costs[row] = math.Inf(1)
		}
	}
	worst := 0.0
	switch finite := robust.Finite(costs); {
	case len(finite) > 0:
		worst = slices.Max(finite)
	case l.Unseen == 0:
		return // it fails inside too
	case l.Unit > 0 && num.IsFinite(best):
		worst = best
	}
	for row, o := range outcomes {
		if o.Infeasible && rows[row] != nil && !num.IsFinite(costs[row]) {
			costs[row] = worst
		}
	}
}

// prepare shows each term its values. lost says that the steps have outgrown sigma0.
func (l Lagrangian) prepare(costs []float64, rows, near [][]float64, lost bool) {
	spread := 0.0
	if finite := robust.Trimmed(robust.Sorted(costs)); len(finite) > 0 {
		spread = max(robust.Spread(finite), (finite[len(finite)-1]-finite[0])/8)
	}
	if l.Unit == 0 {
		// While the objective is flat the penalties alone decide, in any unit.
		l.Unit = spread
	}
	if spread == 0 {
		spread = 1
	} else {
		spread /= l.Unit
	}
	inside, stiffest := margin(l.Terms), stiffness
	if l.Noisy {
		inside, stiffest = 0, noisyStiffness
	}
	var all, nearby []float64
	for c := range l.Terms {
		all = column(all, rows, c)
		if &near[0] == &rows[0] {
			nearby = all
		} else {
			nearby = column(nearby, near, c)
		}
		l.Terms[c].prepare(all, nearby, spread, inside, stiffest, lost)
	}
}

// column returns the finite values of constraint c, ascending, in room if they fit.
func column(room []float64, rows [][]float64, c int) []float64 {
	values := slices.Grow(room[:0], len(rows))
	for _, row := range rows {
		if row != nil && num.IsFinite(row[c]) {
			values = append(values, row[c])
		}
	}
	robust.Sort(values)
	return values
}

// inMeansCell returns rows without the samples that differ from the mean in a discrete
// variable. Their values lie a whole step away, and say nothing of how closely the
// other variables follow a boundary.
func inMeansCell(v *part.View, rows [][]float64) [][]float64 {
	sp := v.Space
	if !sp.HasCells() {
		return rows
	}
	near, mean, x := slices.Clone(rows), sp.Decoded(v.Distribution.Mean), make([]float64, len(sp.X0))
	for row := range near {
		v.Population.Point(x, row, sp)
		if !sp.InSameCell(x, mean) {
			near[row] = nil
		}
	}
	return near
}

// Penalty returns what the present terms add to the cost of a point with these
// constraint values. It is zero until a generation has shown some.
func (l Lagrangian) Penalty(values []float64) (sum float64) {
	for c, g := range values[:min(len(values), len(l.Terms))] {
		sum += l.Terms[c].penalty(g)
	}
	if l.Unit > 0 {
		sum *= l.Unit
	}
	return sum
}

// atParents returns the parents' weighted values, which stand for those at the next mean; or nil.
func (l Lagrangian) atParents(v *part.View, order []int, rows [][]float64) []float64 {
	centre, total := make([]float64, len(l.Terms)), 0.0
	for rank, weight := range v.Population.Weights {
		if values := rows[order[rank]]; values != nil {
			total += weight
			for c, g := range values {
				centre[c] += weight * g
			}
		}
	}
	if total == 0 {
		return nil
	}
	floats.Scale(1/total, centre)
	return centre
}

// update adapts the terms to the values at the mean, if there are any.
func (l Lagrangian) update(v *part.View, centre []float64) {
	if centre == nil {
		return
	}
	l.Level = l.Penalty(centre)
	for c, g := range centre {
		l.Terms[c].update(g, v.Space.Dimension())
	}
	l.Centre = centre
}

// Review deals with a run that has settled outside the feasible set. It gets as long
// again for the penalties to draw it in, and then ends without a claim of convergence.
func (l Lagrangian) Review(v *part.View) *part.Advice {
	if !v.Records.Fresh || !v.Records.Reason.Converged() || l.Unseen <= v.Limits.Window {
		return nil
	}
	generation := v.Distribution.Generation
	l.Claimed = cmp.Or(l.Claimed, generation)
	if generation < 2*l.Claimed {
		return &part.Advice{Reopen: true}
	}
	return &part.Advice{End: stop.Stagnation}
}

func (l Lagrangian) IsSound(v *part.View) bool {
	return (len(l.Terms) == 0 || len(l.Terms) == v.Totals.Counts.Total()) && len(l.Centre) <= len(l.Terms)
}
