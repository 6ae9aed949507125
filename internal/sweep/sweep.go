// Package sweep solves an objective that is a sum of functions of one variable each.
//
// A search begins with a step along each coordinate, and one along all of them. If the changes
// of cost add up, each coordinate gets a line search of its own. A sweep takes one step of each,
// and then moves to the best of all, where the changes must add up again.
//
// The constants are empirical, from BBOB instances 6 and up.
package sweep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
)

// State is the state of a sweeper, which acts once in a search.
type State struct {
	Over   bool
	Sweeps int
	Lines  []Line
	Origin []float64 // in search coordinates

	// The best point, by its places on the lines, and its cost as measured or expected.
	Centre []float64
	Cost   float64
	Moved  bool    // the cost is only expected
	Slack  float64 // the rounding error that it may have
	First  float64 // the cost of the origin
	Trials []Trial // of the present round

	Unshown part.Unshown
}

// A Trial is the centre with coordinate K at another place.
type Trial struct {
	K     int
	Place float64
}

// A Sweeper tests whether the objective is separable, and if so settles the run at its optimum.
type Sweeper struct {
	part.BaseSource
	*State
	Settings *settings.Settings
}

var _ part.Source = Sweeper{}

// mostSweeps ends the search of a line that leads nowhere.
const mostSweeps = 400

func (Sweeper) Name() string { return "sweep" }

// Begin leaves out the later runs, and a search that began without a sweeper.
func (s Sweeper) Begin(v *part.View) *part.Advice {
	*s.State = State{Over: true}
	if v.Totals.NextID > 0 {
		return nil
	}
	n := v.Space.Dimension()
	*s.State = State{Origin: slices.Clone(v.Distribution.Mean), Centre: make([]float64, n), Lines: make([]Line, n)}
	for k, g := range s.Origin {
		s.Lines[k] = Line{Places: []float64{0}, Rises: []float64{0}, Low: math.Inf(-1), High: math.Inf(1)}
		if v.Space.Box.Len() > 0 {
			low, high := v.Space.Box.Mirrors(k)
			s.Lines[k].Low, s.Lines[k].High = (low-g)/v.Space.Unit[k], (high-g)/v.Space.Unit[k]
		}
	}
	return nil
}

func (s Sweeper) Propose(v *part.View, rng *random.Generator) *part.Proposal {
	switch {
	case s.Over || len(s.Lines) == 0 || v.Records.HasEnded():
		return nil
	case s.Sweeps == 0:
		return &part.Proposal{Points: s.test(v, rng)}
	case s.Moved:
		return &part.Proposal{Points: append([][]float64{s.point(v)}, s.leap(v)...)}
	}
	var points [][]float64
	s.Trials = nil
	rugged := slices.ContainsFunc(s.Lines, func(l Line) bool {
		_, dips := l.lowestDip(s.tolerance())
		return dips > 1
	})
	for k := range s.Lines {
		place := s.Lines[k].next(s.tolerance(), rugged)
		if !math.IsNaN(place) {
			s.Trials, points = append(s.Trials, Trial{k, place}), append(points, s.point(v, Trial{k, place}))
		}
	}
	if len(points) > 0 {
		return &part.Proposal{Points: points}
	}
	settled := part.SettleAt(v, s.coordinates(v), s.Cost, s.First-s.Cost)
	isBest := s.Cost <= v.Totals.Best.Cost+s.Slack
	*s.State = State{Over: true}
	if !isBest {
		return nil
	}
	return &part.Proposal{Advice: settled}
}

// test returns x0, a step from it along each coordinate, and the sum of those steps.
func (s Sweeper) test(v *part.View, rng *random.Generator) [][]float64 {
	points := [][]float64{v.Space.X0}
	s.Trials = nil
	for k, l := range s.Lines {
		place := float64(2*rng.Below(2) - 1)
		if place < l.Low || place > l.High {
			place = math.Copysign(1, l.Low+l.High)
		}
		trial := Trial{k, min(max(place, l.Low), l.High)}
		s.Trials, points = append(s.Trials, trial), append(points, s.point(v, trial))
	}
	return append(points, s.point(v, s.Trials...))
}

// leap returns the vertex of all parabolas, when the lines first have three places each. That is
// the optimum of a quadratic, a sweep or two early.
func (s Sweeper) leap(v *part.View) [][]float64 {
	var vertices []Trial
	for k, l := range s.Lines {
		if len(l.Places) != 3 {
			return nil
		}
		if step, gain := l.vertex(1); num.IsPositive(gain) {
			vertices = append(vertices, Trial{k, min(max(l.Places[1]+step, l.Low, -2*reach), l.High, 2*reach)})
		}
	}
	return [][]float64{s.point(v, vertices...)}
}

// coordinates returns those of the centre, with any changes.
func (s Sweeper) coordinates(v *part.View, changes ...Trial) []float64 {
	g := slices.Clone(s.Centre)
	for _, t := range changes {
		g[t.K] = t.Place
	}
	floats.Mul(g, v.Space.Unit)
	floats.Add(g, s.Origin)
	return g
}

func (s Sweeper) point(v *part.View, changes ...Trial) []float64 {
	return v.Space.Decoded(s.coordinates(v, changes...))
}

// tolerance returns the gain along one line that is too small to matter.
func (s Sweeper) tolerance() float64 {
	return s.Settings.Negligible(s.Cost, s.First-s.Cost)
}

func (s Sweeper) Receive(v *part.View, points [][]float64, costs []float64) *part.Advice {
	separable := !s.Over && num.AllFinite(costs) && s.Sweeps < mostSweeps && s.take(costs)
	if !separable {
		*s.State = State{Over: true}
	}
	return s.Unshown.Add(v, points, costs, nil)
}

// take books a round, and reports whether the costs add up.
func (s Sweeper) take(costs []float64) bool {
	switch {
	case s.Sweeps == 0 && len(costs) == len(s.Trials)+2:
		steps, joint := costs[1:len(costs)-1], costs[len(costs)-1]
		s.First, s.Cost = costs[0], costs[0]
		expected := s.First + floats.Sum(steps) - float64(len(steps))*s.First
		s.advance(steps)
		// Changes near the rounding errors would add up in any case.
		return math.Abs(joint-expected) <= s.Slack && slices.Max(costs)-slices.Min(costs) > 1e4*s.Slack
	case s.Moved:
		expected := s.Cost
		s.Cost, s.Moved = costs[0], false
		return math.Abs(s.Cost-expected) <= s.Slack
	case len(costs) == len(s.Trials):
		s.advance(costs)
		return true
	}
	return false
}

// advance moves the centre to the best place of each line.
func (s Sweeper) advance(costs []float64) {
	from, tolerance, moves := s.Cost, s.tolerance(), 0
	for i, t := range s.Trials {
		isBest := s.Lines[t.K].add(t.Place, costs[i]-from, tolerance)
		if isBest {
			s.Centre[t.K], s.Cost, moves = t.Place, s.Cost+(costs[i]-from), moves+1
		}
	}
	// A small cost may be the difference of terms as large as the first.
	s.Sweeps, s.Moved = s.Sweeps+1, moves > 1 || s.Sweeps == 1
	s.Slack = 1e-13 * (math.Abs(s.First) + floats.Norm(costs, 1))
}

func (s Sweeper) IsSound(v *part.View) bool {
	n := v.Space.Dimension()
	isUnsound := func(l Line) bool { return len(l.Places) != len(l.Rises) || len(l.Places) <= num.Count(s.Sweeps != 0) }
	isOutside := func(t Trial) bool { return !num.AreBelow(len(s.Lines), t.K) }
	fits := len(s.Lines) == n && num.HaveLength(n, s.Origin, s.Centre) || len(s.Lines) == 0
	return fits && s.Unshown.Fits(v) && !slices.ContainsFunc(s.Lines, isUnsound) && !slices.ContainsFunc(s.Trials, isOutside)
}
