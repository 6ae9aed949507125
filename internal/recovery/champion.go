package recovery

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
)

// A Champion is the best point as it was last examined.
type Champion struct {
	X         []float64 // nil for none
	Cost      float64
	Tolerance float64   // within which another cost is the same
	Steps     []float64 // on the scale of the point, by coordinate
	Reason    stop.Reason
	Signs     Signs
	Sizeable  bool

	Agreed   bool // an attempt has ended with its cost
	Meetings int  // the attempts that have ended at its place, too
	Returns  int  // or close by, which is all that a plateau allows

	// Variables.
	NoEffect []int
	Inert    bool  // a scan has found none of them to have an effect anywhere
	Stranded bool  // or one to lie on a plateau among others
	Endless  []int // those of them that have one further in, and none all the way out
	Far      []int // those that were far out in all runs that agree
}

// A Standing is how a run compares with the champion.
type Standing int

// The standings.
const (
	Leading  Standing = iota // it has found a better point
	Meeting                  // it has come to the same place from afar
	Matching                 // or to the same cost
	Trailing
)

// tolerance returns how closely the run has determined its cost.
func tolerance(v *part.View, s *settings.Settings) float64 {
	if isRough(v) {
		return 10 * v.Records.LastGap
	}
	t := 100 * resolution * math.Abs(v.Totals.Best.Cost)
	if !v.Space.IsAllDiscrete() && v.Records.HasNarrowed(max(1e-9, s.TolValue, s.TolStep)) && isResolved(v, s) {
		t += 1e3 * v.Records.LastGap
	}
	return t
}

// compare returns the standing of the run that has ended.
//
// Runs that stall on a ridge end wherever chance leaves them, so two that agree have not.
// That holds if they agree far more closely than the second began.
func (c *Champion) compare(v *part.View, s *settings.Settings, isAttempt bool) Standing {
	if c.X == nil || !num.IsFinite(c.Cost) {
		return Leading
	}
	r, t := v.Records, min(c.Tolerance, tolerance(v, s))
	difference, descent := math.Abs(r.Settled.Low-c.Cost), r.First-c.Cost
	same := difference <= t && (descent >= 1e5*t || c.Signs.has(Idle|Rough|Level))
	near := max(1e-7, 100*s.TolStep)
	// The closer two runs are in place, the less close they need be in cost.
	areTogether := func(apart float64) bool {
		return same && apart <= 3e3*near || difference <= 0.1*near*descent && apart <= 100*near ||
			difference <= 100*near*descent && apart <= near
	}
	apart, apartInEffect := c.distance(v)
	switch gain := c.Cost - v.Totals.Best.Cost; {
	case isAttempt && areTogether(apart):
		return Meeting
	case isAttempt && (same || areTogether(apartInEffect) || difference <= c.Tolerance && apartInEffect <= near):
		return Matching
	case gain > c.Tolerance || gain > t && !r.IsClearlyBetter(v.Totals.Best.Cost) || !isAttempt && difference <= t:
		return Leading
	}
	return Trailing
}

// distance returns how far from the champion the run has ended, in the champion's steps: in
// all variables, and in those that have an effect. The latter is infinite if none has.
func (c *Champion) distance(v *part.View) (all, effective float64) {
	end, counted := v.Space.Decoded(v.Distribution.Mean), 0
	for k, j := range v.Space.Free {
		apart := math.Abs(end[j]-c.X[j]) / c.Steps[k]
		all = max(all, apart)
		if _, idle := slices.BinarySearch(c.NoEffect, j); !idle {
			effective, counted = max(effective, apart), counted+1
		}
	}
	if counted == 0 {
		return all, math.Inf(1)
	}
	return all, effective
}

// take books a run that does not trail, with what the glance has shown.
func (c *Champion) take(v *part.View, g *Glance, s *settings.Settings) {
	far := farOut(v, v.Space.Decoded(v.Distribution.Mean))
	if g.Standing == Leading {
		*c = Champion{Far: far}
	}
	if c.X != nil {
		apart, _ := c.distance(v)
		c.Returns += num.Count(apart <= 0.1)
	}
	c.X, c.Cost = slices.Clone(v.Totals.Best.X), v.Totals.Best.Cost
	c.Far = slices.DeleteFunc(c.Far, func(j int) bool { return !slices.Contains(far, j) })
	// Equal costs in two places are chance if the costs still fall from there.
	c.Agreed = c.Agreed || g.Standing == Meeting || g.Standing == Matching && !g.Signs.has(Sloping|Crawling|Unresolved)
	c.Meetings += num.Count(g.Standing == Meeting)
	if g.Standing != Leading && g.Signs.blindness() > c.Signs.blindness() {
		return
	}
	c.Tolerance, c.Reason, c.Signs, c.NoEffect = tolerance(v, s), v.Records.Reason, g.Signs, g.NoEffect
	c.Sizeable = isSizeable(v)
	c.Steps = make([]float64, v.Space.Dimension())
	for k := range v.Space.Free {
		c.Steps[k] = min(max(c.step(v, k), math.SmallestNonzeroFloat64), math.MaxFloat64)
	}
}

// step returns half the size of a variable, or if that is lost in the run's steps, half its
// way from x0.
func (c *Champion) step(v *part.View, k int) float64 {
	j := v.Space.Free[k]
	x, way := math.Abs(c.X[j]), math.Abs(c.X[j]-v.Space.X0[j])
	switch least := 1e3 * v.Spread(k); {
	case v.Space.IsByFactors(k) && !v.Home.IsByFactors(k) && x < 1e-6*math.Abs(v.Space.Base[k]) && !(x > least):
		return max(math.Abs(v.Space.Base[k]), way) / 2 // it has vanished, perhaps for want of the other sign
	case !isNil(v, k) && (x > least || c.Sizeable && c.Signs.has(Idle|Narrow) || c.Signs.has(Level|Crawling|Unresolved)):
		return x / 2
	case way > least:
		return way / 2
	}
	return v.Home.Size(k)
}

// noteScan books a scan that has not moved the champion.
func (c *Champion) noteScan(s *Scan) {
	isIdle := func(j int) bool { return slices.Contains(c.NoEffect, j) }
	c.Endless, c.Stranded = s.Endless, c.Sizeable && slices.ContainsFunc(s.Concave, isIdle)
	c.Inert = len(c.NoEffect) > 0 && !slices.ContainsFunc(s.Effective, isIdle)
}

// patience returns how many futile attempts the champion must see off, unless it is proven.
// Variables that are simply unused hide no plateau, and nor does a cost of next to nothing.
// A plateau far out is no trap if the first run and all attempts have ended in one clear bowl.
// A small one to which all attempts return is the bottom of a bowl whose costs are rounded.
func (c *Champion) patience(attempts int) int {
	switch {
	case c.Agreed && c.Signs.has(Rough) && !c.Signs.has(Shallow), c.Signs == Shallow && c.Meetings == attempts:
		return 1
	case c.Agreed && c.Signs.has(Level) && c.Returns == attempts:
		return 3
	case c.Agreed && c.Signs&^(Kinked|Idle|Narrow|Far|Level) == 0 && (c.Inert || !c.Sizeable && !c.Signs.has(Level)):
		return 3
	}
	return mostFutile
}

// isProven reports whether the champion needs no further attempt. Where there are plateaus,
// runs may agree and yet be wrong.
func (c *Champion) isProven(first bool) bool {
	switch {
	case c.Signs.has(Idle | Shallow | Rough | Level | Crawling | Unresolved):
		return false
	case c.Signs.has(Narrow|Far) && c.Sizeable:
		return c.Meetings > 0
	}
	return c.Agreed || first && c.Signs == 0
}

// overflowed returns the variables that only the largest number has stopped. Runs that meet
// there have found no optimum.
func (c *Champion) overflowed() (variables []int) {
	for j, x := range c.X {
		if math.Abs(x) == math.MaxFloat64 && slices.Contains(c.Far, j) {
			variables = append(variables, j)
		}
	}
	return variables
}

// runaway returns the variables for which no optimum is in sight.
func (c *Champion) runaway() (variables []int) {
	if overflowed := c.overflowed(); len(overflowed) > 0 {
		return overflowed
	}
	isIdle := func(j int) bool { return slices.Contains(c.NoEffect, j) }
	if c.Reason == stop.Diverged && c.Signs.has(Sloping) {
		return slices.DeleteFunc(slices.Clone(c.Far), isIdle)
	}
	variables = slices.DeleteFunc(slices.Clone(c.Endless), func(j int) bool { return !isIdle(j) })
	if c.Signs.has(Far) && c.Meetings == 0 && !c.Inert && (c.Signs.has(Shallow) || !c.Signs.has(Idle)) {
		variables = append(variables, c.Far...)
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

// verdict returns what can be said of the champion once the attempts are over.
func (c *Champion) verdict(first bool) stop.Reason {
	switch {
	case c.Signs.has(Level):
		return stop.Flat
	case len(c.runaway()) > 0:
		return stop.Diverged
	case !c.isProven(first) && (!c.Agreed || c.Signs.has(Rough|Crawling|Unresolved) || (c.Signs.has(Shallow) || c.Stranded) && c.Meetings == 0):
		return stop.Stagnation
	case c.Reason.Converged():
		return c.Reason
	}
	return stop.ValueTolerance
}
