package acceptance_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/suite"
)

func solve(t *testing.T, p *suite.Problem, seed uint64, options ...cmaes.Option) cmaes.Result {
	t.Helper()
	res, err := cmaes.Minimize(p.F, p.X0, p.Sigma0, slices.Concat(p.Options(), options, []cmaes.Option{cmaes.WithSeed(seed)})...)
	wantError(t, err, nil)
	return res
}

func TestHardCasesAreSolvedAndReportedSo(t *testing.T) {
	for _, p := range suite.Cases() {
		t.Run(p.Name, func(t *testing.T) {
			if len(p.X0) > 20 && !*long || len(p.X0) > 10 && testing.Short() {
				t.Skip("takes seconds; see -long")
			}
			t.Parallel()
			for seed := range uint64(max(1, *seeds/2)) {
				// The promise is 19 seeds of 20, so one miss gets another chance.
				isRight := func(seed uint64) bool {
					res := solve(t, &p, seed)
					return p.Solved(res.X) && res.Stop.Converged()
				}
				if !isRight(2*seed) && !isRight(2*seed+1) {
					t.Errorf("got %+v", solve(t, &p, 2*seed))
				}
			}
		})
	}
}

func TestConvergedIsTrueOnConvexProblems(t *testing.T) {
	settings := map[string]cmaes.Option{"classic": cmaes.WithClassic()}
	for _, model := range models {
		settings[fmt.Sprint("model", model)] = cmaes.WithCovariance(model)
	}
	for name, setting := range settings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runs, right := 0, 0
			for seed := uint64(0); runs < 6**seeds; seed++ {
				p := suite.Convex(seed)
				if len(p.X0) > 5 {
					continue
				}
				res := solve(t, &p, seed, setting, cmaes.WithMaxEvaluations(100_000))
				runs++
				if res.Stop.Converged() && !p.Solved(res.X) {
					t.Errorf("seed %d, %s: got %+v", seed, p.Name, res)
				} else if res.Stop.Converged() {
					right++
				}
			}
			// The other settings may give up on a ridge, but must not do so everywhere.
			if name == "model1" && 10*right < 9*runs || 3*right < runs {
				t.Errorf("%d of %d were solved and reported so", right, runs)
			}
		})
	}
}

func TestCurvesAreFittedFromCarelessStarts(t *testing.T) {
	runs, solved := 10**seeds, 0
	for seed := range uint64(runs) {
		p := suite.Fit(seed)
		if p.Solved(solve(t, &p, seed).X) {
			solved++
		}
	}
	// A single run solves under half of them, and the search 97%.
	if float64(solved) < 0.85*float64(runs) {
		t.Errorf("%d of %d were solved", solved, runs)
	}
}

func TestASmoothBowlCostsOnlyAGlance(t *testing.T) {
	runs := 5 * *seeds
	var costly []string
	for seed := range uint64(runs) {
		p := suite.Smooth(seed)
		o := mustNew(t, p.X0, p.Sigma0, append(p.Options(), cmaes.WithSeed(seed))...)
		res := finish(t, o, p.F)
		sampled := res.Generations * mustNew(t, p.X0, p.Sigma0, p.Options()...).Params().Lambda
		if !res.Stop.Converged() || res.NoEffect != nil {
			t.Errorf("%s: got %+v", p.Name, res)
		}
		if float64(res.Evaluations) > 1.15*float64(sampled) {
			costly = append(costly, p.Name)
		}
	}
	// A local optimum of Rosenbrock's function may cost an attempt.
	if len(costly) > runs/10 {
		t.Errorf("more than a glance for %q", costly)
	}
}

func TestUndeterminedVariablesAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		f                 func(a float64) float64
		converged         bool
		noEffect, runaway []int
		line              string
	}{
		"determined":        {func(a float64) float64 { return a * a }, true, nil, nil, "converged"},
		"unused":            {func(float64) float64 { return 0 }, true, []int{1}, nil, "without effect on the result: x[1]"},
		"a penalty, met":    {func(a float64) float64 { return max(0, 3-a) }, true, []int{1}, nil, "without effect on the result: x[1]"},
		"a term that fades": {func(a float64) float64 { return math.Exp(-a) }, false, []int{1}, []int{1}, "ran away: x[1]"},
	} {
		t.Run(name, func(t *testing.T) {
			wantMostly(t, "the right verdict", func(t *testing.T, seed uint64) bool {
				var out strings.Builder
				f := func(x []float64) float64 { return 1 + sphereAt(2)(x[:1]) + c.f(x[1]) }
				res := minimize(t, f, filled(2, 1), 1, cmaes.WithSeed(seed), cmaes.WithProgress(&out))
				lines := strings.Split(strings.TrimSpace(out.String()), "\n")
				return res.Stop.Converged() == c.converged && slices.Equal(res.NoEffect, c.noEffect) &&
					slices.Equal(res.Runaway, c.runaway) && strings.HasPrefix(lines[len(lines)-1], c.line)
			})
		})
	}
}

func TestAStartThatALargePopulationCannotBeatIsLeft(t *testing.T) {
	cases := suite.Cases()
	p := cases[slices.IndexFunc(cases, func(p suite.Problem) bool { return p.Name == "lopsided-sphere" })]
	wantStop(t, solve(t, &p, 2, cmaes.WithTarget(1), cmaes.WithMaxEvaluations(100_000)), cmaes.StopTarget)
}

func TestABowlThatLevelsOffCostsOneAttempt(t *testing.T) {
	convergesSoon := func(f objective) trial[bool] {
		return func(t *testing.T, seed uint64) bool {
			bounds := cmaes.WithBounds([]float64{math.Inf(-1), 0}, filled(2, math.Inf(1)))
			return minimize(t, f, filled(2, 1), 1, bounds, cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(2000)).Stop.Converged()
		}
	}
	wantMostly(t, "likelihood", convergesSoon(func(x []float64) float64 { return math.Log(x[1]*x[1]) + (64+sphereAt(170)(x[:1]))/(x[1]*x[1]) }))
	wantMostly(t, "logarithm", convergesSoon(func(x []float64) float64 { return 10 + math.Log1p(sphereAt(3)(x)) }))
	// Two attempts in five end in another period, and so confirm nothing.
	wantAtLeast(t, "cosines", 10, 40, convergesSoon(func(x []float64) float64 { return 3 + math.Cos(x[0]) + math.Cos(x[1]) }))
}

func TestUnderflowIsNoOptimum(t *testing.T) {
	separable := func(x []float64) float64 { return math.Log1p(math.Exp(-x[0]-x[1])) + math.Log1p(math.Exp(x[1]-x[0])) }
	decay := func(x []float64) float64 { return math.Exp(-x[0]) }
	penalty := func(x []float64) float64 { return math.Pow(max(0, 3000-x[0]), 4) }
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, res := range []cmaes.Result{minimize(t, separable, filled(2, 0), 1, seed), minimize(t, decay, filled(1, 0), 1, seed)} {
			if res.Stop != cmaes.StopFlat && !slices.Contains(res.Runaway, 0) {
				t.Errorf("got %+v", res)
			}
		}
		res := minimize(t, penalty, filled(1, 0), 1, seed)
		if res.Runaway != nil {
			t.Errorf("a penalty that is met gave %+v", res)
		}
	})
}

func TestASlopeDivergesInOneRun(t *testing.T) {
	// With this seed the run's last generation is worse than an earlier one.
	res := minimize(t, func(x []float64) float64 { return x[0] + x[1] }, filled(4, 0), 1, cmaes.WithSeed(34), cmaes.WithMaxEvaluations(2000))
	wantStop(t, res, cmaes.StopDiverged)
}

func TestRunsThatEndOnASlopeDoNotAgree(t *testing.T) {
	const seed = 932
	p := suite.Convex(seed)
	res := solve(t, &p, seed, cmaes.WithClassic())
	if res.Stop.Converged() && !p.Solved(res.X) {
		t.Errorf("got %+v", res)
	}
}

func TestRecoveryGoesOnBitForBitAfterARestore(t *testing.T) {
	for _, p := range suite.Cases() {
		if !strings.HasPrefix(p.Name, "cooling") && !strings.HasPrefix(p.Name, "binomial") && !strings.HasPrefix(p.Name, "capped") {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			o := mustNew(t, p.X0, p.Sigma0, append(p.Options(), cmaes.WithSeed(1), cmaes.WithMaxEvaluations(4000))...)
			wantRestoresAnywhere(t, o, p.F, p.Options()...)
		})
	}
}

func TestRecoveryDoesNotDependOnUnits(t *testing.T) {
	p := suite.Cases()[0]
	run := func(unitF, unitX float64) cmaes.Result {
		x0, scales := slices.Clone(p.X0), filled(len(p.X0), 1)
		x0[1], scales[1] = unitX*x0[1], unitX
		res := minimize(t, func(x []float64) float64 {
			x[1] /= unitX
			return unitF * p.F(x)
		}, x0, p.Sigma0, cmaes.WithSeed(1), cmaes.WithScales(scales))
		res.F, res.X[1], res.Mean[1] = res.F/unitF, res.X[1]/unitX, res.Mean[1]/unitX
		return res
	}
	wantSame(t, run(0x1p-30, 0x1p40), run(1, 1))
}

func TestRestartsAlsoFindOtherScales(t *testing.T) {
	decay := func(x []float64) (sum float64) {
		for i := range 8 {
			u := 5e14 * float64(i+1)
			sum += sphere([]float64{x[1]*math.Exp(-x[0]*u) - 1000*math.Exp(-4e-16*u)})
		}
		return sum
	}
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, decay, []float64{1e-16, 500}, 200, seed, cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(50_000), cmaes.WithTarget(1e-8))
		wantStop(t, res, cmaes.StopTarget)
	})
}
