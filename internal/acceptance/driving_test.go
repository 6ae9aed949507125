package acceptance_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cmaes/cmaes"
)

func objectiveThatPanics([]float64) float64 { panic("out of fuel") }

func TestACrashOnAWorkerNamesTheObjective(t *testing.T) {
	const variable = "CMAES_TEST_CHILD_PANICS"
	if os.Getenv(variable) != "" {
		_, _ = cmaes.Minimize(objectiveThatPanics, filled(2, 1), 1, cmaes.WithWorkers(4))
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=1")
	out, err := child.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "objectiveThatPanics") || !strings.Contains(string(out), "out of fuel") {
		t.Errorf("the child ended with %v, and printed:\n%s", err, out)
	}
}

func TestAPointThatAlwaysFailsDoesNotTrapTheSearch(t *testing.T) {
	for name, fail := range map[string]func() error{"error": func() error { return errBroken }, "panic": func() error { panic(errBroken) }} {
		for _, workers := range []int{1, 4} {
			t.Run(fmt.Sprint(name, workers), func(t *testing.T) {
				options := []cmaes.Option{
					cmaes.WithSeed(1), cmaes.WithWorkers(workers), cmaes.WithTarget(1e-6), cmaes.WithMaxEvaluations(1000),
					cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "run")),
				}
				var calls atomic.Int64
				f := func(_ context.Context, x []float64) (float64, error) {
					calls.Add(1)
					if x[0] >= 1 {
						return 0, fail()
					}
					return sphere(x), nil
				}
				o := mustNew(t, filled(2, 1), 0.5, options...)
				for runs := 0; runs < 100 && !o.Done(); runs++ {
					o = mustNew(t, filled(2, 1), 0.5, options...)
					_ = runCatching(t.Context(), o, f)
				}
				if res := o.Result(); res.Stop != cmaes.StopTarget || res.Evaluations != int(calls.Load()) {
					t.Errorf("after %d calls: %+v", calls.Load(), res)
				}
			})
		}
	}
}

func TestAnOutageCostsNoPoint(t *testing.T) {
	const outage = 8
	o, calls := mustNew(t, filled(4, 1), 1, cmaes.WithSeed(1)), 0
	for range outage + 1 {
		_, _ = o.Run(t.Context(), func(_ context.Context, x []float64) (float64, error) {
			calls++
			if calls <= outage {
				return 0, errBroken
			}
			return sphere(x), nil
		})
	}
	want := minimize(t, sphere, filled(4, 1), 1, cmaes.WithSeed(1))
	want.Evaluations += outage
	wantSame(t, o.Result(), want)
}

func TestConstraintsEqualitiesAndObserversAddUp(t *testing.T) {
	atLeast := func(j int) cmaes.Option {
		return cmaes.WithConstraints(func(x []float64) []float64 { return []float64{1 - x[j]} })
	}
	equals := func(j int, tolerance float64) cmaes.Option {
		return cmaes.WithEqualities(func(x []float64) []float64 { return []float64{x[j] - 2} }, tolerance)
	}
	var seen [2]int
	count := func(i int) cmaes.Option {
		return cmaes.WithObserver(func(cmaes.Generation) bool { seen[i]++; return false })
	}
	constraints := []cmaes.Option{atLeast(0), equals(2, 0.5), atLeast(1), equals(3, 0.1)}
	o := mustNew(t, filled(4, 0), 1, append(constraints, cmaes.WithSeed(1), count(0), count(1))...)
	res := finish(t, o, sphere)
	wantNear(t, res.X, []float64{1, 1, 1.5, 1.9}, 1e-5)
	if seen != [2]int{res.Generations, res.Generations} {
		t.Errorf("the observers saw %v of %d generations", seen, res.Generations)
	}
	_, err := cmaes.Restore(mustMarshal(t, o), constraints[1:]...)
	wantError(t, err, cmaes.ErrInvalidArgument)
	_, err = cmaes.Restore(mustMarshal(t, o), append(constraints, atLeast(2))...)
	wantError(t, err, cmaes.ErrMismatch)
}

func TestManyOptionsTakeLinearMemory(t *testing.T) {
	const n = 20_000
	options := make([]cmaes.Option, n)
	for j := range options {
		options[j] = cmaes.WithIntegers(n - 1 - j)
	}
	if bytes := allocatedBy(func() { mustNew(t, filled(n, 0), 1, options...) }); bytes > 5000*n {
		t.Errorf("New took %d bytes", bytes)
	}
}

func TestZeroLearningRatesKeepTheCovariance(t *testing.T) {
	for _, model := range models {
		o := mustNew(t, filled(5, 1), 1, cmaes.WithSeed(1), cmaes.WithLearningRates(0, 0), cmaes.WithCovariance(model), cmaes.WithMaxEvaluations(500))
		finish(t, o, rosenbrock)
		for i, row := range o.Covariance() {
			want, variance := filled(5, 0), o.Sigma()*o.Sigma()
			want[i] = variance
			wantNear(t, row, want, 1e-12*variance)
		}
	}
}

func TestZeroValuesDoNotPanic(t *testing.T) {
	var o cmaes.Optimizer
	var g cmaes.Generation
	points, _ := g.Population()
	if slices.Concat(o.Mean(), o.StdDevs(), o.Params().Weights, g.Mean(), g.StdDevs(), g.Axes()) != nil ||
		slices.Concat(o.Covariance(), g.Covariance(), points) != nil || o.Pending() != nil || !math.IsNaN(o.Sigma()) || !math.IsNaN(g.AxisRatio()) {
		t.Error("a zero value has contents")
	}
	wantError(t, o.Tell(nil), cmaes.ErrNotAsked)
	wantError(t, o.TellOne(0, 0), cmaes.ErrNotAsked)
	wantError(t, o.Inject(), cmaes.ErrInvalidArgument)
}

func TestLimitsCountWhatTakesMemory(t *testing.T) {
	const n = cmaes.MaxFullVariables + 1
	upper := filled(n, 0)
	upper[0], upper[1] = 1, 1
	for _, setting := range []cmaes.Option{cmaes.WithClassic(), cmaes.WithCovariance(cmaes.Full)} {
		step(t, mustNew(t, filled(n, 0), 1, setting, cmaes.WithBounds(filled(n, 0), upper)), sphere)
	}
	if bytes := allocatedBy(func() {
		_, err := cmaes.New(filled(256, 0), 1, cmaes.WithPopulation(1<<20))
		wantError(t, err, cmaes.ErrTooLarge)
	}); bytes > 1<<20 {
		t.Errorf("a refusal took %d bytes", bytes)
	}
}
