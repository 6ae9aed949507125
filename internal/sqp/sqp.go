// Package sqp solves smooth constrained problems by models of their values, beside the
// population: sequential quadratic programming (Powell 1978, "A Fast Algorithm for
// Nonlinearly Constrained Optimization Calculations").
//
// A descent begins after a run's first generation, and again from its mean once it has
// narrowed. The run goes on meanwhile, with its wider view, and is all that is left where no
// model fits. When two descents agree, or one follows the run's end, the run settles there.
//
// The constants are empirical, from the constrained problems of bench/verdict below seed 1000,
// and COCO's bbob-constrained instances 4 to 9.
package sqp

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/stop"
)

// State is the state of a solver, which belongs to one run.
type State struct {
	Descent Descent
	Wait    int  // the generation before which no descent begins
	Owed    bool // the run has ended, and one is to follow
	Cutting bool // the next one is to use a bundle
	Began   int  // the evaluations made before the present one

	Costs []float64 // with which the descents of this run have converged
}

// A Solver starts descents, and settles the run where they end.
type Solver struct {
	part.BaseSource
	*State

	// Eager starts the first descent from x0, for a caller who grudges every evaluation. A
	// generation first would break the ties of a symmetric x0.
	Eager bool
}

var _ part.Source = Solver{}

// These limits keep the models' time and memory near those of a full covariance matrix.
const mostVariables, mostEntries = 300, 1 << 22

func (Solver) Name() string { return "descent" }

func (s Solver) Begin(*part.View) *part.Advice {
	*s.State = State{}
	return nil
}

func (s Solver) Review(v *part.View) *part.Advice {
	if r := v.Records; r.Fresh || !r.HasEnded() {
		s.Owed = r.Fresh && r.Reason != stop.Diverged && isWithinLimits(v)
	}
	return nil
}

func isWithinLimits(v *part.View) bool {
	n := len(v.Space.Free) - len(v.Space.Discrete)
	return n > 0 && n <= mostVariables && n*v.Totals.Counts.Total() <= mostEntries
}

func (s Solver) Holds(*part.View) bool { return s.Owed || s.Descent.Stage != idle }

// isDue reports whether a descent should begin. After one has converged, the run gets the
// time to choose a basin of its own.
func (s Solver) isDue(v *part.View) bool {
	d := v.Distribution
	switch {
	case s.Owed:
		return true
	case v.Records.HasEnded() || d.Generation < max(num.Count(!s.Eager), s.Wait) || !isWithinLimits(v):
		return false
	}
	return len(s.Costs) == 0 || hasNarrowed(v) || d.Generation >= max(200, 10*v.Limits.Window)
}

// hasNarrowed reports whether the continuous steps have fallen to a hundredth.
func hasNarrowed(v *part.View) bool {
	for k, unit := range v.Space.Unit {
		if v.Distribution.Deviation(k) > 0.01*unit && v.Space.IsContinuous(k) {
			return false
		}
	}
	return true
}

func (s Solver) Propose(v *part.View, _ *random.Generator) *part.Proposal {
	if s.Descent.Stage == idle {
		if !s.isDue(v) {
			return nil
		}
		x := v.Space.Decoded(v.Distribution.Mean)
		if best := &v.Totals.Best; len(s.Costs) == 0 && best.Exists() && !best.Explored {
			x = slices.Clone(best.X)
		}
		s.Descent, s.Owed, s.Began = newDescent(v, x), false, v.Totals.Evaluations
		s.Descent.Bundle.InUse = s.Cutting
	}
	// The short reach keeps a run that revisits such a point in its basin.
	return &part.Proposal{Points: s.Descent.points(v.Space), Reach: 0.01}
}

func (s Solver) Receive(v *part.View, points [][]float64, _ []float64) *part.Advice {
	d := &s.Descent
	converged := d.receive(v.Space, points, v.Outcomes)
	if d.Stage != idle {
		return nil
	}
	generation, spent := v.Distribution.Generation, v.Totals.Evaluations-s.Began
	if !converged || d.restsOnKink(v.Space) {
		// Descents that fail take a third of the evaluations at most, and ever less.
		s.Wait = generation + max(1, generation, 2*spent/v.Population.Lambda())
		s.Cutting = !s.Cutting && len(d.Values) > 1
		return nil
	}
	cost := d.Values[0] * d.Units[0]
	gap := 1e-12*math.Abs(cost) + 1e-16*d.Units[0]
	agrees := slices.ContainsFunc(s.Costs, func(earlier float64) bool { return math.Abs(cost-earlier) <= 1e3*gap })
	s.Costs, s.Wait = append(s.Costs, cost), generation+max(generation/4, v.Limits.Window/2)
	if !agrees && !v.Records.HasEnded() {
		return nil
	}
	return &part.Advice{Moves: d.settled(v), Settle: &stop.Settlement{Cost: cost, Gap: gap, Descent: d.Units[0]}, End: stop.ValueTolerance}
}

// settled returns the moves that leave the run at the descent's end, as if it had converged there.
func (d *Descent) settled(v *part.View) (moves []cma.Move) {
	g, size := v.Space.Encoded(d.X), 0.0
	for k := range v.Space.Free {
		moves = append(moves, cma.Move{K: k, Mean: g[k], Factor: 1})
	}
	for _, k := range d.Coordinates {
		size = max(size, math.Abs(d.X[v.Space.Free[k]])/v.Unit(k))
	}
	for i, k := range d.Coordinates {
		// A run that is still wide has lent the descent scales beyond those of its end, and
		// steps on such a scale would pass for a point that was never resolved.
		scale := min(d.Scales[i], scaleFor(max(1, size))*v.Unit(k))
		if factor := 1e-7 * scale / (math.Abs(v.Space.Slope(k, g[k])) * v.Distribution.Deviation(k)); num.IsPositive(factor) {
			moves[k].Factor = factor
		}
	}
	return moves
}

func (s Solver) IsSound(v *part.View) bool { return s.Descent.isSound(v) }
