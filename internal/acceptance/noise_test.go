package acceptance_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

func noiseSource(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// noisy adds normal noise with the given deviation to f.
func noisy(f objective, deviation float64, seed uint64) objective {
	rng := noiseSource(seed)
	return func(x []float64) float64 { return f(x) + deviation*rng.NormFloat64() }
}

func minimizeNoisy(t *testing.T, f objective, x0 []float64, options ...cmaes.Option) cmaes.Result {
	t.Helper()
	res, err := cmaes.Minimize(f, x0, 2, append(slices.Clip(options), cmaes.WithNoise())...)
	wantError(t, err, nil)
	return res
}

// Each limit lies above 99% of the runs, and below 90% of those without WithNoise.
func TestNoiseIsSeenThrough(t *testing.T) {
	bowl := sphereAt(1)
	additive := func(x []float64, rng *rand.Rand) float64 { return bowl(x) + rng.NormFloat64() }
	for _, c := range []struct {
		name    string
		f       func([]float64, *rand.Rand) float64
		limit   float64
		options []cmaes.Option
	}{
		{"additive", additive, 0.01, nil},
		{"multiplicative", func(x []float64, rng *rand.Rand) float64 { return bowl(x) * math.Exp(rng.NormFloat64()) }, 1e-12, nil},
		{"heavy tails", func(x []float64, rng *rand.Rand) float64 { return bowl(x) + rng.NormFloat64()/rng.NormFloat64() }, 0.03, nil},
		{"wins and losses", func(x []float64, rng *rand.Rand) float64 { return math.Floor(rng.Float64() + 0.9 - 0.7/(1+bowl(x)/40)) }, 6, nil},
		{"bounds and grids", func(x []float64, rng *rand.Rand) float64 { return sphere(x[:3]) + additive(x[3:], rng) }, 0.004, []cmaes.Option{cmaes.WithBounds([]float64{1, 1, 1, -9, -9}, filled(5, 9)), cmaes.WithIntegers(0, 1)}},
		{"restarts", additive, 0.01, []cmaes.Option{cmaes.WithRestarts(cmaes.BIPOP)}},
		{"low rank", additive, 0.01, []cmaes.Option{cmaes.WithCovariance(cmaes.LowRank)}},
		{"limited memory", additive, 0.01, []cmaes.Option{cmaes.WithCovariance(cmaes.LimitedMemory)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantMedianBelow(t, "the squared distance from the optimum", c.limit, func(t *testing.T, seed uint64) float64 {
				rng := noiseSource(seed)
				f := func(x []float64) float64 { return c.f(x, rng) }
				return bowl(minimizeNoisy(t, f, filled(5, 3), append(c.options, cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(25_000))...).X)
			})
		})
	}
}

func TestNoisyResultIsAnAverageOfFreshValues(t *testing.T) {
	overSeedNumbers(t, func(t *testing.T, seed uint64) {
		for _, budget := range []int{1, 2, 7, 30, 100, 3000} {
			var points [][]float64
			var values []float64
			f := noisy(sphere, 1, seed)
			res, err := cmaes.Maximize(func(x []float64) float64 {
				points, values = append(points, x), append(values, -f(x))
				return values[len(values)-1]
			}, filled(3, 3), 2, cmaes.WithNoise(), cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(budget))
			wantError(t, err, nil)
			var size, sum, squares float64
			for i := len(points) - 1; i >= 0 && slices.Equal(points[i], res.X); i-- {
				if size >= 8 && math.Abs(sum/size-res.F) <= 1e-12 {
					break // an earlier estimate may have been made at X too
				}
				size, sum, squares = size+1, sum+values[i], squares+values[i]*values[i]
			}
			if res.Evaluations != budget || len(points) != budget || size < min(float64(budget), 8) {
				t.Fatalf("budget %d: %d calls, the last %v at X", budget, len(points), size)
			}
			wantNear(t, []float64{res.F}, []float64{sum / size}, 1e-12)
			if plain := math.Sqrt((squares - sum*sum/size) / (size - 1) / size); budget > 1 && !(res.StdErr >= plain) {
				t.Errorf("budget %d: StdErr is %v, but the values alone give %v", budget, res.StdErr, plain)
			}
		}
	})
}

func TestLuckDoesNotReachATarget(t *testing.T) {
	stop := func(t *testing.T, f objective, target float64, seed uint64) cmaes.Stop {
		return minimizeNoisy(t, f, filled(3, 3), cmaes.WithSeed(seed), cmaes.WithTarget(target), cmaes.WithMaxEvaluations(5000)).Stop
	}
	wantMostly(t, "missing a target below the optimum", func(t *testing.T, seed uint64) bool {
		return stop(t, noisy(sphere, 1, seed), -0.3, seed) == cmaes.StopBudget
	})
	wantMostly(t, "missing a target in coin tosses", func(t *testing.T, seed uint64) bool {
		rng := noiseSource(seed)
		coin := func([]float64) float64 { return math.Copysign(1, rng.NormFloat64()) }
		return stop(t, coin, -0.9, seed) == cmaes.StopBudget
	})
	wantMostly(t, "reaching a target above the optimum", func(t *testing.T, seed uint64) bool {
		return stop(t, noisy(sphere, 1, seed), 1, seed) == cmaes.StopTarget
	})
}

func TestNoisySearchKeepsWhatItWasGiven(t *testing.T) {
	well := func(x []float64) float64 { return 1 - math.Exp(-sphere(x)) }
	wantMedianBelow(t, "the height in the well", 0.007, func(t *testing.T, seed uint64) float64 {
		res, err := cmaes.Minimize(noisy(well, 0.25, seed), filled(5, 0.3), 0.3, cmaes.WithSeed(seed), cmaes.WithNoise(), cmaes.WithMaxEvaluations(10_000))
		wantError(t, err, nil)
		return well(res.X)
	})
	wantMostly(t, "keeping an optimal x0", func(t *testing.T, seed uint64) bool {
		return slices.Equal(minimizeNoisy(t, rastrigin, filled(5, 0), cmaes.WithSeed(seed)).X, filled(5, 0))
	})
}

func TestFailedCallDoesNotLoseTheLastEstimate(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		o, calls := mustNew(t, filled(5, 1), 1, seed, cmaes.WithNoise(), cmaes.WithMaxEvaluations(15)), 0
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
	})
}

func TestNoiseOptionCostsLittleWithoutNoise(t *testing.T) {
	for _, n := range []int{2, 10} {
		for _, target := range []float64{-1, 1e-8} { // out of reach, and within it
			f := rotated(ellipsoidAt(1, 1e4), n)
			wantMedianBelow(t, fmt.Sprintf("the relative cost at n = %d, target %v", n, target), 2, func(t *testing.T, seed uint64) float64 {
				options := []cmaes.Option{cmaes.WithSeed(seed), cmaes.WithTarget(target)}
				res := minimizeNoisy(t, f, filled(n, 3), options...)
				wantConverged(t, res)
				if res.F > 1e-8 || res.F != f(res.X) || res.StdErr != 0 {
					t.Errorf("F = %v ± %v, want %v exactly, and at most 1e-8", res.F, res.StdErr, f(res.X))
				}
				return float64(res.Evaluations) / float64(minimize(t, f, filled(n, 3), 2, options...).Evaluations)
			})
		}
	}
}

func TestNoisySearchesEndByThemselves(t *testing.T) {
	wantMedianBelow(t, "the squared distance from the optimum", 0.01, func(t *testing.T, seed uint64) float64 {
		res := minimizeNoisy(t, noisy(sphere, 1, seed), filled(3, 3), cmaes.WithSeed(seed))
		wantStop(t, res, cmaes.StopStagnation)
		return sphere(res.X)
	})
}

// The bound is 0.2 from the optimum.
func TestNoiseDoesNotDrawTheResultOntoABound(t *testing.T) {
	for _, n := range []int{1, 3} {
		wantMedianBelow(t, fmt.Sprint("the largest error at n = ", n), 0.018, func(t *testing.T, seed uint64) float64 {
			res := minimizeNoisy(t, noisy(sphereAt(0.8), 0.05, seed), filled(n, 0.5), cmaes.WithSeed(seed), box(n, 0, 1), cmaes.WithMaxEvaluations(30_000))
			return max(slices.Max(res.X)-0.8, 0.8-slices.Min(res.X))
		})
	}
}

// Steps that stay long would leave the result about 0.22 off, whatever the budget.
func TestLargerBudgetHelpsInALopsidedNoisyBowl(t *testing.T) {
	lopsided := func(x []float64) float64 { return x[0]*x[0] + 9*x[0]*max(x[0], 0) }
	wantMostly(t, "coming closer with 20 times the budget", func(t *testing.T, seed uint64) bool {
		off := func(budget int) float64 {
			return math.Abs(minimizeNoisy(t, noisy(lopsided, 1, seed), filled(1, 1), cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(budget)).X[0])
		}
		return off(100_000) < min(off(5000), 0.185)
	})
}
