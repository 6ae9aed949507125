package gonumopt

import (
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/optimize/functions"

	"github.com/cmaes/cmaes"
)

type objective = func([]float64) float64

var rosenbrock = functions.ExtendedRosenbrock{}.Func

func sphere(x []float64) float64 { return floats.Dot(x, x) }

func constant(value float64) objective { return func([]float64) float64 { return value } }

func filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

func seeded(seed uint64, options ...cmaes.Option) *Method {
	return &Method{Options: append(options, cmaes.WithSeed(seed))}
}

func minimize(t *testing.T, f objective, x0 []float64, settings *optimize.Settings, m *Method) *optimize.Result {
	t.Helper()
	res, err := optimize.Minimize(optimize.Problem{Func: f}, x0, settings, m)
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func TestSolvesGonumProblems(t *testing.T) {
	for _, p := range []struct {
		function interface {
			Func([]float64) float64
			Minima() []functions.Minimum
		}
		x0 []float64
	}{
		{functions.Beale{}, []float64{1, 1}},
		{functions.BiggsEXP2{}, []float64{1, 2}},
		{functions.BiggsEXP3{}, []float64{1, 2, 1}},
		{functions.BiggsEXP4{}, []float64{1, 2, 1, 1}},
		{functions.Box3D{}, []float64{0, 10, 20}},
		{functions.BraninHoo{}, []float64{0, 5}},
		{functions.BrownAndDennis{}, []float64{25, 5, -5, -1}},
		{functions.BrownBadlyScaled{}, []float64{1, 1}},
		{functions.ExtendedPowellSingular{}, []float64{3, -1, 0, 1}},
		{functions.ExtendedRosenbrock{}, []float64{-1.2, 1}},
		{functions.Gaussian{}, []float64{0.4, 1, 0}},
		{functions.HelicalValley{}, []float64{-1, 0.1, 0}},
		{functions.PenaltyI{}, []float64{1, 2, 3, 4}},
		{functions.PenaltyII{}, filled(4, 0.5)},
		{functions.PowellBadlyScaled{}, []float64{0, 1}},
		{functions.Sphere{}, filled(10, 1)},
		{functions.VariablyDimensioned{}, []float64{0.75, 0.5, 0.25, 0}},
		{functions.Watson{}, filled(6, 0)},
		{functions.Wood{}, []float64{-3, -1, -3, -1}},
	} {
		minima := p.function.Minima()
		want := minima[max(0, slices.IndexFunc(minima, func(m functions.Minimum) bool { return len(m.X) == len(p.x0) }))].F
		// Some of these have local minima, which an unlucky seed may find.
		solves := func(seed uint64) bool {
			res := minimize(t, p.function.Func, p.x0, nil, seeded(seed))
			return res.Status == optimize.MethodConverge && res.F <= want*(1+1e-6)+1e-12 && res.F == p.function.Func(res.X)
		}
		if !slices.ContainsFunc([]uint64{1, 2, 3}, solves) {
			t.Errorf("%T was not solved", p.function)
		}
	}
}

func TestSolvesRosenbrockWithNilSettings(t *testing.T) {
	solved := 0
	for seed := range uint64(10) {
		res := minimize(t, rosenbrock, filled(10, 0), nil, seeded(seed))
		if res.F < 1e-12 {
			solved++
		} else if math.Abs(res.F-3.98658) > 1e-4 {
			t.Errorf("seed %d: %v at %v, which is not the local minimum either", seed, res.Status, res.F)
		}
	}
	if solved < 6 {
		t.Errorf("%d of 10 runs found the global minimum", solved)
	}
}

func TestDefaultConvergerChangesNothing(t *testing.T) {
	for name, p := range map[string]struct {
		f       objective
		x0      []float64
		options []cmaes.Option
	}{
		"sphere":        {f: sphere, x0: filled(10, 1)},
		"origin":        {f: rosenbrock, x0: filled(10, 0)},
		"classic start": {f: rosenbrock, x0: slices.Repeat([]float64{-1.2, 1}, 5)},
		"good start":    {f: rosenbrock, x0: filled(10, 0.9999)},
		"tiny values":   {f: func(x []float64) float64 { return 1e-20 * rosenbrock(x) }, x0: filled(10, 0)},
		"maximized":     {func(x []float64) float64 { return -rosenbrock(x) }, filled(5, 0), []cmaes.Option{cmaes.WithMaximize()}},
		"restarts":      {functions.Rastrigin{}.Func, filled(3, 3), []cmaes.Option{cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(8000)}},
	} {
		for seed := range uint64(3) {
			m := seeded(seed, p.options...)
			got := minimize(t, p.f, p.x0, nil, m)
			want, err := cmaes.Minimize(p.f, p.x0, 0.5, m.Options...)
			if err != nil || got.F != want.F || !slices.Equal(got.X, want.X) || got.FuncEvaluations != want.Evaluations {
				t.Errorf("%s, seed %d: got %+v, want %+v (%v)", name, seed, got, want, err)
			}
		}
	}
}

func TestEveryGenerationExposesTheSearchToTheConverger(t *testing.T) {
	m := seeded(1)
	m.EveryGeneration = true
	res := minimize(t, rosenbrock, filled(10, 1), nil, m)
	if res.Status != optimize.FunctionConvergence || m.Result().Generations != res.MajorIterations {
		t.Errorf("%v after %d iterations and %d generations", res.Status, res.MajorIterations, m.Result().Generations)
	}
}

func TestFailedFirstGenerationsDoNotSpoilTheConverger(t *testing.T) {
	calls := 0
	f := func(x []float64) float64 {
		calls++
		if calls < 30 {
			return math.NaN()
		}
		return rosenbrock(x)
	}
	if res := minimize(t, f, filled(8, 0), nil, seeded(1)); res.Status != optimize.MethodConverge {
		t.Errorf("status %v", res.Status)
	}
}

func TestOwnStatuses(t *testing.T) {
	noise := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		want optimize.Status
		f    objective
		m    *Method
		err  error
	}{
		{optimize.MethodConverge, sphere, seeded(1), nil},
		{optimize.FunctionThreshold, sphere, seeded(1, cmaes.WithTarget(1e-3)), nil},
		{optimize.FunctionEvaluationLimit, sphere, seeded(1, cmaes.WithMaxEvaluations(3)), nil},
		{optimize.RuntimeLimit, sphere, seeded(1, cmaes.WithTimeLimit(time.Nanosecond)), nil},
		{optimize.FunctionNegativeInfinity, constant(math.Inf(-1)), seeded(1), nil},
		{optimize.Failure, constant(math.NaN()), seeded(1), cmaes.ErrNoFiniteValue},
		{Flat, constant(1), seeded(1), nil},
		{Stagnated, func([]float64) float64 { return noise.Float64() }, seeded(1), nil},
		{Diverged, floats.Sum, seeded(1), nil},
		{Diverged, constant(math.Inf(1)), seeded(1, cmaes.WithMaximize()), nil},
		{Stopped, sphere, seeded(1, cmaes.WithObserver(func(cmaes.Generation) bool { return true })), nil},
	} {
		res, err := optimize.Minimize(optimize.Problem{Func: c.f}, filled(3, 1), nil, c.m)
		own := c.m.Result()
		if res.Status != c.want || !errors.Is(err, c.err) {
			t.Errorf("got %v, %v; want %v, %v", res.Status, err, c.want, c.err)
		}
		if !slices.Equal(res.X, own.X) || !floats.Same([]float64{res.F}, []float64{own.F}) {
			t.Errorf("%v: gonum has %+v, the optimizer %+v", c.want, res.Location, own)
		}
		if !own.Stop.Converged() && !res.Status.Early() && own.Stop != cmaes.StopUnbounded {
			t.Errorf("%v passes for convergence", own.Stop)
		}
	}
}

func TestBadFieldsAreErrors(t *testing.T) {
	var small mat.Cholesky
	small.Factorize(mat.NewDiagDense(1, []float64{1}))
	for name, m := range map[string]*Method{
		"negative step":  {InitStepSize: -1},
		"NaN step":       {InitStepSize: math.NaN()},
		"population":     {Population: -1},
		"small Cholesky": {InitCholesky: &small},
		"empty Cholesky": {InitCholesky: &mat.Cholesky{}},
		"nil option":     {Options: []cmaes.Option{nil}},
		"call limit":     seeded(1, cmaes.WithCallTimeLimit(time.Hour)),
		"common seeds":   seeded(1, cmaes.WithCommonSeeds()),
		"told":           seeded(1, cmaes.WithToldConstraints()),
		"other workers":  seeded(1, cmaes.WithAsync(), cmaes.WithWorkers(8)),
		"short bounds":   seeded(1, cmaes.WithBounds([]float64{0}, []float64{1})),
	} {
		res, err := optimize.Minimize(optimize.Problem{Func: sphere}, filled(2, 1), &optimize.Settings{Concurrent: 3}, m)
		if !errors.Is(err, cmaes.ErrInvalidArgument) || res.Status != optimize.Failure || res.FuncEvaluations != 0 || !math.IsNaN(m.Result().F) {
			t.Errorf("%s: %+v, %v", name, res, err)
		}
	}
}

func TestFieldsMeanTheirOptions(t *testing.T) {
	var factor mat.Cholesky
	factor.Factorize(mat.NewSymDense(2, []float64{4, 2, 2, 10}))
	m := &Method{InitStepSize: 2, Population: 20, InitCholesky: &factor, Src: rand.NewPCG(1, 2)}
	got := minimize(t, sphere, filled(2, 1), nil, m)
	want, err := cmaes.Minimize(sphere, filled(2, 1), 2, cmaes.WithPopulation(20),
		cmaes.WithInitialCovariance([][]float64{{4, 2}, {2, 10}}), cmaes.WithSource(rand.NewPCG(1, 2)))
	if err != nil || !slices.Equal(got.X, want.X) {
		t.Errorf("got %v, want %v (%v)", got.X, want.X, err)
	}
}

func TestMethodIsReusable(t *testing.T) {
	m := seeded(1)
	first := minimize(t, sphere, filled(4, 1), nil, m)
	if _, err := optimize.Minimize(optimize.Problem{Func: sphere}, []float64{math.NaN()}, nil, m); err == nil {
		t.Error("NaN was accepted as a start")
	}
	if again := minimize(t, sphere, filled(4, 1), nil, m); !slices.Equal(first.X, again.X) {
		t.Errorf("first %v, then %v", first.X, again.X)
	}
}

func TestCheckpointIsSavedAtGonumsLimit(t *testing.T) {
	m := seeded(1, cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "search.ckpt")))
	first := minimize(t, sphere, filled(4, 1), &optimize.Settings{FuncEvaluations: 100}, m)
	rest := minimize(t, sphere, filled(4, 1), nil, m)
	whole := minimize(t, sphere, filled(4, 1), nil, seeded(1))
	if !slices.Equal(rest.X, whole.X) || first.FuncEvaluations+rest.FuncEvaluations != whole.FuncEvaluations {
		t.Errorf("in parts %+v and %+v, at once %+v", first, rest, whole)
	}
}

// One call ends only after hundreds of others, which no batch would allow.
func TestAsyncTasksDoNotWaitForOneAnother(t *testing.T) {
	var calls atomic.Int64
	release := make(chan struct{})
	f := func(x []float64) float64 {
		switch calls.Add(1) {
		case 2:
			<-release
		case 300:
			close(release)
		}
		return sphere(x)
	}
	res := minimize(t, f, filled(4, 3), &optimize.Settings{Concurrent: 4}, seeded(1, cmaes.WithAsync()))
	if res.F > 1e-9 || res.MajorIterations < 10 || int64(res.FuncEvaluations) != calls.Load() {
		t.Errorf("got %+v after %d calls", res, calls.Load())
	}
}

func TestAsyncGoesOnWithTheTrialsOfACheckpoint(t *testing.T) {
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithMaxEvaluations(12), cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "search"))}
	opt, err := cmaes.New(filled(2, 3), 0.5, options...)
	if err != nil {
		t.Fatal(err)
	}
	opt.Next()
	opt.Next()
	m := &Method{Options: options}
	minimize(t, sphere, filled(2, 3), &optimize.Settings{Concurrent: 3, FuncEvaluations: 5}, m)
	minimize(t, sphere, filled(2, 3), &optimize.Settings{Concurrent: 3}, m)
	if res := m.Result(); res.Stop != cmaes.StopBudget || res.Evaluations != 12 {
		t.Errorf("got %+v", res)
	}
}
