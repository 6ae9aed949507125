package restart_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/restart"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
	"github.com/cmaes/cmaes/internal/testfn"
)

func schedule(t *testing.T, rule settings.Rule) (parttest.View, restart.Schedule) {
	s := settings.Default([]float64{1, 1}, 1)
	s.Lower, s.Upper = []float64{-5, 0}, []float64{5, 9}
	s.Restarts, s.Lambda, s.RestartPoints = settings.Some(rule), settings.Some(6), [][]float64{{2, 3}}
	v := parttest.New(t, &s, 6)
	v.SetEnded(stop.ValueTolerance, v.Evaluate(testfn.Sphere, s.X0)[0])
	return v, restart.Schedule{State: new(restart.State), Settings: &s}
}

func TestIPOPDoublesAndEnds(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		v, s := schedule(t, settings.IPOP)
		rng, last := random.Seeded(seed), s.Settings.X0
		for ; s.Follows(v.View) && v.Restarts < 15; v.Restarts++ {
			from := s.Next(v.View, rng)
			if want := 12 << v.Restarts; from.Lambda != want || !from.Restart || from.Rival != v.Totals.Best.Cost {
				t.Fatalf("got %+v, want a restart of %d with the best cost to beat", from, want)
			}
			x := v.Space.Decoded(from.Origin)
			if slices.Equal(x, last) || slices.Equal(x, s.Settings.RestartPoints[0]) != (v.Restarts == 0) {
				t.Errorf("restart %d begins at %v, want the given point first, and then new ones", v.Restarts, x)
			}
			last = x
		}
		if v.Restarts == 0 || s.Follows(v.View) {
			t.Fatalf("%d restarts without a limit, want some and then an end", v.Restarts)
		}
		s.Settings.Budget = settings.Some(1000)
		if !s.Follows(v.View) {
			t.Error("the restarts end before the budget does")
		}
	})
}

func TestBIPOPGivesTheNextRunToTheKindThatHasSpentLess(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		v, s := schedule(t, settings.BIPOP)
		rng, lambda, small, large := random.Seeded(seed), 6, v.Totals.Evaluations, 0
		for ; s.Follows(v.View) && v.Restarts < 1000; v.Restarts++ {
			from := s.Next(v.View, rng)
			spent := 100 * from.Lambda
			if small < large {
				if from.Lambda < 6 || from.Lambda > lambda/2 || from.Sigma > 1 || from.Generations < 1 || from.Generations*from.Lambda > large/2 {
					t.Fatalf("got %+v, want a small, short run after one of %d", from, lambda)
				}
				spent = min(spent, from.Generations*from.Lambda)
				small += spent
			} else {
				lambda, large = 2*lambda, large+spent
				if from.Lambda != lambda || from.Generations != 0 {
					t.Fatalf("got %+v, want an unlimited run of %d", from, lambda)
				}
			}
			v.Totals.Evaluations += spent
		}
		if small < large/4 || small > large {
			t.Errorf("small runs spent %d, and large ones %d", small, large)
		}
	})
}

func TestRevisitGoesToAnUnexploredBetterPoint(t *testing.T) {
	for name, c := range map[string]struct {
		reason                  stop.Reason
		settled                 float64 // the best point costs 2
		explored, stalled, want bool
	}{
		"converged above it":  {reason: stop.ValueTolerance, settled: 3, want: true},
		"converged on it":     {reason: stop.ValueTolerance, settled: 2 + 1e-14},
		"explored":            {reason: stop.ValueTolerance, settled: 3, explored: true},
		"stagnated":           {reason: stop.Stagnation, settled: 3},
		"stagnated, followed": {reason: stop.Stagnation, settled: 3, stalled: true, want: true},
	} {
		s, best := settings.Default([]float64{5, 5}, 1), []float64{1, 1}
		v, r := parttest.New(t, &s, 6), restart.Revisit{Settings: &s, Stalled: c.stalled}
		v.Evaluate(testfn.Sphere, best)
		v.SetEnded(c.reason, c.settled)
		v.Totals.Best.Explored = c.explored
		if got := r.Follows(v.View); got != c.want {
			t.Errorf("%s: Follows is %v", name, got)
		}
		from := r.Next(v.View, nil)
		if !slices.Equal(from.Origin, best) || from.Sigma >= v.Totals.Best.Reach || from.Restart {
			t.Errorf("%s: got %+v, want short steps at %v", name, from, best)
		}
	}
}

func TestTiesAboveThePointFailOnlyOnAPlateau(t *testing.T) {
	for gap, fails := range map[float64]bool{math.Inf(1): true, 1e-15: false} {
		s := settings.Default([]float64{5, 5}, 1)
		v, costs := parttest.New(t, &s, 2), []float64{3, 3}
		v.Evaluate(testfn.Sphere, []float64{1, 1})
		v.Totals.Best.Explored = true
		v.Records.First, v.Records.Best, v.Records.LastGap = 4, 3, gap
		new(restart.Revisit).Score(v.View, costs)
		if math.IsInf(costs[0], 1) != fails {
			t.Errorf("after a gap of %v the costs are %v", gap, costs)
		}
	}
}

func TestFirstFactorsTheCovariance(t *testing.T) {
	s := settings.Default([]float64{0, 0}, 1)
	s.Covariance = [][]float64{{4, 3.6}, {3.6, 9}}
	from, err := restart.First(&s, space.New(&s.Variables))
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.Concat(from.D, from.Root.Row(0), from.Root.Row(1)); !floats.EqualApprox(got, []float64{2, 3, 1, 0.6, 0, 0.8}, 1e-12) {
		t.Errorf("the deviations and the root are %v", got)
	}
	s.Covariance = [][]float64{{1, 2}, {2, 1}}
	_, err = restart.First(&s, space.New(&s.Variables))
	if err == nil {
		t.Error("an indefinite covariance was accepted")
	}
}
