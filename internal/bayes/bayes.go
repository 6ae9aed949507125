// Package bayes opens a search of a few knobs in a box by Bayesian optimization.
//
// After x0 and a small design, each point is the one of most promise under a model of all
// values so far. When that stops paying, CMA-ES starts from the best point, with steps that
// suit the model there.
//
// The constants are empirical, from the tuning families of package knobs.
package bayes

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/inject"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
)

// State is the state of an opener. Its points are in knobs.
type State struct {
	Open      bool
	Exhausted bool // no new point was found
	Knowledge
	Design  [][]float64 // what is left of it
	Pending [][]float64 // under WithAsync, the points that are out
	Leader  []float64   // under noise, the best point by the latest model; nil before the first
	Shown   int         // how many outcomes the observers have seen
}

// An Opener chooses all points of a search until it hands over.
type Opener struct {
	part.BaseSource
	*State
	settings *settings.Settings
	queue    *inject.State
	chart
}

var _ part.Feeder = (*Opener)(nil)

const (
	mostKnobs  = 30
	mostLabels = 60  // of all categories, since each must be tried
	mostPoints = 200 // a fit's time grows with their cube

	// Initial steps below a thirtieth of a range ask for a search near x0, and not of the box.
	highestCeiling = 10
)

// Suits reports whether a search should have an opener. Without noise, plain reals are left to the
// local models of package surrogate.
func Suits(s *settings.Settings, sp *space.Space) bool {
	labels := 0
	for _, c := range sp.Categories {
		labels += c.Count
	}
	for k := range sp.Free {
		if !sp.HasRange(k) || sp.Ceiling[k] > highestCeiling {
			return false
		}
	}
	isWarm := s.Covariance != nil || s.WarmPoints != nil
	isSmall := len(sp.Free)+len(sp.Categories) <= mostKnobs && labels <= mostLabels
	return s.Surrogate && !s.Classic && len(s.Tolerances) == 0 && !sp.IsFixed() && (isMixed(s, sp) || s.Noise) && isSmall && !isWarm
}

func isMixed(s *settings.Settings, sp *space.Space) bool {
	return sp.HasCells() || sp.HasCycles() || len(s.LogScale) > 0
}

// New returns an opener, which also evaluates the points that are injected while it is open.
func New(state *State, s *settings.Settings, sp *space.Space, queue *inject.State) *Opener {
	return &Opener{State: state, settings: s, queue: queue, chart: newChart(sp, s.HasLinear())}
}

func (*Opener) Name() string { return "opening" }

// Begin opens the first run only. Noisy plain reals with a larger budget do better without.
func (o *Opener) Begin(v *part.View) *part.Advice {
	*o.State = State{Open: v.Totals.NextID == 0 && (isMixed(o.settings, o.space) || isShort(v))}
	return nil
}

// Propose asks for the design, and then for one point at a time, or for as many as the caller's
// population. Under WithAsync it leaves that to Feed.
func (o *Opener) Propose(v *part.View, rng *random.Generator) *part.Proposal {
	switch {
	case !o.Open:
		return nil
	case o.isSpent(v):
		return &part.Proposal{Advice: o.handOver(v)}
	case o.settings.Async:
		return &part.Proposal{Alone: true}
	}
	o.plan(rng)
	given := num.Count(len(o.Points) == 0) + len(o.queue.Points) + len(o.Design)
	if o.settings.Noise {
		given = min(given, v.Totals.Remaining()/4) // or no estimate might follow
	}
	points := o.choose(max(o.settings.Lambda.Or(1), given), rng)
	if len(points) == 0 {
		return &part.Proposal{Advice: o.handOver(v)}
	}
	o.Pending = nil
	return &part.Proposal{Points: points}
}

// Feed chooses a point in view of those that are out.
func (o *Opener) Feed(_ *part.View, rng *random.Generator) []float64 {
	if !o.Open {
		return nil
	}
	o.plan(rng)
	points := o.choose(1, rng)
	if len(points) == 0 {
		o.Exhausted = true
		return nil
	}
	return points[0]
}

// plan draws the design, at the start.
func (o *Opener) plan(rng *random.Generator) {
	if len(o.Points)+len(o.Pending)+len(o.Design) == 0 {
		o.Design = o.latin(3+len(o.Axes)*3/4, rng)
	}
}

// choose returns up to so many new points in the caller's variables, and notes them as pending.
func (o *Opener) choose(count int, rng *random.Generator) (points [][]float64) {
	var m *model
	for len(points) < count {
		x := o.given()
		switch {
		case x != nil:
		case o.isBlank(len(o.Axes)):
			x = o.drawn(rng)
		default:
			m = o.updated(m)
			x = o.variablesOf(m.next(rng))
		}
		if x == nil {
			break
		}
		points, o.Pending = append(points, x), append(o.Pending, o.knobsOf(x))
	}
	return points
}

// given returns x0, or else the next new point of the injected ones or the design, or nil.
func (o *Opener) given() (x []float64) {
	for x == nil || o.isTaken(o.knobsOf(x)) {
		switch {
		case len(o.Points)+len(o.Pending) == 0:
			return o.space.Inside(o.space.X0)
		case len(o.queue.Points) > 0:
			x, o.queue.Points = o.queue.Points[0], o.queue.Points[1:]
			return x // as it is, however close to a known one
		case len(o.Design) > 0:
			x, o.Design = o.variablesOf(o.Design[0]), o.Design[1:]
		default:
			return nil
		}
	}
	return x
}

// drawn returns a new point from anywhere in the box, or nil if it finds none.
func (o *Opener) drawn(rng *random.Generator) []float64 {
	const tries = 20
	for _, u := range o.latin(tries, rng) {
		if !o.isTaken(u) {
			return o.variablesOf(u)
		}
	}
	return nil
}

func (o *Opener) isTaken(u []float64) bool { return o.isAmong(u, o.Points) || o.isAmong(u, o.Pending) }

// updated returns a model that awaits all pending points, given the one before the latest, or nil.
func (o *Opener) updated(m *model) *model {
	if m == nil {
		m = o.refit()
	}
	m.await(o.Pending[len(m.taken)-len(o.Points):])
	return m
}

func (o *Opener) Receive(v *part.View, points [][]float64, _ []float64) *part.Advice {
	for i, x := range points {
		o.add(o.knobsOf(x), v.Outcomes[i])
	}
	return o.show(v)
}

// ReceiveFed takes a value of its own. After the hand-over, the run gets a point that is the best.
func (o *Opener) ReceiveFed(v *part.View, x []float64, cost float64) *part.Advice {
	u := o.knobsOf(x)
	i := slices.IndexFunc(o.Pending, func(pending []float64) bool { return slices.Equal(pending, u) })
	if i < 0 {
		return nil
	}
	o.Pending = slices.Delete(o.Pending, i, i+1)
	switch {
	case o.Open:
		o.add(u, v.Outcomes[0])
		return o.show(v)
	case num.IsFinite(cost) && !o.settings.Noise && cost <= v.Totals.Best.Cost:
		return &part.Advice{Inject: x}
	}
	return nil
}

func (o *Opener) IsSound(v *part.View) bool {
	isUnsound := func(u []float64) bool { return !o.contains(u) }
	isGarbled := func(out cma.Outcome) bool {
		return math.IsNaN(out.Cost) || len(out.Constraints) > 0 && len(out.Constraints) != v.Totals.Counts.Total()
	}
	for _, prior := range o.priors() {
		if !prior.IsSound(o.knobs()) {
			return false
		}
	}
	return len(o.Points) == len(o.Outcomes) && (o.Leader == nil || o.contains(o.Leader)) && num.AreBelow(len(o.Points)+1, o.Shown) &&
		!slices.ContainsFunc(slices.Concat(o.Points, o.Design, o.Pending), isUnsound) && !slices.ContainsFunc(o.Outcomes, isGarbled)
}
