package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

// overSchedules runs test in batches and without.
func overSchedules(t *testing.T, test func(t *testing.T, options ...cmaes.Option)) {
	t.Helper()
	t.Run("batches", func(t *testing.T) { test(t, cmaes.WithSeed(1)) })
	t.Run("async", func(t *testing.T) { test(t, cmaes.WithSeed(1), cmaes.WithAsync()) })
}

func mustNext(t *testing.T, o *cmaes.Optimizer) cmaes.Trial {
	t.Helper()
	trial, ok := o.Next()
	if !ok {
		t.Fatal("there is no trial")
	}
	return trial
}

func TestReportsInAnyOrderGiveTheResultOfMinimize(t *testing.T) {
	overSeedNumbers(t, func(t *testing.T, seed uint64) {
		k := cluster{f: rosenbrock, workers: 5, o: mustNew(t, filled(3, 0), 0.5, cmaes.WithSeed(seed))}
		wantSame(t, k.run(t, seed), minimize(t, rosenbrock, filled(3, 0), 0.5, cmaes.WithSeed(seed)))
	})
}

func TestReportRefusesWhatNoTrialWaitsFor(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		o := mustNew(t, filled(2, 1), 1, options...)
		first := mustNext(t, o)
		wantError(t, o.Report(first.ID, 1, 0), cmaes.ErrInvalidArgument)
		wantError(t, o.ReportError(first.ID, nil), cmaes.ErrInvalidArgument)
		wantError(t, o.Report(first.ID, 2), nil)
		for range 30 {
			trial := mustNext(t, o)
			for _, id := range []int{first.ID, trial.ID + 1, -1, math.MaxInt} {
				wantError(t, o.Report(id, -1), cmaes.ErrNotAsked)
			}
			wantError(t, o.Report(trial.ID, 3), nil)
		}
		if res := o.Result(); res.Evaluations != 31 || res.F != 2 || !slices.Equal(res.X, first.X) {
			t.Errorf("got %+v", res)
		}
	})
}

func TestNextKeepsToTheBudgetAndTheWorkers(t *testing.T) {
	for want, options := range map[int][]cmaes.Option{
		3: {cmaes.WithMaxEvaluations(3)}, 7: nil,
		4: {cmaes.WithAsync(), cmaes.WithMaxEvaluations(4)}, 20: {cmaes.WithAsync(), cmaes.WithWorkers(20)},
	} {
		o := mustNew(t, filled(2, 1), 1, options...)
		for ok := true; ok; {
			_, ok = o.Next()
		}
		if got := len(o.Trials()); got != want || o.Done() {
			t.Errorf("%d trials are out, want %d", got, want)
		}
	}
}

func TestTrialsOutliveTheirProcess(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		options = append(options, cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "search")), cmaes.WithToldConstraints(), cmaes.WithMaxEvaluations(40))
		open := func() *cmaes.Optimizer { return mustNew(t, filled(3, 1), 1, options...) }
		o := open()
		out := []cmaes.Trial{mustNext(t, o), mustNext(t, o), mustNext(t, open())}
		if got := open().Trials(); fmt.Sprint(got) != fmt.Sprint(out) {
			t.Fatalf("got %v, want %v", got, out)
		}
		wantError(t, open().Report(out[1].ID, -5), cmaes.ErrInvalidArgument)
		wantError(t, open().Report(out[1].ID, -5, -1), nil)
		wantError(t, open().Report(out[1].ID, -5, -1), cmaes.ErrNotAsked)
		wantError(t, open().Report(out[0].ID, math.NaN()), nil)

		var first []float64
		res, err := open().RunConstrained(context.Background(), func(_ context.Context, x []float64) (float64, []float64, error) {
			if first == nil {
				first = x
			}
			if slices.Equal(x, out[1].X) {
				return -5, []float64{-1}, nil
			}
			return sphere(x), []float64{-1}, nil
		})
		wantError(t, err, nil)
		wantSame(t, first, out[2].X)
		wantSame(t, res.X, out[1].X)
	})
}

func TestRecordHasEveryCallWithItsConstraints(t *testing.T) {
	broken := errors.New("broken")
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		var records []cmaes.Evaluation
		o := mustNew(t, filled(2, 1), 1, append(options, cmaes.WithMaxEvaluations(100), cmaes.WithWorkers(3), cmaes.WithContinueOnError(), cmaes.WithMaximize(),
			cmaes.WithConstraints(func(x []float64) []float64 { return x[:1] }), cmaes.WithEqualities(func(x []float64) []float64 { return x[1:] }, 5),
			cmaes.WithRecord(func(e cmaes.Evaluation) { records = append(records, e) }))...)
		res, err := o.Run(context.Background(), func(_ context.Context, x []float64) (float64, error) {
			defer clear(x)
			if x[1] > 0.9 {
				return 7, broken
			}
			return -sphere(x), nil
		})
		wantError(t, err, nil)
		ids := map[int]bool{}
		for _, e := range records {
			ids[e.ID] = true
			failed := e.X[1] > 0.9 && errors.Is(e.Err, broken) && math.IsNaN(e.F) && len(e.Constraints) == 0
			worked := e.Err == nil && e.F == -sphere(e.X) && slices.Equal(e.Constraints, e.X) && e.Infeasible == (e.X[0] > 0 || e.X[1] < -5)
			if !failed && !worked {
				t.Errorf("got %+v", e)
			}
		}
		if len(records) != res.Evaluations || len(ids) != len(records) {
			t.Errorf("got %d records with %d IDs for %d evaluations", len(records), len(ids), res.Evaluations)
		}
	})
}

func TestGenerationTellsPredictedPointsFromEvaluatedOnes(t *testing.T) {
	// In one search in three, a descent on the model ends it before any value is predicted.
	wantAtLeast(t, "predicted points", 1, 12, func(t *testing.T, seed uint64) bool {
		calls, marked, all := 0, 0, 0
		_, err := cmaes.Minimize(func(x []float64) float64 { calls++; return rosenbrock(x) }, filled(3, 0), 0.5, cmaes.WithSeed(seed), cmaes.WithSurrogate(),
			cmaes.WithObserver(func(g cmaes.Generation) bool {
				for _, evaluated := range g.Evaluated() {
					all++
					if evaluated {
						marked++
					}
				}
				return false
			}))
		if err != nil || marked == 0 || marked > calls {
			t.Fatalf("%d of %d points are marked after %d calls, with the error %v", marked, all, calls, err)
		}
		return marked < all
	})
}

func TestNoGridPointIsPaidForTwice(t *testing.T) {
	for name, options := range map[string][]cmaes.Option{
		"one run":   nil,
		"restarts":  {cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(1500)},
		"surrogate": {cmaes.WithSurrogate()},
		"async":     {cmaes.WithAsync()},
	} {
		t.Run(name, func(t *testing.T) {
			overSeedNumbers(t, func(t *testing.T, seed uint64) {
				seen := map[string]bool{}
				k := cluster{workers: 8, f: func(x []float64) float64 {
					seen[fmt.Sprint(x)] = true
					return sphereAt(3)(x)
				}}
				k.o = mustNew(t, filled(4, 8), 3, slices.Concat(options, []cmaes.Option{cmaes.WithSeed(seed), box(4, 0, 10), cmaes.WithIntegers(span(0, 4)...)})...)
				res := k.run(t, seed)
				if res.F != 0 || res.Evaluations != k.calls || k.calls-len(seen) > 2+k.calls/100 {
					t.Errorf("got %+v after %d calls at %d points", res, k.calls, len(seen))
				}
			})
		})
	}
}

func TestRestartsEndWhenAGridHasNothingNew(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		options = append(options, box(2, 0, 3), cmaes.WithIntegers(0, 1), cmaes.WithRestarts(cmaes.IPOP), cmaes.WithMaxEvaluations(1e9))
		wantSolved(t, minimize(t, sphereAt(1), filled(2, 3), 1, options...), 1e-300, 19)
	})
}

func TestAnAccidentDoesNotHideAGridPoint(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		crashed := false
		o := mustNew(t, filled(2, 3), 1, append(options, cmaes.WithIntegers(0, 1), cmaes.WithContinueOnError())...)
		res, err := o.Run(context.Background(), func(_ context.Context, x []float64) (float64, error) {
			if sphere(x) == 0 && !crashed {
				crashed = true
				return 0, errors.New("out of memory")
			}
			return sphere(x), nil
		})
		if err != nil || res.F != 0 {
			t.Errorf("got %+v and %v", res, err)
		}
	})
}

// A caller that got no trial waits for a report, which must then be due.
func TestNextGivesATrialIfNoneIsOut(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		overSeeds(t, func(t *testing.T, seed cmaes.Option) {
			o := mustNew(t, filled(2, 3), 1, append(options, seed, box(2, 0, 4), cmaes.WithIntegers(0, 1), cmaes.WithRestarts(cmaes.IPOP))...)
			for !o.Done() {
				trial := mustNext(t, o)
				wantError(t, o.Report(trial.ID, sphere(trial.X)), nil)
			}
		})
	})
}

func TestInjectingKnownGridPointsLetsASearchEnd(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		var o *cmaes.Optimizer
		o = mustNew(t, filled(2, 3), 1, append(options, box(2, 0, 4), cmaes.WithIntegers(0, 1), cmaes.WithObserver(func(g cmaes.Generation) bool {
			wantError(t, o.Inject(g.Mean()), nil)
			return g.Number > 10_000
		}))...)
		wantConverged(t, finish(t, o, sphere))
	})
}

func TestABatchKeepsToWhatLateReportsLeaveOfASmallerBudget(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		o := mustNew(t, filled(2, 1), 1, options...)
		for range 6 {
			mustNext(t, o)
		}
		o, err := cmaes.Restore(mustMarshal(t, o), cmaes.WithMaxEvaluations(3))
		wantError(t, err, nil)
		wantError(t, o.Report(o.Trials()[5].ID, 1), nil)
		o.Ask()
		wantError(t, o.Report(o.Trials()[4].ID, 1), nil)
		if res := finish(t, o, sphere); res.Evaluations != 3 {
			t.Errorf("got %+v", res)
		}
	})
}

func TestAPanicInARecordLeavesASoundCheckpoint(t *testing.T) {
	overSchedules(t, func(t *testing.T, options ...cmaes.Option) {
		options = append(options, cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "search")), cmaes.WithPopulation(4))
		o := mustNew(t, filled(2, 1), 1, append(options, cmaes.WithRecord(func(e cmaes.Evaluation) {
			if e.ID == 4 { // the last of the batch
				panic("disk full")
			}
		}))...)
		defer func() {
			_ = recover()
			if res := mustNew(t, filled(2, 1), 1, options...).Result(); res.Evaluations != 5 || res.F != -5 {
				t.Errorf("got %+v", res)
			}
		}()
		value := 0.0
		_, _ = o.Run(context.Background(), infallible(func([]float64) float64 { value--; return value }))
	})
}
