package acceptance_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cmaes/cmaes"
)

// A cluster evaluates trials on a virtual clock.
type cluster struct {
	f        objective
	workers  int
	slowness objective // a factor for the log-normal durations, or nil
	reported func()    // follows each report, or is nil

	o          *cmaes.Optimizer
	now, idled float64
	calls      int
}

type booking struct {
	cmaes.Trial
	due float64
}

// run drives the search until it is done, and nothing is out that would ever come back.
func (c *cluster) run(t *testing.T, seed uint64) cmaes.Result {
	t.Helper()
	rng, seen := rand.New(rand.NewPCG(seed, 1)), map[int]bool{}
	var out []booking
	for {
		for len(out) < c.workers {
			trial, ok := c.o.Next()
			if !ok {
				break
			}
			if seen[trial.ID] {
				t.Fatalf("the ID %d came twice", trial.ID)
			}
			seen[trial.ID] = true
			duration := math.Exp(0.75 * rng.NormFloat64())
			if c.slowness != nil {
				duration *= c.slowness(trial.X)
			}
			if duration < inf { // or else it is lost
				out = append(out, booking{trial, c.now + duration})
			}
		}
		if len(out) == 0 {
			return c.o.Result()
		}
		slices.SortFunc(out, func(a, b booking) int { return cmp.Compare(a.due, b.due) })
		if !c.o.Done() {
			c.idled += float64(c.workers-len(out)) * (out[0].due - c.now)
		}
		c.now = out[0].due
		wantError(t, c.o.Report(out[0].ID, c.f(out[0].X)), nil)
		out, c.calls = out[1:], c.calls+1
		if c.reported != nil {
			c.reported()
		}
	}
}

func TestAsyncSolvesWithEveryMethodAndNeverIdles(t *testing.T) {
	ball := func(x []float64) []float64 { return []float64{sphere(x) - 1} }
	for name, c := range map[string]struct {
		options []cmaes.Option
		f       objective
		optimum float64
	}{
		"plain":         {f: rotated(ellipsoidAt(1, 1e4), 4)},
		"classic":       {options: []cmaes.Option{cmaes.WithClassic()}},
		"diagonal":      {options: []cmaes.Option{cmaes.WithCovariance(cmaes.Diagonal)}},
		"low rank":      {options: []cmaes.Option{cmaes.WithCovariance(cmaes.LowRank)}},
		"limited":       {options: []cmaes.Option{cmaes.WithCovariance(cmaes.LimitedMemory)}},
		"few samples":   {options: []cmaes.Option{cmaes.WithPopulation(4)}},
		"on the bounds": {options: []cmaes.Option{box(4, -3, 0.5)}, optimum: 1},
		"integers":      {options: []cmaes.Option{cmaes.WithIntegers(0, 1)}},
		"constraint":    {options: []cmaes.Option{cmaes.WithConstraints(ball)}, optimum: 1},
		"rows":          {options: []cmaes.Option{cmaes.WithLinearConstraints([][]float64{filled(4, 1)}, []float64{-inf}, []float64{2})}, optimum: 1},
		"surrogate":     {options: []cmaes.Option{cmaes.WithSurrogate()}},
		"jumps":         {options: []cmaes.Option{cmaes.WithLongJumps()}},
		"injection":     {options: []cmaes.Option{cmaes.WithInitialPoints(filled(4, 50))}, f: func(x []float64) float64 { return min(1+sphere(x), sphereAt(50.1)(x)) }},
	} {
		t.Run(name, func(t *testing.T) {
			overSeedNumbers(t, func(t *testing.T, seed uint64) {
				k := cluster{f: c.f, workers: 20}
				if k.f == nil {
					k.f = sphereAt(1)
				}
				k.o = mustNew(t, filled(4, -2), 1, slices.Concat(c.options, []cmaes.Option{cmaes.WithSeed(seed), cmaes.WithAsync(), cmaes.WithWorkers(20)})...)
				res := k.run(t, seed)
				if !res.Stop.Converged() || math.Abs(res.F-c.optimum) > 1e-8 || res.Evaluations != k.calls || k.idled > 0 {
					t.Errorf("got %+v after %d calls, with workers idle for %v", res, k.calls, k.idled)
				}
			})
		})
	}
}

func TestAsyncAveragesNoiseWithinItsBudget(t *testing.T) {
	wantMedianBelow(t, "the error", 0.05, func(t *testing.T, seed uint64) float64 {
		rng := rand.New(rand.NewPCG(seed, 2))
		k := cluster{f: func(x []float64) float64 { return sphere(x) + rng.NormFloat64() }, workers: 20}
		k.o = mustNew(t, filled(3, 2), 1, cmaes.WithSeed(seed), cmaes.WithAsync(), cmaes.WithWorkers(20), cmaes.WithNoise(), cmaes.WithMaxEvaluations(5000))
		res := k.run(t, seed)
		if k.calls != 5000 || res.Stop != cmaes.StopBudget || math.Abs(res.F-sphere(res.X)) > 5*res.StdErr {
			t.Errorf("got %+v after %d calls", res, k.calls)
		}
		return sphere(res.X)
	})
}

func TestAsyncFindsAnOptimumWhereCallsAreSlow(t *testing.T) {
	for _, factor := range []float64{20, 1000} {
		overSeedNumbers(t, func(t *testing.T, seed uint64) {
			k := cluster{f: sphereAt(1), workers: 16, slowness: func(x []float64) float64 {
				if x[0] > 0 {
					return factor
				}
				return 1
			}}
			k.o = mustNew(t, filled(4, -2), 1, cmaes.WithSeed(seed), cmaes.WithAsync(), cmaes.WithWorkers(16))
			wantSolved(t, k.run(t, seed), 1e-10, 20_000)
		})
	}
}

func TestAsyncOutlivesLostTrials(t *testing.T) {
	overSeedNumbers(t, func(t *testing.T, seed uint64) {
		handed := 0
		k := cluster{f: sphereAt(1), workers: 12, slowness: func([]float64) float64 {
			handed++
			if handed%97 == 1 {
				return inf
			}
			return 1
		}}
		k.o = mustNew(t, filled(3, -2), 1, cmaes.WithSeed(seed), cmaes.WithAsync(), cmaes.WithWorkers(12))
		wantSolved(t, k.run(t, seed), 1e-10, 50_000)
	})
}

func TestAsyncSuitsThePopulationToThePointsOut(t *testing.T) {
	for _, options := range [][]cmaes.Option{{cmaes.WithWorkers(80)}, nil} {
		k := cluster{f: rosenbrock, workers: 80}
		k.o = mustNew(t, filled(5, 0), 0.5, append(options, cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithMaxEvaluations(2000))...)
		k.run(t, 1)
		if lambda := k.o.Params().Lambda; lambda < 25 || lambda > 60 {
			t.Errorf("the population is %d for 80 workers", lambda)
		}
	}
}

func TestAsyncHandsOutATrialForEachWorker(t *testing.T) {
	for _, workers := range []int{1, 2, 9} {
		o := mustNew(t, filled(3, 1), 1, cmaes.WithAsync(), cmaes.WithWorkers(workers))
		for range 50 {
			for ok := true; ok; {
				_, ok = o.Next()
			}
			out := o.Trials()
			if len(out) != workers {
				t.Fatalf("%d trials are out for %d workers", len(out), workers)
			}
			wantError(t, o.Report(out[0].ID, sphere(out[0].X)), nil)
		}
	}
}

func TestAsyncBearsACallerWhoTakesAllItCanGet(t *testing.T) {
	o := mustNew(t, filled(3, 1), 1, cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithMaxEvaluations(8000))
	for !o.Done() {
		for ok := true; ok; {
			_, ok = o.Next()
		}
		for _, trial := range o.Trials() {
			wantError(t, o.Report(trial.ID, sphere(trial.X)), nil)
		}
	}
	// It is usually within 0.005. With a population too small for such a crowd, it runs away.
	wantNear(t, o.Result().Mean, filled(3, 0), 0.2)
}

func TestAsyncGoesOnFromAnyCheckpointBitForBit(t *testing.T) {
	for name, option := range map[string]cmaes.Option{
		"bounds": box(3, -3, 0.5), "grid": cmaes.WithIntegers(0, 1, 2), "noise": cmaes.WithNoise(),
		"surrogate": cmaes.WithSurrogate(),
	} {
		t.Run(name, func(t *testing.T) {
			run := func(restoring bool) cmaes.Result {
				// Without workers, for the trials of an earlier process would not count against them.
				k := cluster{f: sphereAt(1), workers: 9}
				k.o = mustNew(t, filled(3, -2), 1, option, cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithMaxEvaluations(300))
				k.reported = func() {
					if restoring && k.calls%5 == 0 {
						data := mustMarshal(t, k.o)
						wantError(t, k.o.UnmarshalBinary(data), nil)
						if !bytes.Equal(mustMarshal(t, k.o), data) {
							t.Fatal("the checkpoint did not open whole")
						}
					}
				}
				return k.run(t, 1)
			}
			if got, want := fmt.Sprint(run(true)), fmt.Sprint(run(false)); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

// One call ends only after a thousand others, which no batch would allow.
func TestAsyncWorkersDoNotWaitForOneAnother(t *testing.T) {
	var calls, busy, most atomic.Int64
	var names sync.Map
	release := make(chan struct{})
	o := mustNew(t, filled(6, 3), 1, cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithWorkers(4))
	res, err := o.Run(context.Background(), func(ctx context.Context, x []float64) (float64, error) {
		most.Store(max(most.Load(), busy.Add(1)))
		defer busy.Add(-1)
		_, taken := names.LoadOrStore(o.CallID(ctx), true)
		if taken {
			t.Errorf("two calls are named %q", o.CallID(ctx))
		}
		switch calls.Add(1) {
		case 2:
			<-release
		case 1000:
			close(release)
		}
		return sphere(x), nil
	})
	wantError(t, err, nil)
	wantSolved(t, res, 1e-10, math.MaxInt) // the count depends on the scheduler
	if int64(res.Evaluations) != calls.Load() || most.Load() > 4 {
		t.Errorf("got %+v after %d calls, %d at once", res, calls.Load(), most.Load())
	}
}

func TestAsyncWorkersAreCancelledAtTheTarget(t *testing.T) {
	var calls atomic.Int64
	o := mustNew(t, filled(3, 3), 1, cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithWorkers(4), cmaes.WithTarget(1e-3))
	res, err := o.Run(context.Background(), func(ctx context.Context, x []float64) (float64, error) {
		call := calls.Add(1)
		if call == 2 {
			<-ctx.Done()
			return 0, ctx.Err()
		}
		return sphere(x), nil
	})
	if err != nil || res.Stop != cmaes.StopTarget || int64(res.Evaluations) != calls.Load() {
		t.Errorf("got %+v and %v after %d calls", res, err, calls.Load())
	}
}

func TestALateBetterValueLeavesTheTargetReached(t *testing.T) {
	o := mustNew(t, filled(3, 3), 1, cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithWorkers(4), cmaes.WithTarget(1e-3))
	o.Next() // x0
	late, _ := o.Next()
	for trial, ok := o.Next(); ok; trial, ok = o.Next() {
		wantError(t, o.Report(trial.ID, sphere(trial.X)), nil)
	}
	wantStop(t, o.Result(), cmaes.StopTarget)
	wantError(t, o.Report(late.ID, 0), nil)
	wantStop(t, o.Result(), cmaes.StopTarget)
}

func TestAsyncObserversMaySaveTheSearch(t *testing.T) {
	for name, options := range map[string][]cmaes.Option{
		"plain": nil, "grid": {cmaes.WithIntegers(0, 1, 2)}, "surrogate": {cmaes.WithSurrogate(), cmaes.WithIntegers(0)},
	} {
		t.Run(name, func(t *testing.T) {
			var o *cmaes.Optimizer
			save := cmaes.WithObserver(func(cmaes.Generation) bool {
				_, err := cmaes.Restore(mustMarshal(t, o))
				wantError(t, err, nil)
				return false
			})
			o = mustNew(t, filled(3, 3), 1, append(options, save, cmaes.WithSeed(1), box(3, 0, 9), cmaes.WithAsync(), cmaes.WithWorkers(4), cmaes.WithMaxEvaluations(60))...)
			finish(t, o, sphereAt(1))
		})
	}
}
