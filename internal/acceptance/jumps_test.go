package acceptance_test

import (
	"math"
	"testing"

	"github.com/cmaes/cmaes"
)

// Restarts alone succeed within this budget about once in twenty runs.
func TestLongJumpsLeaveLocalOptima(t *testing.T) {
	wantMostly(t, "reaching the target", func(t *testing.T, seed uint64) bool {
		res := minimize(t, rastrigin, filled(12, 3), 3, cmaes.WithSeed(seed), box(12, -5, 5), cmaes.WithLongJumps(),
			cmaes.WithRestarts(cmaes.IPOP), cmaes.WithTarget(1e-8), cmaes.WithMaxEvaluations(30_000))
		return res.Stop == cmaes.StopTarget
	})
}

// Each pair of distant variables has a narrow well, which neither can reach alone.
func TestLongJumpsMoveLinkedVariablesTogether(t *testing.T) {
	const pairs = 6
	f := func(x []float64) (sum float64) {
		for j := range pairs {
			a, b := x[j], x[2*pairs-1-j]
			sum += min(1+0.1*(a*a+b*b)+0.01*a*b, 2*((a-3)*(a-3)+(b+3)*(b+3)))
		}
		return sum
	}
	wantMostly(t, "reaching the target", func(t *testing.T, seed uint64) bool {
		res := minimize(t, f, filled(2*pairs, 0), 3, cmaes.WithSeed(seed), box(2*pairs, -5, 5), cmaes.WithRestarts(cmaes.BIPOP),
			cmaes.WithTarget(0.5), cmaes.WithMaxEvaluations(30_000))
		return res.Stop == cmaes.StopTarget
	})
}

func TestLongJumpsKeepToBoundsAndGrids(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		minimize(t, func(x []float64) float64 {
			if x[0] != math.Round(x[0]) || x[0] < 0 || x[0] > 1 || x[1] != 2 || x[2] < 1 || x[3] != math.Round(4*x[3])/4 {
				t.Fatalf("the objective was given %v", x)
			}
			return rastrigin(x)
		}, []float64{1, 2, 3, 4}, 2, seed, cmaes.WithLongJumps(), cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(5000),
			cmaes.WithBounds([]float64{0, 2, 1, -inf}, []float64{1, 2, inf, inf}), cmaes.WithIntegers(0), cmaes.WithSteps([]float64{0, 0, 0, 0.25}))
	})
}
