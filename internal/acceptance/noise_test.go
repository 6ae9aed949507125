package acceptance_test

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

// noisy adds normal noise with the given deviation to f.
func noisy(f objective, deviation float64, seed uint64) objective {
	rng := rand.New(rand.NewPCG(seed, 1))
	return func(x []float64) float64 { return f(x) + deviation*rng.NormFloat64() }
}

func minimizeNoisy(t *testing.T, f objective, x0 []float64, options ...cmaes.Option) cmaes.Result {
	t.Helper()
	res, err := cmaes.Minimize(f, x0, 2, append(slices.Clip(options), cmaes.WithNoise())...)
	wantError(t, err, nil)
	return res
}

func TestNoiseIsSeenThrough(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name    string
		f       objective
		limit   float64
		options []cmaes.Option
	}{
		{"additive", noisy(sphereAt(1), 1, 1), 0.01, nil},
		{"multiplicative", func(x []float64) float64 { return sphereAt(1)(x) * math.Exp(rng.NormFloat64()) }, 1e-12, nil},
		{"heavy tails", func(x []float64) float64 { return sphereAt(1)(x) + rng.NormFloat64()/rng.NormFloat64() }, 0.03, nil},
		{"wins and losses", func(x []float64) float64 { return math.Floor(rng.Float64() + 0.9 - 0.7/(1+sphereAt(1)(x)/40)) }, 8, nil},
		{"bounds and grids", noisy(sphereAt(0), 1, 2), 1e-3, []cmaes.Option{box(5, 1, 9), cmaes.WithIntegers(0, 1)}},
		{"restarts", noisy(sphereAt(1), 1, 3), 0.01, []cmaes.Option{cmaes.WithRestarts(cmaes.BIPOP)}},
		{"low rank", noisy(sphereAt(1), 1, 4), 0.01, []cmaes.Option{cmaes.WithCovariance(cmaes.LowRank)}},
		{"limited memory", noisy(sphereAt(1), 1, 5), 0.02, []cmaes.Option{cmaes.WithCovariance(cmaes.LimitedMemory)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				res := minimizeNoisy(t, c.f, filled(5, 3), append(c.options, seed, cmaes.WithMaxEvaluations(25_000))...)
				if got := sphereAt(1)(res.X); !(got < c.limit) {
					t.Errorf("the squared distance from the optimum is %v (%v), want below %v", got, res.Stop, c.limit)
				}
			})
		})
	}
}

func TestNoisyResultIsAnAverageOfFreshValues(t *testing.T) {
	for _, budget := range []int{1, 2, 7, 30, 100, 3000} {
		var points [][]float64
		var values []float64
		f := noisy(sphere, 1, 1)
		res, err := cmaes.Maximize(func(x []float64) float64 {
			points, values = append(points, x), append(values, -f(x))
			return values[len(values)-1]
		}, filled(3, 3), 2, cmaes.WithNoise(), cmaes.WithSeed(1), cmaes.WithMaxEvaluations(budget))
		wantError(t, err, nil)
		var size, sum, squares float64
		for i := len(points) - 1; i >= 0 && slices.Equal(points[i], res.X); i-- {
			size, sum, squares = size+1, sum+values[i], squares+values[i]*values[i]
		}
		if res.Evaluations != budget || len(points) != budget || size < min(float64(budget), 8) {
			t.Fatalf("budget %d: %d calls, the last %v at X", budget, len(points), size)
		}
		wantNear(t, []float64{res.F}, []float64{sum / size}, 1e-12)
		if budget > 1 {
			wantNear(t, []float64{res.StdErr}, []float64{math.Sqrt((squares - sum*sum/size) / (size - 1) / size)}, 1e-9)
		}
	}
}

func TestLuckDoesNotReachATarget(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimizeNoisy(t, noisy(sphere, 1, 1), filled(3, 3), seed, cmaes.WithTarget(-0.3), cmaes.WithMaxEvaluations(5000))
		wantStop(t, res, cmaes.StopBudget)
		coin := noisy(func([]float64) float64 { return 0 }, 1, 1)
		res = minimizeNoisy(t, func(x []float64) float64 { return math.Copysign(1, coin(x)) }, filled(3, 3), seed, cmaes.WithTarget(-0.9), cmaes.WithMaxEvaluations(5000))
		wantStop(t, res, cmaes.StopBudget)
		res = minimizeNoisy(t, noisy(sphere, 1, 1), filled(3, 3), seed, cmaes.WithTarget(1), cmaes.WithMaxEvaluations(5000))
		wantStop(t, res, cmaes.StopTarget)
	})
}

func TestNoisySearchKeepsWhatItWasGiven(t *testing.T) {
	well := func(x []float64) float64 { return 1 - math.Exp(-sphere(x)) }
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res, err := cmaes.Minimize(noisy(well, 0.25, 1), filled(5, 0.3), 0.3, seed, cmaes.WithNoise(), cmaes.WithMaxEvaluations(10_000))
		wantError(t, err, nil)
		if well(res.X) > 0.05 {
			t.Errorf("left the well for %v", res.X)
		}
		wantSame(t, minimizeNoisy(t, rastrigin, filled(5, 0), seed).X, filled(5, 0))
	})
}

func TestFailedCallDoesNotLoseTheLastEstimate(t *testing.T) {
	o, calls := mustNew(t, filled(5, 1), 1, cmaes.WithNoise(), cmaes.WithMaxEvaluations(15)), 0
	f := func(_ context.Context, x []float64) (float64, error) {
		calls++
		if calls == 3 {
			return 0, io.ErrUnexpectedEOF
		}
		return sphere(x), nil
	}
	_, err := o.Run(context.Background(), f)
	wantError(t, err, io.ErrUnexpectedEOF)
	res, err := o.Run(context.Background(), f)
	if err != nil || res.F != 5 || calls != 15 {
		t.Errorf("got %+v and %v after %d calls", res, err, calls)
	}
}

func TestNoiseOptionCostsLittleWithoutNoise(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, n := range []int{2, 10} {
			for _, end := range []cmaes.Option{seed, cmaes.WithTarget(1e-8)} {
				f := rotated(ellipsoidAt(1, 1e4), n)
				res := minimizeNoisy(t, f, filled(n, 3), seed, end)
				wantSolved(t, res, 1e-8, 2*minimize(t, f, filled(n, 3), 2, seed, end).Evaluations)
				wantConverged(t, res)
				if res.F != f(res.X) || res.StdErr != 0 {
					t.Errorf("F = %v ± %v, want %v exactly", res.F, res.StdErr, f(res.X))
				}
			}
		}
	})
}

func TestNoisySearchesEndByThemselves(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		wantStop(t, minimizeNoisy(t, noisy(sphere, 1, 1), filled(3, 3), seed), cmaes.StopStagnation)
		for _, n := range []int{1, 2, 10} {
			res := minimize(t, noisy(sphere, 1, 1), filled(n, 3), 2, seed)
			if res.Stop.Converged() || res.Evaluations > 100_000 {
				t.Errorf("without the option, n = %d: %q after %d evaluations", n, res.Stop, res.Evaluations)
			}
		}
	})
}

// On the bound the squared distance would be 0.04 for each variable.
func TestNoiseDoesNotDrawTheResultOntoABound(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, n := range []int{1, 3} {
			res := minimizeNoisy(t, noisy(sphereAt(0.8), 0.05, 1), filled(n, 0.5), seed, box(n, 0, 1), cmaes.WithMaxEvaluations(30_000))
			wantNear(t, res.X, filled(n, 0.8), 0.07)
		}
	})
}

func TestLargerBudgetHelpsInALopsidedNoisyBowl(t *testing.T) {
	lopsided := func(x []float64) float64 { return x[0]*x[0] + 9*x[0]*max(x[0], 0) }
	off := func(budget int) float64 {
		return math.Abs(minimizeNoisy(t, noisy(lopsided, 1, 1), filled(1, 1), cmaes.WithSeed(1), cmaes.WithMaxEvaluations(budget)).X[0])
	}
	short, long := off(5000), off(300_000)
	if long > 0.7*short {
		t.Errorf("the result is off by %v, and by %v with 60 times the budget", short, long)
	}
}
