package acceptance_test

import (
	"math"
	"testing"

	"github.com/cmaes/cmaes"
)

func TestResultIsNeverWorseThanX0(t *testing.T) {
	needle := func(x []float64) float64 {
		if sphere(x) < 1e-6 {
			return 0
		}
		return 1 + sphereAt(3)(x)
	}
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, needle, filled(5, 0), 1, seed)
		if res.F != 0 {
			t.Errorf("F = %v, want 0", res.F)
		}
	})
}

func TestResultBeforeAnyValue(t *testing.T) {
	x0 := []float64{1, 2}
	wantSame(t, mustNew(t, x0, 1, cmaes.WithSeed(7)).Result(), cmaes.Result{X: x0, F: math.NaN(), Mean: x0, Seed: 7})
}

func TestBudgetIsExact(t *testing.T) {
	for _, budget := range []int{1, 5, 11, 12, 21, 100} {
		res := minimize(t, sphere, filled(10, 1), 1, cmaes.WithSeed(1), cmaes.WithMaxEvaluations(budget))
		if res.Evaluations != budget || res.Stop != cmaes.StopBudget {
			t.Errorf("budget %d: %d evaluations, stop %q", budget, res.Evaluations, res.Stop)
		}
	}
	o := mustNew(t, filled(10, 1), 1, cmaes.WithMaxEvaluations(5))
	step(t, o, sphere)
	if len(o.Ask()) != 0 {
		t.Error("Ask gave points beyond the budget")
	}
}
