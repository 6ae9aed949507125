// Package valley hastens a run that crawls along a narrow, curved valley.
//
// A normal distribution is straight, so there its steps are only as long as the valley
// is straight to within its width. But the means trace the valley's floor. A polynomial
// through them, continued beyond the last, follows it much further, as the predictor of a
// continuation method does; the run itself is the corrector.
//
// The constants are empirical, from the long valleys in bench/nist.
package valley

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
)

// State is the state of a follower, which belongs to one run.
type State struct {
	Trail  [][]float64 // past means, oldest first
	Wait   int         // marks until the next leap; it is due below zero
	Misses int         // leaps in a row that failed
}

// A Follower proposes leaps along the trail, and moves the run to one that is better.
type Follower struct {
	part.BaseSource
	*State
}

var _ part.Source = Follower{}

// A mark is added to the trail every so many generations.
const spacing = 6

// Each polynomial goes through the latest marks, and is continued by shares of their length.
var (
	fits    = [...]struct{ marks, degree int }{{10, 2}, {20, 3}, {40, 4}}
	lengths = [...]float64{0.2, 0.6}
)

func (Follower) Name() string { return "valley" }

func (f Follower) Begin(*part.View) *part.Advice {
	*f.State = State{}
	return nil
}

func (f Follower) Review(v *part.View) *part.Advice {
	generation := v.Distribution.Generation
	// Most runs are over sooner, and are spared the cost.
	if generation < 100+v.Limits.Usual/20 || generation%spacing != 0 {
		return nil
	}
	f.Trail = append(f.Trail[max(0, len(f.Trail)-fits[len(fits)-1].marks+1):], slices.Clone(v.Distribution.Mean))
	f.Wait--
	return nil
}

func (f Follower) Propose(v *part.View, _ *random.Generator) *part.Proposal {
	if f.Wait >= 0 || v.Records.HasEnded() {
		return nil
	}
	f.Wait = 1 + min(f.Misses*f.Misses/16, 100)
	var points [][]float64
	for _, fit := range fits {
		if len(f.Trail) >= fit.marks {
			for _, g := range continued(f.Trail[len(f.Trail)-fit.marks:], fit.degree, v.Distribution) {
				points = append(points, v.Space.Decoded(g))
			}
		}
	}
	return &part.Proposal{Points: points}
}

// continued returns points beyond the end of a trail, or none if that leads nowhere.
func continued(trail [][]float64, degree int, d *cma.Distribution) (points [][]float64) {
	last := trail[len(trail)-1]
	places := parameters(trail, d)
	if places == nil {
		return nil
	}
	powers, offsets := mat.NewDense(len(trail), degree+1, nil), mat.NewDense(len(trail), len(last), nil)
	for i, mark := range trail {
		setPowers(powers.RawRowView(i), places[i])
		floats.SubTo(offsets.RawRowView(i), mark, last)
	}
	var coefficients mat.Dense
	if err := coefficients.Solve(powers, offsets); err != nil {
		return nil
	}
	for _, t := range lengths {
		g, ahead := slices.Clone(last), make([]float64, degree+1)
		setPowers(ahead, t)
		for p, power := range ahead {
			floats.AddScaled(g, power, coefficients.RawRowView(p))
		}
		if num.AllFinite(g) {
			points = append(points, g)
		}
	}
	return points
}

// parameters returns where each mark lies along the chord of the trail, from -1 to 0. It
// returns nil unless the trail is ten steps long, and seldom turns back.
func parameters(trail [][]float64, d *cma.Distribution) []float64 {
	first, last := trail[0], trail[len(trail)-1]
	places, length2 := make([]float64, len(trail)), 0.0
	for k := range last {
		deviation := d.Deviation(k)
		chord := (last[k] - first[k]) / deviation
		length2 += chord * chord
		for i, mark := range trail {
			places[i] += chord * (mark[k] - last[k]) / deviation
		}
	}
	floats.Scale(1/length2, places)
	back := 0
	for i, t := range places[1:] {
		back += num.Count(t <= places[i])
	}
	if !(length2 > 100*float64(len(last))) || back > len(trail)/4 || !num.AllFinite(places) {
		return nil
	}
	return places
}

func setPowers(powers []float64, t float64) {
	for p := range powers {
		powers[p] = math.Pow(t, float64(p))
	}
}

func (f Follower) Receive(v *part.View, points [][]float64, costs []float64) *part.Advice {
	best := floats.MinIdx(costs)
	if !(costs[best] < v.Records.Best) {
		f.Misses++
		return nil
	}
	f.Misses, f.Wait = 0, 1
	var advice part.Advice
	for k, g := range v.Space.Encoded(points[best]) {
		advice.Moves = append(advice.Moves, cma.Move{K: k, Mean: g, Factor: 1})
	}
	return &advice
}

func (f Follower) IsSound(v *part.View) bool { return num.HaveLength(v.Space.Dimension(), f.Trail...) }
