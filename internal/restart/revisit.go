package restart

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

// Revisit follows a run that has settled somewhere clearly worse than a point that no
// run has explored. To stop there would be to call that point an optimum when it is only
// a lucky sample. It has no state.
type Revisit struct {
	part.Base
	Settings *settings.Settings
	Stalled  bool // follow a run that has stagnated, too
}

var (
	_ part.Successor = new(Revisit)
	_ part.Ranker    = new(Revisit)
)

func (r *Revisit) Follows(v *part.View) bool {
	reason, best := v.Records.Reason, &v.Totals.Best
	settled := reason.Converged() || reason == stop.Flat || reason == stop.Stagnation && r.Stalled
	return settled && v.Records.HasMissed(best)
}

// Next starts with steps well below those that found the point, to stay in its basin.
func (r *Revisit) Next(v *part.View, _ *random.Generator) part.Start {
	from, best := Plain(r.Settings, v.Space), &v.Totals.Best
	from.Origin, from.Sigma = v.Space.Encoded(best.X), min(max(best.Reach/10, space.MinDeviation), 1)
	from.Earlier = stop.Stagnation // unless this run settles there
	return from
}

func (*Revisit) Select(_ *part.View, rows []int) []int { return rows }

// Score looks for a generation that has seen only a plateau above the point, such as a
// constant penalty for failure. Its samples count as failures, which make the run close in.
func (*Revisit) Score(v *part.View, costs []float64) (bool, *part.Advice) {
	best := &v.Totals.Best
	revisiting := best.Explored && math.IsInf(v.Records.Rival, 1)
	// A run that has converged elsewhere ties too. Led back to the point, it would seem to confirm it.
	if revisiting && !v.Records.HasNarrowed(1e-3) && costs[0] > best.Cost && slices.Min(costs) == slices.Max(costs) {
		floats.AddConst(math.Inf(1), costs)
	}
	return true, nil
}
