// Package flight keeps track of the points of a search that waits for no batch.
//
// A point is in stock until a worker is free, then out, and lands with its value. Whenever a
// population's worth of samples has landed they make a generation, whichever distributions
// they were drawn from. A source's round goes ahead of the samples, which fill the time
// until its last point has landed.
package flight

import (
	"maps"
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
)

// State is the state of a flight.
type State struct {
	Stock, Out, Landed []Point
	Extras             []Point // the extra points that have landed
	Fed                []Point // the feeders' points that have landed, until they are told of them
	Landings           int
	Delay              float64 // how many others land while a point is out, on average of late

	Round     Round
	Consulted bool      // the sources have been asked for a round since the latest step
	Joined    bool      // and for their additions to this generation
	Unit      []float64 // of the distribution, as the samples are mirrored

	// Scratch.
	shelf      []Point // the memory of Stock
	generation []Point
}

// A Point is one whose value is wanted.
type Point struct {
	Role   Role
	X      []float64
	Reach  float64 // the relative deviation on which it was found
	Paired bool    // it is the extra point with which the samples are compared
	Place  int     // in the round, if it was asked for

	// A sample in search coordinates, and as it was drawn.
	G, Z []float64

	ID      int // of its request, which points on a grid may share
	Left    int // the landings before it went out
	Crowd   int // the others that were out then
	Outcome cma.Outcome
}

// Group returns the number that a point shares with those that it is ranked against, or -1. Since
// the samples of several distributions land together, it changes only every so many generations.
func (p *Point) Group(generation int) int {
	if p.Role > Given && !p.Paired {
		return -1
	}
	return generation / 6
}

// A Role is what a point's value is for.
type Role int

// The roles. The first three are those of a [cma.Population].
const (
	Sample Role = iota
	Given
	Extra
	Asked // by a source
	Fed   // by a feeder
	Stray // nothing waits for it any more, but it may still be the best point
)

// A Round is a source's proposal. Its Source is empty if there is none.
type Round struct {
	Source   string
	Points   [][]float64
	Outcomes []cma.Outcome
	Check    bool
	Partial  bool
	Reserve  int
}

// A Flight is the part that sees to it that no run ends while points of note are out.
type Flight struct {
	part.BaseSource
	*State
	Settings *settings.Settings
}

var _ part.Source = Flight{}

// Name is the name of the one round that all requests belong to.
const Name = "flight"

func (Flight) Name() string { return Name }

// Begin lets go of the samples of the run before.
func (f Flight) Begin(v *part.View) *part.Advice {
	for i := range f.Out {
		f.Out[i].Role = Stray
	}
	f.Stock, f.Landed, f.Extras, f.Fed, f.Joined, f.Unit = nil, nil, nil, nil, false, slices.Clone(v.Distribution.Unit)
	return nil
}

// Review drops the samples that are still in stock, for those of the new distribution. Where
// that has been mirrored at a bound, it mirrors the samples that are yet to be ranked.
func (f Flight) Review(v *part.View) *part.Advice {
	f.Stock = slices.DeleteFunc(f.Stock, func(p Point) bool { return p.Role == Sample })
	f.Consulted, f.Joined = false, false
	d := v.Distribution
	for k := range v.Space.Box.Len() {
		if d.Unit[k] != f.Unit[k] {
			mirror, high := v.Space.Box.Mirrors(k)
			if high-d.Mean[k] < d.Mean[k]-mirror {
				mirror = high
			}
			reflect(f.Out, k, mirror)
			reflect(f.Landed, k, mirror)
		}
	}
	copy(f.Unit, d.Unit)
	return nil
}

func reflect(points []Point, k int, mirror float64) {
	for _, p := range points {
		if p.Role == Sample {
			p.G[k] = mirror + (mirror - p.G[k])
		}
	}
}

// Propose asks for no points, but enlarges a population that the points out have outgrown.
func (f Flight) Propose(v *part.View, _ *random.Generator) *part.Proposal {
	lambda := f.Settings.PopulationFor(int(f.Delay))
	if 2*lambda < 3*v.Population.Lambda() {
		return nil
	}
	return &part.Proposal{Advice: &part.Advice{Population: lambda}}
}

func (f Flight) Holds(v *part.View) bool {
	isGiven := func(p Point) bool { return p.Role == Given }
	isAwaited := func(p Point) bool { return isGiven(p) && !f.IsOverdue(v, &p) }
	return f.IsAsking() || slices.ContainsFunc(f.Stock, isGiven) || slices.ContainsFunc(f.Out, isAwaited) || slices.ContainsFunc(f.Landed, isGiven)
}

// IsOverdue reports whether a point has been out thirty times as long as is usual. Of
// log-normal durations with σ = 0.75, one in two million is.
func (f Flight) IsOverdue(v *part.View, p *Point) bool {
	return f.Landings-p.Left > 30*max(f.Settings.Workers, len(f.Out), v.Population.Lambda())
}

// Lost counts the points that may never land: those overdue, and those with an ID below
// firstID, which went out from another process.
func (f Flight) Lost(v *part.View, firstID int) (lost int) {
	for i := range f.Out {
		lost += num.Count(f.Out[i].ID < firstID || f.IsOverdue(v, &f.Out[i]))
	}
	return lost
}

// MakeRoom lets the stock grow by so many points.
func (f Flight) MakeRoom(points int) {
	f.shelf = slices.Grow(append(f.shelf[:0], f.Stock...), points)
	f.Stock = f.shelf
}

// Take lends the next point of the stock, or returns nil. The samples wait if only so many
// evaluations are left as the round wants kept.
func (f Flight) Take(left int) (p *Point) {
	if len(f.Stock) == 0 || f.Stock[0].Role == Sample && left <= f.Round.Reserve {
		return nil
	}
	p, f.Stock = &f.Stock[0], f.Stock[1:]
	return p
}

// Send notes that a point is out under an ID.
func (f Flight) Send(p *Point, id int) {
	p.ID, p.Left, p.Crowd = id, f.Landings, len(f.Out)
	f.Out = append(f.Out, *p)
}

// Find returns a point that is out under an ID, or nil.
func (f Flight) Find(id int) *Point {
	if i := f.index(id); i >= 0 {
		return &f.Out[i]
	}
	return nil
}

func (f Flight) index(id int) int {
	for i := range f.Out {
		if f.Out[i].ID == id {
			return i
		}
	}
	return -1
}

// Arrive is Land for a point that has been evaluated.
func (f Flight) Arrive(p *Point, outcome cma.Outcome) {
	if f.Landings == 0 {
		// All went out before any value could count. On a grid, some share their requests.
		f.Delay = float64(slices.MaxFunc(f.Out, func(p, q Point) int { return p.ID - q.ID }).ID)
	}
	// One that was out for ages must not pass for a crowd, nor the last of a batch for a loner.
	crowd := max(p.Crowd, len(f.Out))
	delay := min(f.Landings-p.Left, 3*crowd)
	f.Delay += (float64(delay) - f.Delay) / float64(10+crowd)
	f.Landings++
	f.Land(p.ID, outcome)
}

// Land takes the outcome of the points that are out under an ID.
func (f Flight) Land(id int, outcome cma.Outcome) {
	for i := f.index(id); i >= 0; i = f.index(id) {
		p := &f.Out[i]
		p.Outcome = outcome
		switch p.Role {
		case Sample, Given:
			f.Landed = append(f.Landed, *p)
		case Extra:
			f.Extras = append(f.Extras, *p)
		case Asked:
			f.Round.Outcomes[p.Place] = outcome
		case Fed:
			f.Fed = append(f.Fed, *p)
		case Stray:
		}
		f.Out = slices.Delete(f.Out, i, i+1)
	}
}

func (f Flight) IsSound(v *part.View) bool {
	n, r := v.Space.Dimension(), &f.Round
	isMiscounted := func(o cma.Outcome) bool {
		return len(o.Constraints) > 0 && len(o.Constraints) != v.Totals.Counts.Total()
	}
	isUnsound := func(p Point) bool {
		return len(p.X) != len(v.Space.X0) || isMiscounted(p.Outcome) || math.IsNaN(p.Outcome.Cost) || p.Role < Sample || p.Role > Stray ||
			p.Role == Sample && (!num.HaveLength(n, p.G, p.Z) || !num.AllFinite(p.Z)) || p.Role == Asked && !num.AreBelow(len(r.Outcomes), p.Place)
	}
	isUnranked := func(p Point) bool { return p.Role > Given || !p.Outcome.Evaluated }
	return len(f.Unit) == n && f.Delay >= 0 && f.Delay <= 3*float64(v.Totals.NextID) && len(r.Points) == len(r.Outcomes) && f.IsAsking() == (len(r.Points) > 0) && num.HaveLength(len(v.Space.X0), r.Points...) &&
		!slices.ContainsFunc(r.Outcomes, isMiscounted) && !slices.ContainsFunc(f.Landed, isUnranked) &&
		!slices.ContainsFunc(slices.Concat(f.Stock, f.Out, f.Landed, f.Extras, f.Fed), isUnsound)
}

// IsBooked reports whether the points that are out match the requests that lack a value, if
// there is a flight at all.
func (s *State) IsBooked(requests []ledger.Request) bool {
	waiting, out := map[int]bool{}, map[int]bool{}
	for _, q := range requests {
		if !q.Told {
			waiting[q.ID] = true
		}
	}
	for _, p := range s.Out {
		out[p.ID] = true
	}
	return s.Unit == nil || maps.Equal(waiting, out)
}
