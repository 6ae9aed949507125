package acceptance_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

// runsOf drives o to its end, and returns the population and the first mean of
// each run.
func runsOf(t *testing.T, o *cmaes.Optimizer, f objective) (lambdas []int, means [][]float64) {
	t.Helper()
	for !o.Done() {
		o.Ask()
		if o.Result().Restarts == len(lambdas) {
			lambdas, means = append(lambdas, o.Params().Lambda), append(means, o.Mean())
		}
		step(t, o, f)
	}
	return lambdas, means
}

func TestIPOPDoublesThePopulation(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		o := mustNew(t, filled(2, 3), 2, seed, cmaes.WithRestarts(cmaes.IPOP), cmaes.WithTarget(1e-8), cmaes.WithMaxEvaluations(20_000))
		lambdas, _ := runsOf(t, o, rastrigin)
		wantStop(t, o.Result(), cmaes.StopTarget)
		for i, lambda := range lambdas {
			if lambda != 6<<i {
				t.Fatalf("the populations were %v", lambdas)
			}
		}
	})
}

func TestBIPOPMixesPopulations(t *testing.T) {
	bipop := cmaes.WithRestarts(cmaes.BIPOP)
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, rastrigin, filled(2, 3), 2, seed, bipop, cmaes.WithMaxEvaluations(2000))
		if res.Evaluations != 2000 || res.Restarts == 0 {
			t.Errorf("got %+v", res)
		}
		parallel, _ := cmaes.Minimize(rastrigin, filled(2, 3), 2, seed, bipop, cmaes.WithMaxEvaluations(2000), cmaes.WithWorkers(8))
		wantSame(t, parallel, res)
	})
	lambdas, _ := runsOf(t, mustNew(t, filled(2, 3), 2, cmaes.WithSeed(1), bipop, cmaes.WithMaxEvaluations(30_000)), rastrigin)
	if slices.IsSorted(lambdas) || slices.Max(lambdas) < 48 {
		t.Errorf("the populations were %v", lambdas)
	}
}

// Doubling the population alone gets nowhere near within this budget.
func TestBIPOPSeesATrendThroughDeepRipples(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, rotated(rastrigin, 20), filled(20, 3), 2, seed, cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithTarget(1.5), cmaes.WithMaxEvaluations(100_000))
		wantStop(t, res, cmaes.StopTarget)
	})
}

// The budget suffices for each kind of run.
func TestBIPOPRestoresAnywhere(t *testing.T) {
	o := mustNew(t, filled(3, 3), 2, cmaes.WithSeed(1), cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(12_000))
	wantRestoresAnywhere(t, o, rotated(rastrigin, 3))
}

func TestRestartsLeaveAPlateau(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, rule := range []cmaes.Restarts{cmaes.IPOP, cmaes.BIPOP} {
			f := func(x []float64) float64 { return min(1, sphereAt(2)(x)) }
			wantSolved(t, minimize(t, f, filled(2, 0), 1, seed, cmaes.WithRestarts(rule), cmaes.WithMaxEvaluations(5000)), 1e-8, 5000)
		}
	})
}

func TestWhereRestartsBegin(t *testing.T) {
	given := []float64{-4, 7}
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithBounds([]float64{-5, -inf}, []float64{5, inf}), cmaes.WithRestarts(cmaes.IPOP)}
	_, first := runsOf(t, mustNew(t, filled(2, 1), 1, append(options, cmaes.WithMaxEvaluations(2000))...), sphere)
	o := mustNew(t, filled(2, 1), 1, append(options, cmaes.WithRestartPoints(given))...)
	_, means := runsOf(t, o, sphere)
	if res := o.Result(); res.Restarts != 9 || !res.Stop.Converged() {
		t.Fatalf("without a target or a budget: %+v", res)
	}
	wantSame(t, means[1], given)
	// The open variable starts at x0, until the runs have repeated each other.
	if first[1][1] != 1 || !slices.ContainsFunc(means[2:], func(m []float64) bool { return m[1] != 1 }) {
		t.Errorf("the runs began at %v, and after the given point at %v", first, means)
	}
	for i := 2; i < len(means); i++ {
		if means[i][0] == means[i-1][0] || math.Abs(means[i][1]-1) > 5 {
			t.Errorf("the runs began at %v", means)
		}
	}
}

func TestNoRunEatsTheBudget(t *testing.T) {
	rng, calls := rand.New(rand.NewPCG(1, 2)), 0.0
	for name, f := range map[string]objective{
		"noise": func([]float64) float64 { return rng.Float64() },
		"rough": scrambled(1),
		"creeping": func([]float64) float64 {
			calls++
			return 1 / math.Log(1+calls)
		},
	} {
		res, err := cmaes.Minimize(f, filled(3, 0), 1, cmaes.WithSeed(1), box(3, -5, 5), cmaes.WithRestarts(cmaes.IPOP), cmaes.WithMaxEvaluations(50_000))
		if err != nil || res.Restarts < 2 && !res.Noisy || res.Restarts < 1 {
			t.Errorf("%s: %+v", name, res)
		}
	}
}

// A wide basin draws the run away from the narrow, deeper one that x0 lies in.
func TestASearchGoesBackForItsBestPoint(t *testing.T) {
	f := func(x []float64) float64 { return min(2+sphereAt(5)(x)/100, 10*sphereAt(0.1)(x)) }
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, f, filled(4, 0), 1, seed)
		wantNear(t, res.X, filled(4, 0.1), 1e-8)
		wantConverged(t, res)
	})
}

func TestRestartsDoNotCutShortAnIllConditionedDescent(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, rotated(ellipsoidAt(0, 1e16), 8), filled(8, 3), 2, seed, cmaes.WithRestarts(cmaes.IPOP), cmaes.WithTarget(1e-10))
		wantSolved(t, res, 1e-10, 8000)
	})
}

func TestRestartsLookForAPointThatWorks(t *testing.T) {
	island := func(x []float64) float64 {
		if f := sphereAt(8)(x); f < 1 {
			return f
		}
		return math.NaN()
	}
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		options := []cmaes.Option{seed, box(8, 0, 10), cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(50_000), cmaes.WithTarget(1e-8)}
		points := append(slices.Repeat([][]float64{filled(8, 2)}, 6), filled(8, 7.9))
		wantStop(t, minimize(t, island, filled(8, 1), 0.1, append(options, cmaes.WithRestartPoints(points...))...), cmaes.StopTarget)

		res, err := cmaes.Minimize(func([]float64) float64 { return math.NaN() }, filled(8, 1), 0.1, options...)
		wantError(t, err, cmaes.ErrNoFiniteValue)
		if res.Restarts != 5 {
			t.Errorf("an objective that always fails got %d restarts, want 5", res.Restarts)
		}
	})
}
