// Package frontier searches for the front of several objectives.
//
// Runs of CMA-ES, each on a blend of the objectives, find its middle, its ends and then
// points in its gaps. Between their generations, cheap moves from the points that are known
// fill it in. The plan follows Loshchilov and Glasmachers 2016, "Anytime Bi-Objective
// Optimization with a Hybrid Multi-Objective CMA-ES (HMO-CMA-ES)". The constants are
// empirical, from the problems of bench/fronts.
package frontier

import (
	"cmp"
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/front"
	"github.com/cmaes/cmaes/internal/memo"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

// State is the state of an explorer.
type State struct {
	Objectives int // their number, or zero before a call has succeeded
	Archive    front.Archive
	Heard      []Call        // the feasible calls that have yet to enter it
	Known      []front.Point // all calls with values, if the ledger asks for no point twice
	Units      []float64     // of the objectives: the front's extent, where it has one

	Run    Run
	Moves  Moves
	Watch  Watch
	Repeat Repeat
}

// A Call is an evaluation, in costs.
type Call struct {
	ID int
	front.Point
}

// An Explorer is the part that searches for a front.
type Explorer struct {
	part.BaseSource
	*State
	settings *settings.Settings
	home     *space.Space
	known    map[memo.Key][]float64 // an index of Known, as far as it has been needed
	indexed  int
}

var (
	_ part.Feeder    = new(Explorer)
	_ part.Ranker    = new(Explorer)
	_ part.Successor = new(Explorer)
	_ part.Reporter  = new(Explorer)
)

// New returns an explorer with a state, which may be zero.
func New(state *State, s *settings.Settings, home *space.Space) *Explorer {
	return &Explorer{State: state, settings: s, home: home, known: map[memo.Key][]float64{}}
}

func (*Explorer) Name() string { return "front" }

// hear takes the values of a call at x, which it keeps, and returns the present run's cost.
func (e *Explorer) hear(id int, x, values []float64, feasible bool) (cost float64) {
	f := e.Signed(values)
	isFailure := func(cost float64) bool { return !(cost < math.Inf(1)) }
	switch {
	case len(f) == 0 || slices.ContainsFunc(f, isFailure) || len(f) != cmp.Or(e.Objectives, len(f)):
		return math.NaN()
	case !num.AllFinite(f):
		return math.Inf(-1)
	}
	e.Objectives = len(f)
	p := front.Point{X: x, F: f}
	e.Repeat.compare(p, feasible, e.Units)
	if feasible {
		e.Heard = append(e.Heard, Call{id, p})
	}
	if e.home.IsAllDiscrete() {
		e.Known = append(e.Known, p)
	}
	return e.Run.Aim.cost(f)
}

// Signed turns the caller's values into costs, or costs into values. It returns a copy.
func (e *Explorer) Signed(values []float64) []float64 {
	signed := slices.Clone(values)
	for i := range signed {
		if slices.Contains(e.settings.Maximized, i) {
			signed[i] = -signed[i]
		}
	}
	return signed
}

// Front returns the front of all calls so far, which is only lent.
func (e *Explorer) Front() []front.Point {
	archive := e.Archive
	if len(e.Heard) > 0 {
		archive.Points, archive.Dropped = slices.Clone(archive.Points), slices.Clone(archive.Dropped)
	}
	for _, call := range inOrder(slices.Clone(e.Heard)) {
		archive.Add(call.X, call.F)
	}
	return archive.Points
}

// inOrder sorts calls by ID, since the order in which workers return must not matter.
func inOrder(calls []Call) []Call {
	slices.SortFunc(calls, func(a, b Call) int { return a.ID - b.ID })
	return calls
}

// absorb enters the calls that have been heard, and credits each gain to its move.
func (e *Explorer) absorb() {
	for _, call := range inOrder(e.Heard) {
		if e.Units == nil {
			e.Units = make([]float64, len(call.F))
		}
		e.measureFirst(call.F)
		gain := e.terrain().gain(call.F)
		e.Moves.credit(call.X, gain)
		if gain >= 0 {
			e.Archive.Add(call.X, call.F)
		}
	}
	e.Heard = e.Heard[:0]
}

// measureFirst gives each objective a first unit, as soon as it is seen to vary.
func (e *Explorer) measureFirst(f []float64) {
	for i, unit := range e.Units {
		if unit == 0 && len(e.Archive.Points) > 0 {
			e.Units[i] = min(math.Abs(f[i]-e.Archive.Points[0].F[i]), math.MaxFloat64)
		}
	}
}

// measure makes the front's extent the unit of each objective.
func (e *Explorer) measure() {
	points := e.Archive.Points
	for i := range e.Units {
		low, high := math.Inf(1), math.Inf(-1)
		if e.Objectives == 2 { // one falls as the other rises
			points = []front.Point{points[0], points[len(points)-1]}
		}
		for _, p := range points {
			low, high = min(low, p.F[i]), max(high, p.F[i])
		}
		if num.IsPositive(high - low) {
			e.Units[i] = high - low
		}
	}
}

func (e *Explorer) terrain() terrain { return terrain{e.Archive.Points, e.Units} }

func (*Explorer) Select(_ *part.View, rows []int) []int { return rows }

// Score works out anew the costs of a grid's points, which the ledger may have recalled from
// a run with another aim.
func (e *Explorer) Score(v *part.View, costs []float64) (bool, *part.Advice) {
	if len(e.Known) == 0 {
		return true, nil
	}
	for _, p := range e.Known[e.indexed:] {
		e.known[memo.KeyOf(p.X)] = p.F
	}
	e.indexed = len(e.Known)
	x := make([]float64, len(v.Space.X0))
	for row := range costs {
		v.Population.Point(x, row, v.Space)
		if f := e.known[memo.KeyOf(v.Space.Wrapped(x))]; f != nil {
			costs[row] = e.Run.Aim.cost(f)
		}
	}
	return true, nil
}

// Report gives the verdict on the front, in place of that on the latest run. A search that
// ends without one has run out of grid points.
func (e *Explorer) Report(v *part.View, a *part.Answer) {
	if v.Records.HasEnded() && !e.Holds(v) && (e.Watch.Verdict != stop.Running || e.home.IsAllDiscrete()) {
		a.Standing = cmp.Or(e.Watch.Verdict, stop.ValueTolerance)
	}
	if e.Repeat.Noisy && a.Standing.Converged() {
		a.Standing = stop.Stagnation
	}
}

func (e *Explorer) IsSound(v *part.View) bool {
	n, m := len(v.Space.X0), e.Objectives
	isUnsound := func(p front.Point) bool { return len(p.X) != n || len(p.F) != m || m == 0 }
	isEmpty := len(e.Archive.Points) == 0
	return m >= 0 && m != 1 && e.Archive.IsSound(n, m) && (isEmpty && e.Units == nil || !isEmpty && len(e.Units) == m) &&
		!slices.ContainsFunc(e.Known, isUnsound) && !slices.ContainsFunc(e.Heard, func(c Call) bool { return isUnsound(c.Point) }) &&
		e.Run.isSound(n, m) && e.Repeat.isSound(len(e.Units)) && num.HaveLength(v.Space.Dimension(), e.Moves.Steps...) && e.Moves.isSound() && num.HaveLength(m, e.Watch.Earlier...)
}
