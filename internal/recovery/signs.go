package recovery

import (
	"cmp"
	"math"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/shape"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

// Signs are reasons to doubt that a point is an optimum.
type Signs int

// The signs. From Level on they say how little the run has seen, the last least.
const (
	Sloping    Signs = 1 << iota // a probe found a better point
	Kinked                       // the costs rise like a kink, not like a bowl
	Walled                       // a probe failed
	Coupled                      // discrete variables may have to move together
	Idle                         // a variable has no effect, to one side at least
	Narrow                       // a direction has next to none
	Shallow                      // far out the costs level off, not much higher
	Far                          // the point is orders of magnitude beyond x0
	Rough                        // the costs vary from point to point as noise does
	Level                        // no variable has any effect
	Stalled                      // the run ended without settling
	Crawling                     // it was still on its way
	Unresolved                   // it never came close to the point, or its steps stayed too long
)

func (s Signs) has(some Signs) bool { return s&some != 0 }

// blindness orders runs by how little they have seen.
func (s Signs) blindness() Signs { return s / Level }

func signIf(sign Signs, condition bool) Signs { return sign * Signs(num.Count(condition)) }

// signsOfRun returns those that the way in which a run ended gives, without any probe.
func signsOfRun(v *part.View, s *settings.Settings) Signs {
	r, axes := v.Records, v.Distribution.Shape.Spectrum()
	// Chance stretches a direction that is truly flat beyond this, and a rotated
	// ellipsoid of condition 1e8 stays below it.
	const narrow = 3e4
	return signIf(Rough, isRough(v)) | signIf(Unresolved, r.Reason.Converged() && !isResolved(v, s)) | signIf(Stalled, !hasSettled(r)) |
		signIf(Level, r.Reason == stop.Flat && !r.HasNarrowed(1e-5)) | signIf(Narrow, isFull(v) && axes[len(axes)-1] > narrow*axes[0]) |
		signIf(Far, isSizeable(v) && len(farOut(v, v.Totals.Best.X)) > 0)
}

// isFull reports whether the run learns every correlation.
func isFull(v *part.View) bool {
	_, full := v.Distribution.Shape.(*shape.Full)
	return full
}

// hasSettled reports whether a run has come to the bottom of something. There it is
// flat too, if its costs are exactly zero.
func hasSettled(r *stop.Records) bool {
	return r.Reason.Converged() || r.Reason == stop.Flat && r.HasNarrowed(1e-12)
}

// isRough reports whether a run has stalled with costs that still differ, but set no records.
func isRough(v *part.View) bool {
	r := v.Records
	return r.Reason == stop.Stagnation && r.RecordRate < 0.1 && !r.HasNarrowed(1e-9) && !v.Space.HasCells()
}

// isSizeable reports whether the best cost is far from zero, beside what the run resolved.
// A cost of next to nothing is seldom a poor local optimum.
func isSizeable(v *part.View) bool {
	return math.Abs(v.Totals.Best.Cost) > 100*float64(v.Space.Dimension())*v.Records.LastGap
}

// negligible leaves six digits to a variable of size 1e-16 whose sigma0 is 1e6.
const negligible = 1e-28

// isNil reports whether a coordinate of the best point is zero for all purposes: far below
// any size that x0 could stand for, or without one, sigma0. Such a variable could be
// refined for ever.
func isNil(v *part.View, k int) bool {
	j := v.Space.Free[k]
	x := math.Abs(v.Totals.Best.X[j])
	if v.Home.IsByFactors(k) {
		return false
	}
	return x <= negligible*math.Abs(v.Home.X0[j]) || x <= min(negligible*v.Home.Size(k), 1e3*v.Spread(k))
}

// farOut returns the variables that are a thousand times as large as in x0, or as their
// steps where that has a zero.
func farOut(v *part.View, x []float64) (variables []int) {
	for k, j := range v.Home.Free {
		// A period has no far end, nor has the range of a log scale.
		expected := v.Home.Variables.Kind(j) != space.Plain && v.Home.HasRange(k)
		if !expected && math.Abs(x[j]) > 1e3*cmp.Or(math.Abs(v.Home.X0[j]), v.Home.Size(k)) {
			variables = append(variables, j)
		}
	}
	return variables
}

// hasRunOutOfDigits reports whether a run has come to rest far out, far below the height at which
// the search began, with costs that have not settled. So ends a curved valley without a bottom,
// where it becomes narrower than rounding. Attempts meet there, and its walls are so steep that
// any gap is small beside their descent.
func hasRunOutOfDigits(v *part.View, s *settings.Settings, height float64) bool {
	r, depth := v.Records, -v.Totals.Best.Cost
	isUnsettled := r.Reason == stop.Stagnation || r.Reason.Converged() && r.LastGap > max(1e-9, 10*s.TolValue, 100*s.TolStep)*depth
	return isUnsettled && depth > 1e3*math.Abs(height) && !v.Space.HasCells() && len(farOut(v, v.Totals.Best.X)) > 0
}

// size returns the scale of the best point, in the run's units: how far it is from zero or from x0.
func size(v *part.View) (size float64) {
	for k, j := range v.Space.Free {
		x := v.Totals.Best.X[j]
		size = max(size, max(math.Abs(x), math.Abs(x-v.Space.X0[j]))/v.Unit(k))
	}
	return size
}

// isResolved reports whether the run has narrowed down its cost, or some variable beside
// that scale. If not, sigma0 was so large that its tolerances mean nothing.
func isResolved(v *part.View, s *settings.Settings) bool {
	return v.Space.IsAllDiscrete() || v.Records.LastGap <= max(1e-9, 10*s.TolValue)*math.Abs(v.Totals.Best.Cost) ||
		v.Distribution.Narrowest <= max(3e-7, 100*s.TolStep)*size(v)
}
