package jump_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes/internal/jump"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/testfn"
)

// begin returns jumps that have evaluated x0, in a box from -5 to 5 unless change says otherwise.
func begin(t *testing.T, f testfn.Objective, change func(*settings.Settings)) (parttest.View, *jump.Jumps) {
	s := settings.Default(testfn.Filled(6, 4), 3)
	s.Lower, s.Upper = testfn.Filled(6, -5), testfn.Filled(6, 5)
	if change != nil {
		change(&s)
	}
	v, j := parttest.New(t, &s, 8), jump.New(new(jump.State), space.New(&s.Variables), &s)
	j.Best = v.Evaluate(f, v.Space.X0)[0]
	return v, j
}

// round takes one round of jumps, whether it is owed or not.
func round(v parttest.View, j *jump.Jumps, f testfn.Objective, rng *random.Generator) ([][]float64, *part.Advice) {
	j.Owed = 1
	points := j.Propose(v.View, rng).Points
	return points, j.Receive(v.View, points, v.Evaluate(f, points...))
}

func TestJumpsStayInBoundsAndOnTheGrid(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		f, rng := testfn.SphereAt(9), random.Seeded(seed) // beyond the bounds
		v, j := begin(t, f, func(s *settings.Settings) {
			s.Lower[0], s.Upper[0], s.Lower[1] = 4, 4, math.Inf(-1)
			s.Integers, s.Steps = []int{2}, []float64{0, 0, 0, 0.3, 0, 0}
		})
		for range 100 {
			points, _ := round(v, j, f, rng)
			if err := v.Space.Variables.CheckPoints("jumps", points); err != nil {
				t.Fatal(err)
			}
			for _, x := range points {
				if !slices.Equal(x, v.Space.Snapped(x)) {
					t.Fatalf("%v is off the grid", x)
				}
			}
			if !j.IsSound(v.View) {
				t.Fatalf("the state is unsound: %+v", j.State)
			}
		}
	})
}

func TestJumpsFindALinkedPair(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		f, rng := func(x []float64) float64 { return testfn.Sphere(x) + x[1]*x[4] }, random.Seeded(seed)
		v, j := begin(t, f, nil)
		for range 200 {
			round(v, j, f, rng)
		}
		if want := []int{0, 4, 2, 3, 1, 5}; !slices.Equal(j.Moving.Partner, want) {
			t.Errorf("the partners are %v, want %v", j.Moving.Partner, want)
		}
	})
}

// The sum is not additive once it is transformed, but its variables still do not interact.
func TestJumpsFindNoLinksInATransformedSum(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		f, rng := func(x []float64) float64 { return math.Exp(testfn.Rastrigin(x) / 10) }, random.Seeded(seed)
		v, j := begin(t, f, nil)
		for range 100 {
			round(v, j, f, rng)
		}
		if m := &j.Moving; m.Turns < 12 || !slices.Equal(m.Partner, []int{0, 1, 2, 3, 4, 5}) {
			t.Errorf("after %d turns the partners are %v", m.Turns, m.Partner)
		}
	})
}

func TestMergedMovesAddUpOnASeparableFunction(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		v, j := begin(t, testfn.Sphere, nil)
		rng, merges := random.Seeded(seed), 0
		for range 20 {
			before := v.Totals.Best.Cost
			_, advice := round(v, j, testfn.Sphere, rng)
			m, best := &j.Moving, v.Totals.Best
			merges += num.Count(m.Merged)
			if cost := testfn.Sphere(m.Base); cost > m.BaseCost+1e-9 || m.BaseCost > before {
				t.Fatalf("the base costs %v, against %v for its best move and an earlier best of %v", cost, m.BaseCost, before)
			}
			if slices.Equal(advice.Inject, best.X) != (best.Cost < before) {
				t.Fatalf("the best went from %v to %v, and the run was given %v", before, best.Cost, advice.Inject)
			}
		}
		if merges == 0 {
			t.Error("no moves were merged")
		}
	})
}

// However steadily the samples polish their point, jumps that go beyond the run's reach earn a share.
func TestOnlyJumpsBeyondReachEarnGrace(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		for _, sigma := range []float64{1, 1e-3} {
			v, j := begin(t, testfn.Sphere, nil)
			v.SetSigma(sigma)
			rng, grace := random.Seeded(seed), 0
			for range 5 {
				round(v, j, testfn.Sphere, rng)
				grace = max(grace, j.Grace)
			}
			if (grace > 0) != (sigma < 1) {
				t.Errorf("at sigma = %v the grace was %d", sigma, grace)
			}
		}
	})
}

func TestJumpsWaitForARestartUnlessEarly(t *testing.T) {
	for _, c := range []struct {
		early    bool
		restarts int
		want     bool
	}{{false, 0, false}, {false, 1, true}, {true, 0, true}} {
		v, j := begin(t, testfn.Sphere, nil)
		rng := random.Seeded(0)
		v.Restarts = c.restarts
		v.EvaluateRows(testfn.Sphere, v.Sample(rng))
		jump.Tally{State: j.State, Early: c.early}.Score(v.View, v.Population.Costs)
		proposal := j.Propose(v.View, rng)
		if (proposal != nil) != c.want {
			t.Errorf("%+v: proposed %v", c, proposal)
		}
	}
}
