package acceptance_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/testfn"
)

type objective = testfn.Objective

var seeds = flag.Int("seeds", 4, "the number of seeds with which each case runs")

var long = flag.Bool("long", false, "also run the cases that take seconds")

var inf = math.Inf(1)

var (
	filled      = testfn.Filled
	sphere      = testfn.Sphere
	sphereAt    = testfn.SphereAt
	ellipsoidAt = testfn.EllipsoidAt
	rosenbrock  = testfn.Rosenbrock
	rastrigin   = testfn.Rastrigin
	rotated     = testfn.Rotated
)

// infallible adapts f to Run.
func infallible(f objective) func(context.Context, []float64) (float64, error) {
	return func(_ context.Context, x []float64) (float64, error) { return f(x), nil }
}

// finish drives o to its end by Ask and Tell.
func finish(t testing.TB, o *cmaes.Optimizer, f objective) cmaes.Result {
	t.Helper()
	for !o.Done() {
		step(t, o, f)
	}
	return o.Result()
}

// scrambled returns an objective whose values seem random, but repeat at the same point.
func scrambled(seed uint64) objective {
	return func(x []float64) float64 {
		state := seed
		for _, value := range x {
			state = rand.NewPCG(state, math.Float64bits(value)).Uint64()
		}
		return float64(state>>11) / (1 << 53)
	}
}

// span returns the indices from, ..., to-1.
func span(from, to int) (indices []int) {
	for j := from; j < to; j++ {
		indices = append(indices, j)
	}
	return indices
}

func wantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func box(n int, lower, upper float64) cmaes.Option {
	return cmaes.WithBounds(filled(n, lower), filled(n, upper))
}

// overSeeds runs test once for each of several seeds.
func overSeeds(t *testing.T, test func(t *testing.T, seed cmaes.Option)) {
	t.Helper()
	overSeedNumbers(t, func(t *testing.T, seed uint64) { test(t, cmaes.WithSeed(seed)) })
}

// overSeedNumbers is overSeeds for a test that draws random numbers of its own.
func overSeedNumbers(t *testing.T, test func(t *testing.T, seed uint64)) {
	t.Helper()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(t, seed) })
	}
}

// A trial makes one run, with all its randomness drawn from seed.
type trial[T any] = func(t *testing.T, seed uint64) T

// wantMedianBelow is for outcomes with a long tail, where any useful limit is missed
// now and then. If one run in fifty misses it, the median of five does so less than
// once in 10,000 times. To cost about as much as overSeeds, it takes one median for
// every four seeds.
func wantMedianBelow(t *testing.T, what string, limit float64, measure trial[float64]) {
	t.Helper()
	const runs = 5
	for sample := range uint64(*seeds+3) / 4 {
		var outcomes []float64
		for run := range uint64(runs) {
			outcomes = append(outcomes, measure(t, sample*runs+run))
		}
		slices.Sort(outcomes) // NaN comes first
		if math.IsNaN(outcomes[0]) || outcomes[runs/2] >= limit {
			t.Errorf("%s, from seed %d on: got %v, want a median below %v", what, sample*runs, outcomes, limit)
		}
	}
}

// wantMostly wants most of five runs to succeed, as wantMedianBelow does.
func wantMostly(t *testing.T, what string, succeeds trial[bool]) {
	t.Helper()
	wantMedianBelow(t, "failures of "+what, 1, func(t *testing.T, seed uint64) float64 {
		if succeeds(t, seed) {
			return 0
		}
		return 1
	})
}

// wantAtLeast wants so many of the runs to succeed, for what a good share of seeds miss.
func wantAtLeast(t *testing.T, what string, least, runs int, succeeds trial[bool]) {
	t.Helper()
	successes := 0
	for seed := uint64(0); seed < uint64(runs) && successes < least; seed++ {
		if succeeds(t, seed) {
			successes++
		}
	}
	if successes < least {
		t.Errorf("%s: in %d of %d runs, want %d", what, successes, runs, least)
	}
}

func mustNew(t testing.TB, x0 []float64, sigma0 float64, options ...cmaes.Option) *cmaes.Optimizer {
	t.Helper()
	o, err := cmaes.New(x0, sigma0, options...)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// minimize runs Minimize and checks what every result promises.
func minimize(t *testing.T, f objective, x0 []float64, sigma0 float64, options ...cmaes.Option) cmaes.Result {
	t.Helper()
	var mu sync.Mutex
	calls, best, bestX := 0, inf, x0
	res, err := cmaes.Minimize(func(x []float64) float64 {
		mu.Lock()
		defer mu.Unlock()
		if !allFinite(x) {
			t.Fatalf("the objective was given %v", x)
		}
		calls++
		value := f(slices.Clone(x))
		if value < best {
			best, bestX = value, x
		}
		return value
	}, x0, sigma0, options...)
	if err != nil {
		t.Fatal(err)
	}
	if res.Evaluations != calls || res.F != best || !slices.Equal(res.X, bestX) || !allFinite(res.Mean) {
		t.Fatalf("got %+v, but the best of %d calls was %v at %v", res, calls, best, bestX)
	}
	return res
}

func evaluate(f objective, points [][]float64) []float64 {
	values := make([]float64, len(points))
	for i, x := range points {
		values[i] = f(x)
	}
	return values
}

// step does one round of Ask and Tell, and returns the points.
func step(t testing.TB, o *cmaes.Optimizer, f objective) [][]float64 {
	t.Helper()
	points := o.Ask()
	if err := o.Tell(evaluate(f, points)); err != nil {
		t.Fatal(err)
	}
	return points
}

func allFinite(x []float64) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}

func wantNear(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("got %v, want %v ± %v", got, want, tolerance)
	}
}

// wantSame compares bit for bit, and takes NaN to equal NaN.
func wantSame[T cmaes.Result | []float64 | [][]float64](t testing.TB, got, want T) {
	t.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		t.Fatalf("got  %s\nwant %s", g, w)
	}
}

func wantSolved(t *testing.T, res cmaes.Result, value float64, evaluations int) {
	t.Helper()
	if !(res.F < value) || res.Evaluations > evaluations {
		t.Errorf("F = %v after %d evaluations (%v), want below %v within %d", res.F, res.Evaluations, res.Stop, value, evaluations)
	}
}

func wantConverged(t *testing.T, res cmaes.Result) {
	t.Helper()
	if !res.Stop.Converged() {
		t.Errorf("stopped as %q at F = %v, want convergence", res.Stop, res.F)
	}
}

func wantStop(t *testing.T, res cmaes.Result, stop cmaes.Stop) {
	t.Helper()
	if res.Stop != stop {
		t.Errorf("stopped as %q at F = %v after %d evaluations, want %q", res.Stop, res.F, res.Evaluations, stop)
	}
}
