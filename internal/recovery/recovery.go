// Package recovery stands between the end of a run and the word "converged".
//
// A distribution collapses at an optimum, but also on a plateau, on a sharp ridge, and
// where its scales are wrong. So the best point gets a glance of three evaluations a
// variable. If that shows a smooth, well-determined bowl, the search has converged. Any
// sign of trouble brings further runs, called attempts: until one agrees with the best
// point, or where the trouble is a plateau, until several have found nothing better.
//
// The constants are empirical, from seeds below 1000 of bench/verdict.
package recovery

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
)

// State is the state of a recovery.
type State struct {
	Phase   Phase
	Verdict stop.Reason // once Closed; Running leaves the run's own

	Glance   Glance
	Scan     Scan
	Champion Champion

	Height     float64 // the first costs of the first run
	Gap        float64 // between the costs of a generation, when the run was last checked for crawling
	Crawled    bool    // and was ended for it
	Attempting bool    // the present run is an attempt
	Ridged     bool    // a run has settled on a kink, in what seems a convex landscape
	Attempts   int
	Turn       int // of the recipes
	Futile     int // attempts since one found a better point
	Spent      int // evaluations, in scans and attempts
	Mark       int // the search's evaluations when the latest attempt was decided on
}

// A Phase is how far the examination of the present run has come.
type Phase int

// The phases.
const (
	Waiting Phase = iota
	Glancing
	Scanning
	Ready // for an attempt
	Closed
)

// A Recovery examines runs that have ended, and follows them with attempts.
type Recovery struct {
	part.BaseSource
	*State
	Settings *settings.Settings

	// Revisit goes first, and Restarts have most of the evaluations. Either may be nil.
	Revisit, Restarts part.Successor
	// Doubts reports whether a joint move on the grid might find better.
	Doubts func() bool
}

var (
	_ part.Source    = new(Recovery)
	_ part.Successor = new(Recovery)
	_ part.Reporter  = new(Recovery)
)

// The limits of a recovery, which docs/stopping.md states.
const (
	mostAttempts   = 24
	mostFutile     = 8
	mostBlind      = 6 // attempts while no evaluation has succeeded
	mostInfeasible = 2 // or none has met the constraints
)

// allowance returns the evaluations after which no attempt begins.
func allowance(n int) float64 { return 10_000 * float64(n+3) * float64(n+3) }

func (*Recovery) Name() string { return "recovery" }

func (r *Recovery) Begin(*part.View) *part.Advice {
	r.Attempting, r.Phase = r.Phase == Ready, Waiting
	return nil
}

// Review starts afresh with a run that has been reopened, and ends one that crawls.
func (r *Recovery) Review(v *part.View) *part.Advice {
	if v.Records.HasEnded() && !v.Records.Fresh {
		return nil
	}
	r.Phase, r.Crawled = Waiting, false
	if v.FirstID == 0 {
		r.Height = v.Records.First
	}
	generation, span := v.Distribution.Generation, 150+v.Limits.Usual/8
	if generation < span || generation%span != 0 || v.Records.HasEnded() {
		return nil
	}
	before := r.Gap
	r.Gap = v.Records.LastGap
	overdue := r.Attempting && generation > v.Limits.Usual && !r.Settings.IsLimited()
	slow := generation > span && r.Gap > 1e-3*before && r.mayInterrupt(v)
	if !overdue && !slow {
		return nil
	}
	share := r.Gap / math.Abs(v.Records.Best)
	r.Crawled = share > 1e-10 && share < 0.1 // or it is at the bottom, in rounding noise
	return &part.Advice{End: stop.Stagnation}
}

// mayInterrupt reports whether a run that crawls should make way. With a full covariance
// that means a curved valley, which is often straight in other scales, or leads nowhere.
// Once all recipes have been tried, crawling is what is left.
func (r *Recovery) mayInterrupt(v *part.View) bool {
	isPlain := !r.Settings.IsConstrained() && len(v.Space.Discrete) == 0 && (r.Restarts == nil || r.Attempting)
	return isPlain && isFull(v) && !r.Ridged && r.Turn < len(exploring)
}

func follows(s part.Successor, v *part.View) bool { return s != nil && s.Follows(v) }

func (r *Recovery) Holds(v *part.View) bool {
	best := &v.Totals.Best
	switch {
	case r.Phase != Waiting:
		return r.Phase == Glancing || r.Phase == Scanning
	case !r.Attempting && follows(r.Revisit, v):
		return false
	case follows(r.Restarts, v):
		isDue := !best.Explored || r.Champion.X == nil || r.needsScales() && !r.isExhausted(v)
		return r.Attempting || best.Exists() && isDue && r.hasShare(v)
	}
	return best.Exists() || r.Restarts == nil
}

// hasShare reports whether recovery has had less than its share beside restarts.
func (r *Recovery) hasShare(v *part.View) bool { return 3*r.Spent <= v.Totals.Evaluations }

func (r *Recovery) Propose(v *part.View, rng *random.Generator) *part.Proposal {
	if !v.Records.HasEnded() || v.Queued > 0 || !r.Holds(v) {
		return nil
	}
	return &part.Proposal{Points: r.points(v, rng)}
}

func (r *Recovery) points(v *part.View, rng *random.Generator) [][]float64 {
	if r.Phase == Waiting {
		r.Phase, r.Glance = Glancing, r.newGlance(v)
	}
	if r.Phase == Glancing {
		return r.Glance.points(v)
	}
	if r.Scan.X == nil {
		r.Scan = r.newScan(v, rng)
	}
	return r.Scan.points(v, rng)
}

func (r *Recovery) Receive(v *part.View, points [][]float64, costs []float64) *part.Advice {
	switch r.Phase {
	case Glancing:
		done := r.Glance.receive(v)
		if done {
			r.judge(v)
			r.decide(v)
		}
	case Scanning:
		done := r.Scan.receive(v, points, costs)
		if done {
			r.Phase = Ready
		}
		if done && slices.Equal(r.Scan.X, r.Champion.X) {
			r.Champion.noteScan(&r.Scan)
		}
	}
	return nil
}

// judge books the run that has been glanced at.
func (r *Recovery) judge(v *part.View) {
	if r.Attempting {
		r.Spent += v.Totals.Evaluations - r.Mark
		r.Futile++
	}
	g := &r.Glance
	if g.Standing == Leading {
		r.Futile = 0
	}
	if g.Standing != Trailing {
		g.Signs |= signIf(Coupled, r.Doubts())
		if r.Attempting && g.Standing == Meeting && !slices.ContainsFunc(continuous(v), func(k int) bool { return !isNil(v, k) }) {
			g.Signs &^= Unresolved // there is no smaller scale left to try
			r.Champion.Signs &^= Unresolved
		}
		r.Ridged = (r.Ridged || g.Signs.has(Kinked) && !g.Signs.has(Far)) && !g.Signs.has(Shallow)
		r.Champion.take(v, g, r.Settings)
	}
}

// decide closes the examination, or calls for an attempt.
func (r *Recovery) decide(v *part.View) {
	c, first := &r.Champion, !r.Attempting
	r.Phase, r.Verdict = Closed, stop.Running
	switch {
	case !v.Totals.Best.Exists():
		if r.Attempts < mostBlind && (r.Attempts < mostInfeasible || !r.Glance.Centre.Infeasible) {
			r.prepare(v)
		}
	case r.Glance.Noisy:
		r.Verdict = stop.Stagnation
	case c.Reason == stop.Diverged && c.Signs.has(Sloping), len(c.overflowed()) > 0:
		r.Verdict = stop.Diverged
	case c.isProven(first) || r.isExhausted(v):
		r.Verdict = c.verdict(first)
	case !follows(r.Restarts, v) || r.needsScales() && r.hasShare(v):
		r.prepare(v)
	}
}

func (r *Recovery) isExhausted(v *part.View) bool {
	return r.Attempts >= mostAttempts || r.Futile >= r.Champion.patience(r.Attempts) || float64(r.Spent) >= allowance(v.Space.Dimension())
}

// needsScales reports whether the trouble is one that restarts, which keep the caller's scales,
// do not cure. They do cure the small plateaus of a stepped objective, which a scan has left alone.
func (r *Recovery) needsScales() bool {
	c := &r.Champion
	return c.Signs.has(Idle|Unresolved) && (!c.Signs.has(Level) || r.Futile == 0)
}

// prepare calls for an attempt, which may begin with a scan.
func (r *Recovery) prepare(v *part.View) {
	r.Phase, r.Scan, r.Mark = Ready, Scan{}, v.Totals.Evaluations
	if r.recipe(v).scan && !v.Space.IsAllDiscrete() {
		r.Phase = Scanning
	}
}

func (r *Recovery) Follows(*part.View) bool { return r.Phase == Ready }

// Report gives the verdict, and names the variables that the result does not determine.
func (r *Recovery) Report(v *part.View, a *part.Answer) {
	c := &r.Champion
	if r.Phase == Closed && r.Verdict != stop.Running {
		a.Standing = r.Verdict
	}
	if c.X != nil && !(a.Cost < c.Cost-c.Tolerance) {
		a.NoEffect = c.NoEffect
	}
	if a.Standing == stop.Diverged {
		a.Runaway = c.runaway()
	}
}
