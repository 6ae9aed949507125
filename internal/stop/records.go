package stop

import (
	"math"

	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
)

// Records are the state of a monitor: what it has seen of a run, and concluded.
type Records struct {
	Reason Reason // why the run has ended, or Running
	Fresh  bool   // the latest generation is what ended it
	Start

	First        float64 // the best cost of the first generation whose costs differed
	Best, Median float64 // the lowest so far of a generation's best and median cost
	LastBest     int     // the generation that last lowered the best
	LastRecord   int     // the generation that last lowered either
	RecordRate   float64 // the share of recent generations that lowered the median
	LastGap      float64 // the latest nonzero gap between best and median
	Flats        int     // flat generations since Best was lowered
	Failures     int     // generations in a row without a finite cost
	Settled      Band
}

// Start is what a monitor is told when its run begins.
type Start struct {
	Origin      []float64 // the initial mean
	Generations int       // a limit on the run's length, or zero
	Rival       float64   // the cost that earlier runs reached, which this one must beat, or +Inf
	Earlier     Reason    // how the earlier run ended that found the best point
}

// A Band holds the costs of consecutive generations.
type Band struct {
	Low, High   float64
	Generations int
}

// NewRecords returns the records of a run that begins.
func NewRecords(from Start) Records {
	inf := math.Inf(1)
	return Records{Start: from, First: math.NaN(), Best: inf, Median: inf, LastGap: inf, Settled: Band{Low: inf, High: inf}}
}

// HasEnded reports whether the run has ended.
func (r *Records) HasEnded() bool { return r.Reason != Running }

// HasNarrowed reports whether the gap between a generation's costs has fallen
// to the given share of the run's whole descent.
func (r *Records) HasNarrowed(share float64) bool { return r.LastGap <= share*(r.First-r.Best) }

// IsClearlyBetter reports whether cost is below the latest generations' by more
// than they could resolve.
func (r *Records) IsClearlyBetter(cost float64) bool {
	margin := 1e-9 * math.Abs(r.Settled.Low)
	if num.IsFinite(r.LastGap) && r.HasNarrowed(1e-3) {
		margin += 1e3 * r.LastGap
	}
	return cost < r.Settled.Low-margin
}

// Discrepancy returns by how much a second cost at one point differs from the first, or zero if that
// may be rounding: a share of the cost itself, or that of terms as large as the run's first costs.
// The largest number is a common mark for a call that failed.
func (r *Records) Discrepancy(first, second, share float64) float64 {
	apart := math.Abs(second - first)
	if !(second < math.MaxFloat64) || !num.IsFinite(apart) || apart <= share*math.Abs(second) || apart < 1e-12*(r.First-r.Best) {
		return 0
	}
	return apart
}

// HasMissed reports whether the best point is new since the run began, and not within its
// reach: the run has been told of it as a rival, or is clearly worse.
func (r *Records) HasMissed(best *ledger.Best) bool {
	return !best.Explored && (best.Cost == r.Rival && r.Rival < r.Best || r.IsClearlyBetter(best.Cost))
}

// Standing returns how the run ended that found the best point, or settled on it.
func (r *Records) Standing(best *ledger.Best) Reason {
	confirms := !r.Earlier.Converged() && (r.Reason.Converged() || r.Reason == Flat) && !r.IsClearlyBetter(best.Cost)
	if !best.Explored || confirms {
		return r.Reason
	}
	return r.Earlier
}

// A Summary describes the finite costs of one generation.
type Summary struct {
	best, median, worst float64
	flat                bool // three quarters of them equal the best
}

// Summarize describes ranked costs, of which the best must be finite.
func Summarize(costs []float64, order []int) Summary {
	finite := len(order)
	for math.IsInf(costs[order[finite-1]], 1) {
		finite--
	}
	best := costs[order[0]]
	return Summary{
		best: best, median: costs[order[finite/2]], worst: costs[order[finite-1]],
		flat: finite > 1 && costs[order[finite*3/4]] == best,
	}
}
