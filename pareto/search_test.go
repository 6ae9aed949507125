package pareto_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/testfn"
	"github.com/cmaes/cmaes/pareto"
)

type objectives = func([]float64) []float64

func twins(x []float64) []float64 { return []float64{testfn.Sphere(x), testfn.SphereAt(2)(x)} }

func within(n int, lower, upper float64) cmaes.Option {
	return cmaes.WithBounds(testfn.Filled(n, lower), testfn.Filled(n, upper))
}

// search checks the front against all calls. feasible may be nil.
func search(t *testing.T, f objectives, feasible func([]float64) bool, x0 []float64, sigma0 float64, options ...cmaes.Option) pareto.Result {
	t.Helper()
	var mu sync.Mutex
	var seen [][]float64
	calls := 0
	res, err := pareto.Minimize(func(x []float64) []float64 {
		mu.Lock()
		defer mu.Unlock()
		calls++
		values := f(x)
		if (feasible == nil || feasible(x)) && !slices.ContainsFunc(values, math.IsNaN) {
			seen = append(seen, slices.Clone(values))
		}
		return values
	}, x0, sigma0, append(options, cmaes.WithSeed(1))...)
	if err != nil || res.Evaluations != calls || len(res.Front) == 0 {
		t.Fatalf("got %d points, %d evaluations and %v after %d calls", len(res.Front), res.Evaluations, err, calls)
	}
	covers := func(a, b []float64) bool { return slices.EqualFunc(a, b, func(p, q float64) bool { return p <= q }) }
	for _, p := range res.Front {
		beaten := slices.ContainsFunc(seen, func(v []float64) bool { return covers(v, p.F) && !slices.Equal(v, p.F) })
		if beaten || !slices.Equal(p.F, f(p.X)) || feasible != nil && !feasible(p.X) {
			t.Fatalf("%v is dominated, untrue or infeasible", p)
		}
	}
	for _, v := range seen {
		if !slices.ContainsFunc(res.Front, func(p pareto.Point) bool { return covers(p.F, v) }) {
			t.Fatalf("the front lacks %v", v)
		}
	}
	return res
}

func TestFrontIsThatOfAllCallsUnderEveryOption(t *testing.T) {
	for name, options := range map[string][]cmaes.Option{
		"plain":    nil,
		"workers":  {cmaes.WithWorkers(3), cmaes.WithProgress(io.Discard)},
		"async":    {cmaes.WithWorkers(8), cmaes.WithAsync()},
		"kinds":    {within(4, 0, 4), cmaes.WithLogScale(0), cmaes.WithPeriodic(1), cmaes.WithCategories(2), cmaes.WithIntegers(3)},
		"grid":     {within(4, 0, 4), cmaes.WithIntegers(0, 1, 2, 3)},
		"rows":     {cmaes.WithLinearConstraints([][]float64{{1, -1, 0, 0}}, []float64{1}, []float64{1})},
		"diagonal": {cmaes.WithCovariance(cmaes.Diagonal)},
	} {
		for _, budget := range []int{1, 13, 600} {
			t.Run(fmt.Sprint(name, budget), func(t *testing.T) {
				search(t, twins, nil, testfn.Filled(4, 3), 1, append(options, cmaes.WithMaxEvaluations(budget))...)
			})
		}
	}
}

func TestAwkwardFrontsAreCoveredEndToEnd(t *testing.T) {
	zdt := func(shape func(first, g float64) float64) objectives {
		return func(x []float64) []float64 {
			g := 1 + 3*(x[1]+x[2]+x[3])
			return []float64{x[0], g * shape(x[0], g)}
		}
	}
	concave := zdt(func(f, g float64) float64 { return 1 - f*f/g/g })
	isAllowed := func(x []float64) bool { return x[0]+x[1] >= 1 }
	for name, c := range map[string]struct {
		f        objectives
		feasible func([]float64) bool
		want     [][]float64
	}{
		"concave": {concave, nil, [][]float64{{0, 1}, {0.3, 0.91}, {0.7, 0.51}, {1, 0}}},
		"disconnected": {
			zdt(func(f, g float64) float64 { return 1 - math.Sqrt(f/g) - f/g*math.Sin(10*math.Pi*f) }), nil,
			[][]float64{{0, 1}, {0.083, 0.67}, {0.258, 0.242}, {0.454, -0.124}, {0.653, -0.458}, {0.852, -0.773}},
		},
		"constrained": {func(x []float64) []float64 { return x[:2:2] }, isAllowed, [][]float64{{0, 1}, {0.25, 0.75}, {0.5, 0.5}, {1, 0}}},
	} {
		options := []cmaes.Option{within(4, 0, 1), cmaes.WithMaxEvaluations(4000)}
		if c.feasible != nil {
			options = append(options, cmaes.WithConstraints(func(x []float64) []float64 { return []float64{1 - (x[0] + x[1])} }))
		}
		res := search(t, c.f, c.feasible, testfn.Filled(4, 0.7), 0.3, options...)
		for _, want := range c.want {
			if !slices.ContainsFunc(res.Front, func(p pareto.Point) bool { return math.Hypot(p.F[0]-want[0], p.F[1]-want[1]) < 0.03 }) {
				t.Errorf("%s: no point is near %v", name, want)
			}
		}
	}
}

func TestUnitsAndSignsOfTheObjectivesDoNotMatter(t *testing.T) {
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithMaxEvaluations(800)}
	want, _ := pareto.Minimize(twins, testfn.Filled(3, 3), 1, options...)
	got, err := pareto.Minimize(func(x []float64) []float64 {
		return []float64{0x1p-30 * twins(x)[0], -0x1p40 * twins(x)[1]}
	}, testfn.Filled(3, 3), 1, append(options, pareto.WithMaximized(1))...)
	if err != nil || !slices.EqualFunc(got.Front, want.Front, func(p, q pareto.Point) bool { return slices.Equal(p.X, q.X) }) {
		t.Errorf("got %d points and %v, want the same %d", len(got.Front), err, len(want.Front))
	}
}

func TestOddObjectivesGetARightOutcome(t *testing.T) {
	x0, budget := testfn.Filled(2, 3), cmaes.WithMaxEvaluations(1000)
	agreeing := search(t, func(x []float64) []float64 { return []float64{testfn.Sphere(x), 2 * testfn.Sphere(x)} }, nil, x0, 1)
	if len(agreeing.Front) != 1 || agreeing.Front[0].F[0] > 1e-8 {
		t.Errorf("objectives that agree gave %v", agreeing)
	}
	search(t, func(x []float64) []float64 { return []float64{math.Sqrt(x[0] - 1), twins(x)[1]} }, nil, x0, 1, budget)
	search(t, func(x []float64) []float64 { return append(twins(x), x[0]*x[0], x[1]*x[1], math.Abs(x[0]-x[1]-1)) }, nil, x0, 1, budget)

	calls := 0
	for want, f := range map[error]objectives{
		cmaes.ErrNoFiniteValue: func([]float64) []float64 { return []float64{1, math.NaN()} },
		cmaes.ErrInvalidArgument: func(x []float64) []float64 {
			calls++
			return append(twins(x), make([]float64, calls/20)...)
		},
	} {
		if _, err := pareto.Minimize(f, x0, 1, budget); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if _, err := pareto.Minimize(twins, x0, 1, cmaes.WithTarget(0)); !errors.Is(err, cmaes.ErrInvalidArgument) {
		t.Errorf("a target gave %v", err)
	}
}

func TestAWrongNumberOfValuesEndsEvenATolerantRun(t *testing.T) {
	for _, option := range []cmaes.Option{cmaes.WithWorkers(3), cmaes.WithAsync(), cmaes.WithCallTimeLimit(time.Hour)} {
		one := func(x []float64) []float64 { return twins(x)[:1] }
		res, err := pareto.Minimize(one, testfn.Filled(2, 3), 1, option, cmaes.WithContinueOnError())
		if !errors.Is(err, cmaes.ErrInvalidArgument) || res.Stop != cmaes.StopObjectiveError || res.Evaluations > 3 {
			t.Errorf("got %+v and %v", res, err)
		}
	}
}

func TestATrialMayFail(t *testing.T) {
	o, err := pareto.New(testfn.Filled(2, 3), 1)
	if err != nil {
		t.Fatal(err)
	}
	failed, _ := o.Next()
	other, _ := o.Next()
	err = o.ReportError(failed.ID, io.EOF)
	if left := o.Trials(); err != nil || len(left) != 1 || left[0].ID != other.ID || o.Result().Evaluations != 1 {
		t.Errorf("got the trials %v and %v", left, err)
	}
}

func TestSearchEndsByItself(t *testing.T) {
	res, err := pareto.Minimize(twins, testfn.Filled(2, 3), 1, cmaes.WithSeed(1))
	if volume, _ := res.Hypervolume([]float64{8, 8}); err != nil || volume < 0.995*64*5/6 {
		t.Errorf("got the volume %v and %v after %d evaluations", volume, err, res.Evaluations)
	}
}

func TestEveryReportOutlivesItsProcess(t *testing.T) {
	for _, schedule := range []cmaes.Option{cmaes.WithWorkers(1), cmaes.WithAsync()} {
		options := []cmaes.Option{schedule, cmaes.WithSeed(1), cmaes.WithMaxEvaluations(60)}
		open := func(options ...cmaes.Option) *pareto.Optimizer {
			o, err := pareto.New(testfn.Filled(2, 3), 1, options...)
			if err != nil {
				t.Fatal(err)
			}
			return o
		}
		want, _ := open(options...).Run(context.Background(), func(_ context.Context, x []float64) ([]float64, error) { return twins(x), nil })
		options = append(options, cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "front")))
		for o := open(options...); !o.Done(); o = open(options...) {
			trial, _ := o.Next()
			if err := o.Report(trial.ID, twins(trial.X)); err != nil {
				t.Fatal(err)
			}
		}
		if got := open(options...).Result(); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestNoiseIsNoticedAndRoundingIsNot(t *testing.T) {
	for name, option := range map[string]cmaes.Option{
		"plain": cmaes.WithWorkers(1), "async": cmaes.WithAsync(), "grid": cmaes.WithIntegers(0, 1),
	} {
		for _, size := range []float64{0, 1e-12, 0.01} {
			rng := rand.New(rand.NewPCG(1, 2))
			var progress strings.Builder
			res, err := pareto.Minimize(func(x []float64) []float64 {
				return []float64{twins(x)[0], twins(x)[1] + size*rng.NormFloat64()}
			}, testfn.Filled(2, 3), 1, option, cmaes.WithSeed(1), cmaes.WithMaxEvaluations(25), cmaes.WithProgress(&progress))
			if want := size > 1e-6; err != nil || res.Noisy != want || strings.Contains(progress.String(), "lucky") != want || res.Evaluations > 25 {
				t.Errorf("%s, with noise of %v: got %+v and %v", name, size, res, err)
			}
		}
	}
}

func TestANoisySearchEndsByItself(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	res, err := pareto.Minimize(func(x []float64) []float64 {
		return []float64{twins(x)[0] + 0.1*rng.NormFloat64(), twins(x)[1] + 0.1*rng.NormFloat64()}
	}, testfn.Filled(2, 3), 1, cmaes.WithSeed(1))
	if err != nil || res.Stop != cmaes.StopStagnation || res.Evaluations > 20_000 {
		t.Errorf("got %v and %v after %d evaluations", res.Stop, err, res.Evaluations)
	}
}
