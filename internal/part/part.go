// Package part defines the seams between the loop of package cmaes and its methods.
//
// A part reads a [View], keeps its own plain state, and answers with [Advice]. The two
// main seams are [Source], who wants points evaluated, and [Ranker], what turns values
// into ranks. The others are as small as they can be, so that the loop calls only the parts
// that have something to say. A part may belong to several.
package part

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

// A Part is a method beside CMA-ES. Embed [Base] to leave out what it does not need.
type Part interface {
	// Begin is called when a run begins, but not when it is restored.
	Begin(v *View) *Advice
	// IsSound reports whether a restored state fits the search, so that it can cause no panic.
	IsSound(v *View) bool
}

// Only returns the parts that belong to a seam.
func Only[Seam any](parts []Part) (members []Seam) {
	for _, p := range parts {
		if member, ok := p.(Seam); ok {
			members = append(members, member)
		}
	}
	return members
}

// A Reviewer looks at each generation, once the monitor has judged it.
type Reviewer interface {
	Review(v *View) *Advice
}

// A Joiner adds points to a generation that has just been sampled: in place of its next
// samples, or beside them.
type Joiner interface {
	Join(v *View) (given, extra [][]float64)
}

// A Listener hears each call as it is booked, with all that it gave beside its value. It may
// replace the value, and drop from the reading what a checkpoint need not hold.
type Listener interface {
	Hear(v *View, x []float64, q *ledger.Request, r *ledger.Reading)
}

// A Source wants points evaluated. Embed [BaseSource] to leave out what it does not need.
type Source interface {
	Part
	// Name identifies the source's rounds in checkpoints, and so must never change.
	Name() string
	// Propose may ask for a round of its own, between generations.
	Propose(v *View, rng *random.Generator) *Proposal
	// Receive takes the costs of that round. Under WithAsync, a run that has not ended goes
	// on meanwhile.
	Receive(v *View, points [][]float64, costs []float64) *Advice
	// Holds reports whether the source has more to evaluate, though the run has ended.
	Holds(v *View) bool
}

// A Feeder is a source that, under WithAsync, fills the workers in place of the samples.
type Feeder interface {
	Source
	// Feed returns a point for a free worker, or nil.
	Feed(v *View, rng *random.Generator) []float64
	// ReceiveFed takes the cost of a point that some feeder gave in the present run.
	ReceiveFed(v *View, x []float64, cost float64) *Advice
}

// FeedReach is the reach of a feeder's points. It keeps a run that revisits one in its basin.
const FeedReach = 0.01

// A Proposal asks for a round of evaluations, unless it has no points.
type Proposal struct {
	Points  [][]float64
	Reach   float64 // the relative deviation on which they were found; zero for the run's
	Partial bool    // receive the values there are, if the budget ends first
	Check   bool    // the first point is wanted afresh, to see whether its value repeats
	Alone   bool    // under WithAsync: though it has no points, no later source is asked for now
	Reserve int     // the evaluations that samples must leave in the budget meanwhile
	Advice  *Advice
}

// A Ranker is one stage on the way from samples to ranks. The stages run in the order
// of the list, in each round of a generation.
type Ranker interface {
	Part
	// Select narrows the rows that lack a value to those to evaluate now, at least one.
	Select(v *View, rows []int) []int
	// Score follows their evaluation. It may rewrite costs, which has an entry for each
	// row, and reports whether they now rank the whole population. If not, the later
	// stages wait, and another round follows.
	Score(v *View, costs []float64) (complete bool, advice *Advice)
}

// A Guide corrects the distribution and its samples.
type Guide interface {
	Part
	// Adjust may move or label samples that have just been drawn.
	Adjust(v *View, samples *cma.Samples, rng *random.Generator)
	// Steer follows the update, before the monitor sees it. Its moves must keep the
	// deviations within their limits.
	Steer(v *View) []cma.Move
}

// A Successor follows a run that has ended with another. The first that wants to does.
type Successor interface {
	Part
	// Follows reports whether it wants to, and changes nothing.
	Follows(v *View) bool
	// Next returns the start of that run.
	Next(v *View, rng *random.Generator) Start
}

// An Heir has a use for what a run has evaluated before it was found noisy.
type Heir interface {
	Part
	// TakeOver is called then, in place of Begin.
	TakeOver(v *View) *Advice
}

// A Start is where a run begins, in search coordinates.
type Start struct {
	stop.Start
	Space   *space.Space
	Lambda  int
	Restart bool // it counts in Result.Restarts

	// The samples begin with the deviations Sigma·unit∘D, and the correlations Rootᵀ·Root.
	Sigma float64
	D     []float64      // nil for ones
	Root  *kernel.Matrix // nil for the identity
}

// A Reporter knows better than the best evaluation what the result is.
type Reporter interface {
	Part
	Report(v *View, a *Answer)
}

// A Finisher may end the search by itself, whatever the run does, and has the last word on the result.
type Finisher interface {
	Reporter
	// Ending returns why the search is over, or Running.
	Ending() stop.Reason
}

// An Answer is the result of a search, in costs. Its slices are only lent.
type Answer struct {
	X       []float64
	Cost    float64 // +Inf for none
	StdErr  float64
	Assured float64 // a cost that is reached beyond doubt, or NaN
	Unmet   bool    // some calls have met noisy constraints, but X is not shown to meet their means

	Standing          stop.Reason // how the run ended that found X
	NoEffect, Runaway []int       // variables
}

// A View is what a part may read of a search. A part writes none of it.
type View struct {
	Home         *space.Space // with the caller's scales
	Space        *space.Space // with the present run's
	Distribution *cma.Distribution
	Population   *cma.Population
	Records      *stop.Records
	Limits       *stop.Limits
	Totals       *ledger.Totals
	*Course

	Promised int           // in Propose: the evaluations that are under way
	Queued   int           // in Propose and Receive: the injected points that wait for a generation
	Outcomes []cma.Outcome // in Receive and ReceiveFed: of the points, feasible or not
	IsLast   bool          // in Propose: the run has ended, and no other will follow
}

// Spread returns the standard deviation of coordinate k in the caller's units.
func (v *View) Spread(k int) float64 {
	return v.Distribution.Deviation(k) * math.Abs(v.Space.Slope(k, v.Distribution.Mean[k]))
}

// Unit returns the run's initial deviation of coordinate k in the caller's units, at its mean.
func (v *View) Unit(k int) float64 {
	return v.Space.Unit[k] * math.Abs(v.Space.Slope(k, v.Distribution.Mean[k]))
}

// A Course says how far a search has come.
type Course struct {
	Generations, Restarts int
	Shows                 int  // the generations that were only shown
	Began, FirstID        int  // the evaluations and the requests made before the present run
	Noisy                 bool // the search has found noise that it was not told of
}

// Advice is what a part wants changed, in the order of the fields. Nil is none.
type Advice struct {
	Noisy      bool        // go on as under WithNoise
	Archive    int         // the number of evaluated points to keep, at least
	Population int         // a new λ for the run, between generations
	Rescale    float64     // a factor for σ
	Moves      []cma.Move  // of single coordinates
	Labels     []int       // those that the mean has from now on, and all but a few samples
	Likeliest  []int       // likewise for the mean alone, from the part that keeps the chances
	Inject     []float64   // a point for the next generation
	Expected   [][]float64 // constraint values by row, for the later rankers to use where there are no true ones
	ExtraCosts []float64   // those of the extra points, with the penalties that the samples bear
	Weights    []float64   // by row, for the step of the mean; their squares sum to about one for a usual step
	Shift      *stop.Shift
	Settle     *stop.Settlement
	Rival      *float64 // a new cost for the run to beat
	Reopen     bool
	End        stop.Reason
	Show       []Shown // a source's own points, which the observers see as a generation
}

// Shown is a point in the caller's variables, and its cost.
type Shown struct {
	X    []float64
	Cost float64
}

// Unshown holds a source's points until they are enough to show as a generation.
type Unshown []Shown

// Add takes some, and returns the advice, which may be nil, with a show if one is due.
func (u *Unshown) Add(v *View, points [][]float64, costs []float64, advice *Advice) *Advice {
	for i, x := range points {
		*u = append(*u, Shown{x, costs[i]})
	}
	if len(*u) < v.Population.Lambda() {
		return advice
	}
	if advice == nil {
		advice = new(Advice)
	}
	advice.Show, *u = *u, nil
	return advice
}

// Fits reports whether restored points have the caller's variables.
func (u Unshown) Fits(v *View) bool {
	return !slices.ContainsFunc(u, func(s Shown) bool { return len(s.X) != len(v.Space.X0) })
}

// Base is a part that does nothing.
type Base struct{}

func (Base) Begin(*View) *Advice { return nil }
func (Base) IsSound(*View) bool  { return true }

// BaseSource is a source that wants nothing.
type BaseSource struct{ Base }

func (BaseSource) Propose(*View, *random.Generator) *Proposal    { return nil }
func (BaseSource) Receive(*View, [][]float64, []float64) *Advice { return nil }
func (BaseSource) Holds(*View) bool                              { return false }
