package noise

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
)

// Estimation is the state of an estimator.
type Estimation struct {
	Latest, Champion Estimate // of the present run; and x0, or the best of earlier runs
	ChampionLeads    bool
	Assessed         int  // the evaluations made when an estimate was last renewed
	Hopeful          bool // the mean has just had a value as good as the target
	Task             Task // of the pending evaluations
	Next             Task // that the latest ones call for, unless it is Assess
	Closing          bool // the pending evaluations are the search's last
	Final            bool // the run has been assessed since it ended

	Outlier  Outlier
	Slopes   Slopes
	Approach Approach
	Inside   []float64 // a recent point that met the constraints, or nil

	Experience
}

// Experience is what outlasts a run.
type Experience struct {
	Started     bool // x0 has been assessed
	Scatter     Scatter
	Tails       Tails
	Constraints []Scatter

	// How often an estimate has looked as if it reached the target, and as if it met noisy constraints.
	TargetChecks, ConstraintChecks int
}

// An Estimator believes no sample: the result is the damper's average, evaluated afresh
// from time to time and at the end.
type Estimator struct {
	part.BaseSource
	*Estimation
	Damping   *Damping
	Modelling *Modelling
	Settings  *settings.Settings
	Binds     func(c int) bool // reports whether constraint c holds the search back; nil if none does
	Led       *bool            // a model chooses all points, and keeps the mean at its best; nil if none can
}

var (
	_ part.Source   = Estimator{}
	_ part.Reporter = Estimator{}
)

func (Estimator) Name() string { return "noise estimate" }

// Begin closes the books on any earlier run. It may also come in the middle of one, where
// a point with a single value is the answer until it is replaced, and no champion.
func (e Estimator) Begin(v *part.View) *part.Advice {
	best := *e.result()
	*e.Estimation = Estimation{Experience: e.Experience, Assessed: v.Totals.Evaluations}
	if best.Count > 1 || e.Started {
		e.Champion, e.ChampionLeads = best, best.X != nil
	} else {
		e.Latest = best
	}
	return nil
}

// candidate returns the present run's best guess at the optimum, in search coordinates.
func (e Estimator) candidate(v *part.View) []float64 {
	switch {
	case e.isLed(), v.Distribution.Generation == 0 && e.Modelling.Optimum == nil:
		return v.Distribution.Mean
	case e.Modelling.Optimum != nil:
		return e.Modelling.Optimum
	}
	return e.Damping.Average
}

func (e Estimator) isLed() bool { return e.Led != nil && *e.Led }

func (e Estimator) Review(v *part.View) *part.Advice {
	p := v.Population
	for _, outcomes := range p.Repeats() {
		e.Scatter.hear(costsOf(outcomes))
		for c := range e.constraints(v) {
			e.hearConstraint(c, valuesOf(outcomes, c))
		}
	}
	e.Outlier.seek(v, &e.Scatter)
	if len(e.constraints(v)) > 0 {
		e.Slopes.learn(v)
		e.noteInside(v)
	}
	e.Hopeful = slices.ContainsFunc(p.ExtraOutcomes, func(o cma.Outcome) bool { return e.Settings.MeetsTarget(o.Cost) })
	e.Final = e.Final && v.Records.HasEnded()
	return nil
}

func (e Estimator) Holds(v *part.View) bool {
	return !e.Final && (v.Totals.Best.Exists() || v.Totals.Counts.Known)
}

// Receive takes the evaluations that Propose has asked for.
func (e Estimator) Receive(v *part.View, points [][]float64, _ []float64) *part.Advice {
	switch e.Task {
	case Probe:
		e.steer(v)
	case Recheck:
		e.Outlier.settle(v, &e.Scatter)
	default:
		e.renew(v, points[0])
	}
	return nil
}

// renew makes an estimate of the outcomes at x.
func (e Estimator) renew(v *part.View, x []float64) {
	fresh := e.estimate(v, x)
	e.Assessed, e.Next, e.Approach = v.Totals.Evaluations, Assess, Approach{}
	e.Started = e.Started || e.Task == Start
	e.Final = v.Records.HasEnded() && (e.Final || e.Closing || e.Task == Assess)
	if fresh.X != nil {
		e.enter(v, fresh)
		e.Next = e.followUp(v)
	}
}

// estimate returns what the outcomes say of x, or nothing if all have failed.
func (e Estimator) estimate(v *part.View, x []float64) Estimate {
	costs := costsOf(v.Outcomes)
	if len(costs) == 0 {
		return Estimate{}
	}
	scatter := &e.Scatter
	if e.Task == Defend && !e.Closing {
		// The noise at the champion says little of that where the search is.
		scatter = &Scatter{Count: scatter.Count, Gaps: slices.Clone(scatter.Gaps), Last: scatter.Last}
	}
	scatter.hear(costs)
	fresh := summarize(costs, scatter)
	fresh.X = x
	e.Tails.note(costs, scatter.typical())
	fresh.Unmet, fresh.Broken = e.checkConstraints(v)
	if fresh.Count >= thoroughRepeats && scatter.Count >= fewestRepeats && e.hasSeenRareOutcomes(v) {
		fresh.Sureness = sureness(e.TargetChecks)
		e.TargetChecks += num.Count(e.Settings.MeetsTarget(fresh.Mean))
	}
	return fresh
}

// No standard error allows for an outcome that has never been seen, so a target waits for
// these. One with a chance of 5% hides from the first once in 200 times, and one of 1% from the
// second once in 1000.
const fewestRepeats, fewestCalls = 104, 690

// hasSeenRareOutcomes reports whether a noisy search has made those calls, or half its budget.
func (e Estimator) hasSeenRareOutcomes(v *part.View) bool {
	return !e.Scatter.isNoisy() || v.Totals.Evaluations >= min(fewestCalls, v.Totals.Budget/2)
}

// enter puts an estimate in its place. The last one chooses nothing, so that no luck in it
// is selected for, unless it breaks a promise: it is infeasible, or surely worse than x0.
func (e Estimator) enter(v *part.View, fresh Estimate) {
	switch {
	case e.Task == Start && e.Latest.X == nil:
		e.Latest, e.Champion = fresh, fresh
	case e.Task == Start || e.Task == Defend:
		// A point that has been shown feasible need not be so again.
		fresh.Unmet = fresh.Unmet && (e.Task == Start || e.Champion.Unmet || fresh.Broken)
		e.Champion = fresh
	case !fresh.Unmet || e.Latest.Unmet || e.Latest.Count == 0:
		e.Latest = fresh
	}
	switch {
	case e.Closing && e.Task == Defend && !e.Champion.Unmet:
	case e.Closing && !e.Latest.Unmet && !e.ChampionLeads && !e.isChampionX0(v):
	default:
		e.choose(v)
	}
}

// followUp returns the task that a new estimate calls for.
func (e Estimator) followUp(v *part.View) Task {
	switch r := e.result(); {
	case e.Task != Assess && e.Task != Start || e.Closing:
	case e.Task == Assess && e.isChoiceOpen():
		return Defend
	case e.Settings.MeetsTarget(r.Mean) && !r.Unmet && e.hasSeenRareOutcomes(v):
		return Confirm
	}
	return Assess
}

// Report gives the estimate, unless a call has returned the best infinity.
func (e Estimator) Report(v *part.View, a *part.Answer) {
	r, hasFeasible := e.result(), !math.IsInf(a.Cost, 1)
	switch {
	case math.IsInf(a.Cost, -1):
	case e.Settings.IsConstrained() && (r.X == nil || r.Unmet) && (!hasFeasible || !e.hasNoisyConstraints()):
		// The books know of a point that meets exact constraints, or of the one that comes nearest.
		a.StdErr, a.Assured = math.NaN(), math.NaN()
	case r.X == nil:
		a.X, a.Cost, a.StdErr, a.Assured, a.Unmet = v.Space.X0, math.Inf(1), math.NaN(), math.NaN(), e.hasNoisyConstraints()
	default:
		a.X, a.Cost, a.StdErr, a.Assured, a.Unmet = r.X, r.Mean, r.StdErr, r.assured(), r.Unmet
	}
}

func (e Estimator) IsSound(v *part.View) bool {
	isMisshapen := func(x []float64) bool { return x != nil && len(x) != len(v.Space.X0) }
	count, p := v.Totals.Counts.Total(), v.Population
	isMiscounted := func(o cma.Outcome) bool { return len(o.Constraints) > 0 && len(o.Constraints) != count }
	switch {
	case slices.ContainsFunc(append([][]float64{e.Latest.X, e.Champion.X, e.Inside, e.Outlier.X}, p.Extra...), isMisshapen):
		return false
	case e.Champion.X == nil && (e.ChampionLeads || e.Next == Defend), e.result().X == nil && e.Next == Confirm:
		return false
	case e.Task == Probe && e.Approach.G == nil || !num.IsFinite(e.Outlier.Cost):
		return false
	case len(e.Constraints) > count || slices.ContainsFunc(p.ExtraOutcomes, isMiscounted):
		return false
	}
	isUnsound := func(s Scatter) bool { return !s.isSound() }
	return e.Scatter.isSound() && !slices.ContainsFunc(e.Constraints, isUnsound) && e.Slopes.isSound(v) && e.Approach.isSound(v)
}
