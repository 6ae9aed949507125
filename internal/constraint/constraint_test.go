package constraint_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/constraint"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
	"github.com/cmaes/cmaes/internal/testfn"
)

func begin(t *testing.T) (parttest.View, constraint.Lagrangian) {
	s := settings.Default([]float64{1, 1}, 0.5)
	v, l := parttest.New(t, &s, 20), constraint.Lagrangian{State: new(constraint.State)}
	l.Begin(v.View)
	return v, l
}

// rank scores a new population under g ≤ 0, moves the mean to its parents, and returns its order.
func rank(v parttest.View, l constraint.Lagrangian, f, g testfn.Objective, rng *random.Generator) []int {
	p, mean := v.Population, v.Distribution.Mean
	v.EvaluateRows(f, v.Sample(rng))
	for row := range p.Outcomes {
		value := g(v.Point(row))
		p.Outcomes[row].Constraints, p.Outcomes[row].Infeasible = []float64{value}, !(value <= 0)
	}
	l.Score(v.View, p.Costs)
	order := num.Ranked(p.Costs)
	clear(mean)
	for i, weight := range p.Weights {
		floats.AddScaled(mean, weight, v.Point(order[i]))
	}
	return order
}

// wall moves the optimum of the sphere to (1, 0), where the multiplier is 2.
func wall(x []float64) float64 { return 1 - x[0] }

func times(factor float64, f testfn.Objective) testfn.Objective {
	return func(x []float64) float64 { return factor * f(x) }
}

func TestRankingDoesNotDependOnUnits(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		orders := func(fUnit, gUnit float64) (all []int) {
			v, l := begin(t)
			rng := random.Seeded(seed)
			for range 30 {
				all = append(all, rank(v, l, times(fUnit, testfn.Sphere), times(gUnit, wall), rng)...)
			}
			return all
		}
		// Powers of two scale without rounding.
		for _, units := range [][2]float64{{1, 0x1p-600}, {1, 0x1p600}, {0x1p-100, 1}, {0x1p100, 0x1p-100}} {
			if !slices.Equal(orders(units[0], units[1]), orders(1, 1)) {
				t.Errorf("the units %v change the ranking", units)
			}
		}
	})
}

func TestPenaltyLeadsToTheConstrainedOptimum(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		v, l := begin(t)
		rng := random.Seeded(seed)
		for generation := range 200 {
			v.SetSigma(math.Pow(0.97, float64(generation)))
			rank(v, l, testfn.Sphere, wall, rng)
		}
		if mean := v.Distribution.Mean; !floats.EqualApprox(mean, []float64{1, 0}, 0.02) {
			t.Errorf("the mean is %v, want (1, 0)", mean)
		}
		if multiplier := l.Terms[0].Gamma * l.Unit / l.Terms[0].Unit; !(math.Abs(multiplier-2) < 0.2) {
			t.Errorf("the multiplier is %v, want 2", multiplier)
		}
	})
}

func TestViolationRanksWhereTheObjectiveFails(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		v, l := begin(t)
		order := rank(v, l, times(math.NaN(), wall), func(x []float64) float64 { return 10 - x[0] }, random.Seeded(seed))
		for i, row := range order[1:] {
			if v.Point(row)[0] > v.Point(order[i])[0] {
				t.Fatalf("rank %d violates less than rank %d", i+1, i)
			}
		}
	})
}

func TestRunThatSettlesOutsideGetsAsLongAgain(t *testing.T) {
	v, l := begin(t)
	v.SetEnded(stop.ValueTolerance, 0)
	advice := l.Review(v.View)
	if advice != nil {
		t.Errorf("a run with feasible samples got the advice %+v", advice)
	}
	l.Unseen = v.Limits.Window + 1
	for _, c := range []struct {
		generation int
		end        stop.Reason
	}{{100, stop.Running}, {199, stop.Running}, {200, stop.Stagnation}} {
		v.Distribution.Generation = c.generation
		advice = l.Review(v.View)
		if advice == nil || advice.End != c.end || advice.Reopen != (c.end == stop.Running) {
			t.Errorf("%+v: got the advice %+v", c, advice)
		}
	}
}
