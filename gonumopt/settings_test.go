package gonumopt

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/optimize"

	"github.com/cmaes/cmaes"
)

// A recorder keeps the major iterations, and fails at the one numbered failAt.
type recorder struct {
	values []float64
	failAt int
}

var errRecorder = errors.New("the recorder failed")

func (*recorder) Init() error { return nil }

func (r *recorder) Record(at *optimize.Location, op optimize.Operation, _ *optimize.Stats) error {
	if op != optimize.MajorIteration {
		return nil
	}
	r.values = append(r.values, at.F)
	if len(r.values) == r.failAt {
		return errRecorder
	}
	return nil
}

func TestSettingsEndTheSearch(t *testing.T) {
	before := runtime.NumGoroutine()
	for _, concurrent := range []int{0, 3, 50} {
		for _, c := range []struct {
			want     optimize.Status
			settings optimize.Settings
			err      error
		}{
			{optimize.IterationLimit, optimize.Settings{MajorIterations: 7}, nil},
			{optimize.FunctionEvaluationLimit, optimize.Settings{FuncEvaluations: 1}, nil},
			{optimize.FunctionEvaluationLimit, optimize.Settings{FuncEvaluations: 9}, nil},
			{optimize.FunctionEvaluationLimit, optimize.Settings{FuncEvaluations: 100}, nil},
			{optimize.RuntimeLimit, optimize.Settings{Runtime: time.Nanosecond}, nil},
			{optimize.FunctionConvergence, optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1, Iterations: 5}}, nil},
			{optimize.Failure, optimize.Settings{Recorder: &recorder{failAt: 3}}, errRecorder},
			{optimize.MethodConverge, optimize.Settings{Converger: optimize.NeverTerminate{}}, nil},
			{optimize.MethodConverge, optimize.Settings{GradientThreshold: 1, InitValues: &optimize.Location{F: 4, Gradient: filled(4, 0)}}, nil},
		} {
			var mu sync.Mutex
			lowest := math.Inf(1)
			f := func(x []float64) float64 {
				mu.Lock()
				defer mu.Unlock()
				lowest = min(lowest, sphere(x))
				return sphere(x)
			}
			s, m := c.settings, seeded(1)
			s.Concurrent = concurrent
			res, err := optimize.Minimize(optimize.Problem{Func: f}, filled(4, 1), &s, m)
			if res.Status != c.want || !errors.Is(err, c.err) || res.F != lowest || res.F != sphere(res.X) ||
				res.FuncEvaluations != m.Result().Evaluations ||
				s.MajorIterations > 0 && res.MajorIterations != s.MajorIterations ||
				s.FuncEvaluations > 0 && res.FuncEvaluations >= s.FuncEvaluations+max(1, concurrent) {
				t.Errorf("%+v: got %+v, %v; want %v and the value %v", s, res, err, c.want, lowest)
			}
		}
	}
	for deadline := time.Now().Add(2 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines are left over", runtime.NumGoroutine()-before)
		}
	}
}

func TestProblemStatusEndsTheSearch(t *testing.T) {
	calls, broken := 0, errors.New("broken")
	status := func() (optimize.Status, error) {
		calls++
		if calls > 20 {
			return optimize.Failure, broken
		}
		return optimize.NotTerminated, nil
	}
	res, err := optimize.Minimize(optimize.Problem{Func: sphere, Status: status}, filled(4, 1), nil, seeded(1))
	if !errors.Is(err, broken) || res.F != sphere(res.X) {
		t.Errorf("%+v, %v", res, err)
	}
}

func TestLimitsHoldDuringAStall(t *testing.T) {
	m := seeded(1, cmaes.WithRestarts(cmaes.IPOP))
	res := minimize(t, sphere, filled(4, 0), &optimize.Settings{MajorIterations: 60}, m)
	if res.Status != optimize.IterationLimit || res.MajorIterations != 60 {
		t.Errorf("%+v", res)
	}
}

func TestConcurrencyChangesNothing(t *testing.T) {
	run := func(concurrent int) (*optimize.Result, []float64) {
		var r recorder
		f := func(x []float64) float64 { runtime.Gosched(); return rosenbrock(x) }
		return minimize(t, f, filled(4, 0), &optimize.Settings{Concurrent: concurrent, Recorder: &r}, seeded(1)), r.values
	}
	want, wantValues := run(1)
	if len(wantValues) != want.MajorIterations || wantValues[len(wantValues)-1] != want.F {
		t.Errorf("the recorder saw %v of %+v", wantValues, want)
	}
	for _, concurrent := range []int{2, 5, 64} {
		got, values := run(concurrent)
		if !slices.Equal(got.X, want.X) || got.FuncEvaluations != want.FuncEvaluations || !slices.Equal(values, wantValues) {
			t.Errorf("%d at once: got %+v, want %+v", concurrent, got, want)
		}
	}
}

func TestCallsOverlap(t *testing.T) {
	meeting := make(chan struct{})
	var once sync.Once
	met := make(chan struct{})
	f := func(x []float64) float64 {
		select {
		case meeting <- struct{}{}:
			once.Do(func() { close(met) })
		case <-meeting:
		case <-met:
		case <-time.After(time.Second):
			t.Error("a call found no other under way")
		}
		return sphere(x)
	}
	minimize(t, f, filled(2, 1), &optimize.Settings{Concurrent: 2, MajorIterations: 1}, seeded(1))
}
