package acceptance_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

func TestNoisySearchFindsTheBestMean(t *testing.T) {
	risk := func(x []float64) float64 { return 0.05 / (1 + math.Exp(-8*(x[0]-0.5))) }
	spread := func(x []float64) float64 { return 1.1 + math.Tanh(2*x[0]-2) }
	bowl := sphereAt(1)
	// Each limit is under a third of the error of a search that follows its best samples.
	for name, c := range map[string]struct {
		mean  objective
		noise func(x []float64, rng *rand.Rand) float64
		limit float64
	}{
		"rare losses": {func(x []float64) float64 { return bowl(x) + 100*risk(x) }, func(x []float64, rng *rand.Rand) float64 {
			return 0.1*rng.NormFloat64() + 100*(math.Floor(rng.Float64()+risk(x))-risk(x))
		}, 1.25},
		"noise by place": {bowl, func(x []float64, rng *rand.Rand) float64 { return spread(x) * rng.NormFloat64() }, 0.03},
		"skew by place":  {bowl, func(x []float64, rng *rand.Rand) float64 { return 2 * spread(x) * (rng.ExpFloat64() - 1) }, 0.08},
	} {
		wantMedianBelow(t, name, c.limit, func(t *testing.T, seed uint64) float64 {
			rng := noiseSource(seed)
			res, err := cmaes.Minimize(func(x []float64) float64 { return c.mean(x) + c.noise(x, rng) }, []float64{0}, 0.5,
				cmaes.WithNoise(), cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(50_000))
			wantError(t, err, nil)
			return c.mean(res.X)
		})
	}
}

func TestFaintNoiseOnAGridIsNoticedByTheEnd(t *testing.T) {
	overSeedNumbers(t, func(t *testing.T, seed uint64) {
		o := mustNew(t, filled(3, 0), 1, cmaes.WithSeed(seed), cmaes.WithIntegers(0, 1, 2), cmaes.WithMaxEvaluations(1000))
		if res := finish(t, o, noisy(sphere, 1e-3, seed)); !res.Noisy {
			t.Errorf("got %+v", res)
		}
	})
}

func TestNoiseIsNoticedUnasked(t *testing.T) {
	budget := cmaes.WithMaxEvaluations(4000)
	for name, options := range map[string][]cmaes.Option{
		"a budget":      {budget},
		"a small one":   {cmaes.WithMaxEvaluations(60)},
		"a target":      {budget, cmaes.WithTarget(-0.5)},
		"integers":      {budget, cmaes.WithIntegers(0, 1, 2)},
		"restarts":      {budget, cmaes.WithRestarts(cmaes.BIPOP)},
		"jumps":         {budget, cmaes.WithLongJumps()},
		"async":         {budget, cmaes.WithAsync()},
		"surrogate":     {cmaes.WithMaxEvaluations(300), cmaes.WithSurrogate()},
		"given weights": {budget, cmaes.WithWeights([]float64{3, 2, 1})},
	} {
		t.Run(name, func(t *testing.T) {
			wantMedianBelow(t, "the error of F, in its standard errors", 3, func(t *testing.T, seed uint64) float64 {
				o, f := mustNew(t, filled(3, 3), 2, append(options, cmaes.WithSeed(seed))...), noisy(sphere, 0.5, seed)
				for round := 0; !o.Done(); round++ {
					step(t, o, f)
					if round%50 == 0 {
						wantError(t, o.UnmarshalBinary(mustMarshal(t, o)), nil)
					}
				}
				res := o.Result()
				if !res.Noisy || res.Stop != cmaes.StopBudget || res.Evaluations > 1000 && sphere(res.X) > 0.3 {
					t.Errorf("got %+v", res)
				}
				return math.Abs(res.F-sphere(res.X)) / res.StdErr
			})
		})
	}
}

func TestJitterIsNoNoiseAndChecksAreFew(t *testing.T) {
	for _, jitter := range []float64{0, 1e-15, 1e-7} {
		overSeedNumbers(t, func(t *testing.T, seed uint64) {
			rng, seen := noiseSource(seed), map[string]bool{}
			res := minimize(t, func(x []float64) float64 {
				seen[fmt.Sprint(x)] = true
				return (1 + rosenbrock(x)) * (1 + jitter*rng.NormFloat64())
			}, filled(4, 0), 0.5, cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(3000))
			if repeats := res.Evaluations - len(seen); res.Noisy || res.StdErr != 0 || repeats == 0 || repeats > 4+res.Evaluations/100 {
				t.Errorf("jitter %v: got %+v after %d repeats", jitter, res, repeats)
			}
		})
	}
}

func TestLongJumpsLeaveANoisyBasin(t *testing.T) {
	wantMedianBelow(t, "the value", 0.5, func(t *testing.T, seed uint64) float64 {
		wells := func(x []float64) (sum float64) {
			for _, v := range x {
				sum += 10 * min(0.3+(v-1)*(v-1)*25, (v+1)*(v+1)*25, 1)
			}
			return sum
		}
		res, err := cmaes.Minimize(noisy(wells, 0.5, seed), filled(3, 1), 0.7, cmaes.WithSeed(seed), cmaes.WithNoise(), cmaes.WithLongJumps(), cmaes.WithMaxEvaluations(15_000))
		wantError(t, err, nil)
		return wells(res.X)
	})
}

// simulate has much noise that its seed decides, of which only a little depends on the point.
func simulate(x []float64, seed uint64) float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	return sphereAt(1+0.05*rng.NormFloat64())(x) + 100*rng.NormFloat64()
}

func TestCommonSeedsCancelNoiseButNotInTheEstimate(t *testing.T) {
	for name, async := range map[string]bool{"batches": false, "async": true} {
		wantMedianBelow(t, name, 0.05, func(t *testing.T, seed uint64) float64 {
			options := []cmaes.Option{cmaes.WithSeed(seed), cmaes.WithCommonSeeds(), cmaes.WithMaxEvaluations(3000)}
			if async {
				options = append(options, cmaes.WithAsync())
			}
			var seeds []uint64
			res, err := mustNew(t, filled(4, 3), 1, options...).Run(context.Background(), func(ctx context.Context, x []float64) (float64, error) {
				seeds = append(seeds, cmaes.Seed(ctx))
				return simulate(x, cmaes.Seed(ctx)), nil
			})
			wantError(t, err, nil)
			for i := len(seeds) - 20; i < len(seeds); i++ {
				if slices.Index(seeds, seeds[i]) != i || res.StdErr < 5 {
					t.Fatalf("the seed of call %d is not fresh, in %+v", i, res)
				}
			}
			return sphereAt(1)(res.X)
		})
	}
}

func TestEveryDriverGivesTheSameCommonSeeds(t *testing.T) {
	open := func() *cmaes.Optimizer {
		return mustNew(t, filled(2, 3), 1, cmaes.WithSeed(1), cmaes.WithCommonSeeds(), cmaes.WithMaxEvaluations(200))
	}
	want, _ := open().Run(context.Background(), func(ctx context.Context, x []float64) (float64, error) { return simulate(x, cmaes.Seed(ctx)), nil })
	o := open()
	got, _ := o.RunBatch(context.Background(), func(_ context.Context, points [][]float64) (values []float64, _ error) {
		for i, seed := range o.Seeds() {
			values = append(values, simulate(points[i], seed))
		}
		return values, nil
	})
	wantSame(t, got, want)
	for o = open(); !o.Done(); {
		trial := mustNext(t, o)
		wantError(t, o.UnmarshalBinary(mustMarshal(t, o)), nil)
		wantError(t, o.Report(trial.ID, simulate(trial.X, o.Trials()[0].Seed)), nil)
	}
	wantSame(t, o.Result(), want)
	_, err := cmaes.Minimize(sphere, filled(2, 3), 1, cmaes.WithCommonSeeds())
	wantError(t, err, cmaes.ErrInvalidArgument)
}
