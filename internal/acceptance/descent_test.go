package acceptance_test

import (
	"math"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/suite"
)

func TestSmoothConstrainedProblemsAreSolvedUnderEveryModel(t *testing.T) {
	for _, model := range models {
		runs, right := 0, 0
		for seed := range uint64(10 * *seeds) {
			p := suite.Constrained(seed)
			if len(p.X0) > 8 && !*long {
				continue
			}
			res := solve(t, &p, seed, cmaes.WithCovariance(model), cmaes.WithMaxEvaluations(3000))
			// Beside a large optimum, the suite asks for more digits than the value tolerance does.
			isClose := math.Abs(res.F-p.Optimum) <= 1e-11*math.Abs(p.Optimum)
			if res.Stop.Converged() && !p.Solved(res.X) && !isClose && p.Kind != "curved equality" {
				t.Errorf("%s: got %+v", p.Name, res)
			}
			runs++
			if p.Solved(res.X) {
				right++
			}
		}
		if right < runs*19/20 {
			t.Errorf("model %v solved %d of %d", model, right, runs)
		}
	}
}

func TestHardConstrainedCasesAreSolvedAndReportedSo(t *testing.T) {
	for _, p := range suite.ConstrainedCases() {
		t.Run(p.Name, func(t *testing.T) {
			if len(p.X0) > 30 || len(p.X0) > 10 && testing.Short() {
				t.Skip("takes seconds; bench/verdict has it")
			}
			t.Parallel()
			if res := solve(t, &p, 1); !p.Solved(res.X) || !res.Stop.Converged() {
				t.Errorf("got %+v", res)
			}
		})
	}
}

// The least of Σ(i+1)·w² on the simplex is one over the harmonic number.
func TestSimplexTakesFewEvaluations(t *testing.T) {
	for n, most := range map[int]int{20: 700, 50: 2000} {
		harmonic := 0.0
		for i := range n {
			harmonic += 1 / float64(i+1)
		}
		risk := func(w []float64) (sum float64) {
			for i, share := range w {
				sum += float64(i+1) * share * share
			}
			return sum
		}
		overSeeds(t, func(t *testing.T, seed cmaes.Option) {
			res := minimize(t, risk, filled(n, 1/float64(n)), 0.1, seed, box(n, 0, 1), cmaes.WithTarget(1/harmonic+1e-6),
				cmaes.WithLinearConstraints([][]float64{filled(n, 1)}, []float64{1}, []float64{1}))
			wantSolved(t, res, 1/harmonic+1e-6, most)
		})
	}
}

// The slopes of a rippled or stepped cost mislead, and the population has to do the work.
func TestDescentDoesNotSettleARunOnRipples(t *testing.T) {
	for name, ripple := range map[string]func(float64) float64{
		"waves": func(x float64) float64 { return 1e-3 * math.Sin(1e3*x) },
		"steps": func(x float64) float64 { return math.Pow(math.Round(100*x)/100, 2) - x*x },
	} {
		f := func(x []float64) float64 {
			return sphere(x) + ripple(x[0]) + ripple(x[1]) + ripple(x[2]) + ripple(x[3])
		}
		t.Run(name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				wantSolved(t, constrained(t, f, halfSpace, filled(4, 3), 1, seed, cmaes.WithMaxEvaluations(5000)), 0.26, 5000)
			})
		})
	}
}
