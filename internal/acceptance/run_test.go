package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cmaes/cmaes"
)

var errBroken = errors.New("broken")

func TestEveryDriverGivesTheSameResult(t *testing.T) {
	stairs := func(x []float64) float64 { return float64(int(8 * rastrigin(x))) }
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithRestarts(cmaes.IPOP), cmaes.WithMaxEvaluations(3000), cmaes.WithTarget(0)}
	want := finish(t, mustNew(t, filled(4, 3), 2, options...), stairs)
	for _, workers := range []int{1, 2, 8, 1000} {
		got, err := cmaes.Minimize(stairs, filled(4, 3), 2, append(options, cmaes.WithWorkers(workers))...)
		wantError(t, err, nil)
		wantSame(t, got, want)
	}
	got, err := mustNew(t, filled(4, 3), 2, options...).RunBatch(t.Context(), func(_ context.Context, points [][]float64) ([]float64, error) {
		return evaluate(stairs, points), nil
	})
	wantError(t, err, nil)
	wantSame(t, got, want)
}

func TestWorkersRunTogether(t *testing.T) {
	const workers = 8
	var arrived sync.WaitGroup
	var calls, running atomic.Int32
	arrived.Add(workers)
	_, err := cmaes.Minimize(func(x []float64) float64 {
		defer running.Add(-1)
		if running.Add(1) > workers {
			t.Error("too many calls at once")
		}
		if calls.Add(1) <= workers {
			arrived.Done()
			arrived.Wait()
		}
		return sphere(x)
	}, filled(2, 1), 1, cmaes.WithWorkers(workers), cmaes.WithPopulation(32), cmaes.WithMaxEvaluations(200))
	wantError(t, err, nil)
}

// runCatching runs o on a goroutine of its own, and turns a panic or a Goexit
// there into an error.
func runCatching(ctx context.Context, o *cmaes.Optimizer, f func(context.Context, []float64) (float64, error)) (err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			panicked, ok := recover().(error)
			if ok {
				err = panicked
			}
		}()
		err = errors.ErrUnsupported // stands if Run never returns
		_, err = o.Run(ctx, f)
	}()
	<-done
	return err
}

func TestASearchGoesOnAfterAnInterruption(t *testing.T) {
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithTarget(1e-6)}
	want := minimize(t, sphere, filled(5, 1), 1, options...)
	for name, c := range map[string]struct {
		fail func(cancel func()) error
		want error
	}{
		"error": {func(func()) error { return errBroken }, errBroken},
		"cancel": {func(cancel func()) error {
			cancel()
			return errBroken
		}, context.Canceled},
		"panic": {func(func()) error { panic(errBroken) }, errBroken},
		"goexit": {func(func()) error {
			runtime.Goexit()
			return nil
		}, errors.ErrUnsupported},
	} {
		for _, workers := range []int{1, 4} {
			t.Run(fmt.Sprint(name, workers), func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				var calls, running atomic.Int64
				f := func(_ context.Context, x []float64) (float64, error) {
					running.Add(1)
					defer running.Add(-1)
					if calls.Add(1) == 44 {
						return 0, c.fail(cancel)
					}
					return sphere(x), nil
				}
				o := mustNew(t, filled(5, 1), 1, append(options, cmaes.WithWorkers(workers))...)
				wantError(t, runCatching(ctx, o, f), c.want)
				if res := o.Result(); o.Done() || running.Load() != 0 || int64(res.Evaluations) != calls.Load() || res.F != sphere(res.X) {
					t.Fatalf("after %d calls: %+v", calls.Load(), res)
				}
				got, err := o.Run(t.Context(), f)
				wantError(t, err, nil)
				if int64(got.Evaluations) != calls.Load() {
					t.Errorf("counted %d of %d calls", got.Evaluations, calls.Load())
				}
				got.Evaluations-- // only the failed call was made twice
				wantSame(t, got, want)
			})
		}
	}
}

func TestFailedCallsCountAgainstTheBudget(t *testing.T) {
	o, calls := mustNew(t, filled(2, 1), 1, cmaes.WithMaxEvaluations(10)), 0
	for range 20 {
		_, _ = o.Run(t.Context(), func(_ context.Context, x []float64) (float64, error) {
			calls++
			if calls%2 == 0 {
				return 0, errBroken
			}
			return sphere(x), nil
		})
	}
	if res := o.Result(); calls != 10 || res.Evaluations != 10 || res.Stop != cmaes.StopBudget {
		t.Errorf("after %d calls: %+v", calls, res)
	}
}

func TestTimeLimit(t *testing.T) {
	before := runtime.NumGoroutine()
	o := mustNew(t, filled(2, 1), 1, cmaes.WithSeed(1), cmaes.WithTimeLimit(50*time.Millisecond), cmaes.WithWorkers(3))
	for range 2 {
		var calls atomic.Int32
		res, err := o.Run(t.Context(), func(ctx context.Context, x []float64) (float64, error) {
			if calls.Add(1) > 10 {
				<-ctx.Done()
				return 0, ctx.Err()
			}
			return sphere(x), nil
		})
		wantError(t, err, cmaes.ErrTimeLimit)
		wantError(t, err, context.DeadlineExceeded)
		if res.Stop != cmaes.StopTimeLimit || calls.Load() > 13 || calls.Load() > 0 && res.F != sphere(res.X) {
			t.Errorf("after %d calls: %+v", calls.Load(), res)
		}
	}
	for wait := 0; runtime.NumGoroutine() > before; wait++ {
		time.Sleep(time.Millisecond)
		if wait > 5000 {
			t.Fatal("goroutines leaked")
		}
	}

	o = mustNew(t, filled(2, 1), 1, cmaes.WithTimeLimit(time.Nanosecond))
	time.Sleep(time.Millisecond)
	wantStop(t, finish(t, o, sphere), cmaes.StopTimeLimit)
	wantError(t, o.Err(), cmaes.ErrTimeLimit)
}

func TestRunBatchAsksOnlyForMissingValues(t *testing.T) {
	o := mustNew(t, filled(2, 1), 1, cmaes.WithSeed(1))
	points := o.Ask()
	wantError(t, o.TellOne(0, 2), nil)
	for want, values := range map[error][]float64{errBroken: nil, cmaes.ErrInvalidArgument: {1}} {
		_, err := o.RunBatch(t.Context(), func(_ context.Context, got [][]float64) ([]float64, error) {
			wantSame(t, got, points[1:])
			if values == nil {
				return nil, errBroken
			}
			return values, nil
		})
		wantError(t, err, want)
	}
	if !slices.Equal(o.Pending(), span(1, len(points))) {
		t.Errorf("pending: %v", o.Pending())
	}
}

func TestObserver(t *testing.T) {
	hill := func(x []float64) float64 { return -sphere(x) }
	var o *cmaes.Optimizer
	var asked [][]float64
	seen := 0
	o = mustNew(t, filled(3, 1), 1, cmaes.WithSeed(1), cmaes.WithMaximize(), box(3, -1, 2), cmaes.WithObserver(func(g cmaes.Generation) bool {
		seen++
		points, parents := g.Population()
		values := evaluate(hill, points)
		slices.Reverse(values)
		if !slices.IsSorted(values) || parents != 3 || !slices.ContainsFunc(asked, func(x []float64) bool { return slices.Equal(x, points[0]) }) {
			t.Errorf("population %v with %d parents", points, parents)
		}
		if res := o.Result(); g.Number != seen || g.Evaluations != res.Evaluations || g.BestSoFar != res.F || g.Best != hill(points[0]) || g.Median != hill(points[3]) {
			t.Errorf("observed %+v with the result %+v", g, res)
		}
		wantNear(t, []float64{sphere(g.Axes())}, []float64{sphere(g.StdDevs())}, 1e-12)
		return g.Number == 10
	}))
	for !o.Done() {
		asked = o.Ask()
		step(t, o, hill)
	}
	if res := o.Result(); res.Stop != cmaes.StopObserver || res.Generations != 10 || o.Err() != nil {
		t.Errorf("got %+v, %v", res, o.Err())
	}
}

func TestProgress(t *testing.T) {
	var out strings.Builder
	minimize(t, sphere, filled(3, 1), 1, cmaes.WithSeed(1), cmaes.WithMaxEvaluations(400), cmaes.WithProgress(&out))
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	last := len(lines) - 1
	if last < 3 || last > 8 || strings.Join(strings.Fields(lines[0]), " ") != "evaluations best value sigma axis ratio done time left" ||
		!strings.Contains(lines[last-1], " 100% ") || !strings.Contains(lines[last], "raise WithMaxEvaluations") {
		t.Errorf("printed:\n%s", &out)
	}
}

func TestProgressMarksInfeasibleValues(t *testing.T) {
	var out strings.Builder
	atLeast3 := func(x []float64) []float64 { return []float64{3 - x[0]} }
	constrained(t, sphere, atLeast3, filled(2, 0), 0.3, cmaes.WithSeed(1), cmaes.WithProgress(&out))
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	first, last := lines[1], lines[len(lines)-2]
	if !strings.HasSuffix(first, "(infeasible)") || strings.Contains(last, "infeasible") || strings.Fields(last)[1] != "9" {
		t.Errorf("printed:\n%s", &out)
	}
}

func TestZeroOptimizer(t *testing.T) {
	var o cmaes.Optimizer
	_, err := o.Run(t.Context(), infallible(sphere))
	wantError(t, err, cmaes.ErrInvalidArgument)
	_, err = o.MarshalBinary()
	wantError(t, err, cmaes.ErrInvalidArgument)
	if !o.Done() || o.Ask() != nil || o.Err() == nil {
		t.Error("a zero optimizer seems to work")
	}
}
