package acceptance_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/design"
)

type limits = func(x []float64) []float64

// halfSpace asks for a sum of at least one.
// halfSpace does without floats.Sum, whose rounding depends on the address of x.
func halfSpace(x []float64) []float64 { return []float64{1 - floats.Dot(x, filled(len(x), 1))} }

// constrained runs Minimize, and checks that the result is the best feasible call.
func constrained(t *testing.T, f objective, g limits, x0 []float64, sigma0 float64, options ...cmaes.Option) cmaes.Result {
	t.Helper()
	best, bestX := inf, x0
	res, err := cmaes.Minimize(func(x []float64) float64 {
		if f(x) < best && !slices.ContainsFunc(g(x), func(v float64) bool { return !(v <= 0) }) {
			best, bestX = f(x), x
		}
		return f(x)
	}, x0, sigma0, append(slices.Clip(options), cmaes.WithConstraints(g))...)
	wantError(t, err, nil)
	if res.F != best || !slices.Equal(res.X, bestX) || res.Infeasible {
		t.Fatalf("got %+v, but the best feasible call was %v at %v", res, best, bestX)
	}
	return res
}

func TestDesignProblems(t *testing.T) {
	// The median evaluations of pycma 4.4.0's fmin_con2.
	pycma := map[string]int{"g04": 1032, "g06": 1440, "g07": 3664, "spring": 1779, "beam": 2037}
	for _, p := range design.Problems {
		var counts []int
		for seed := range uint64(10) {
			x0, widths := p.Start(rand.New(rand.NewPCG(seed, 0)).Float64)
			res := constrained(t, p.F, p.G, x0, 0.3, cmaes.WithSeed(seed), cmaes.WithScales(widths),
				cmaes.WithBounds(p.Lower, p.Upper), cmaes.WithTarget(p.Target()))
			if res.Stop == cmaes.StopTarget && res.F >= p.Optimum-1e-9*math.Abs(p.Optimum) {
				counts = append(counts, res.Evaluations)
			}
		}
		slices.Sort(counts)
		if len(counts) < 9 || counts[4] > pycma[p.Name] {
			t.Errorf("%s took %v evaluations, and pycma %d", p.Name, counts, pycma[p.Name])
		}
	}
}

func TestConstrainedSearchesConverge(t *testing.T) {
	outside := func(f objective) objective {
		return func(x []float64) float64 {
			if halfSpace(x)[0] > 0 {
				return math.NaN()
			}
			return f(x)
		}
	}
	for _, c := range []struct {
		name    string
		f       objective
		g       limits
		want    float64
		options []cmaes.Option
	}{
		{"active", sphere, halfSpace, 0.25, nil},
		{"inactive", sphereAt(2), halfSpace, 0, nil},
		{"no values", sphere, func([]float64) []float64 { return nil }, 0, nil},
		{"linear in a ball", floats.Sum, func(x []float64) []float64 { return []float64{sphere(x) - 1} }, -2, nil},
		{"objective fails outside", outside(sphere), halfSpace, 0.25, nil},
		{"constraint fails outside", sphereAt(1), func(x []float64) []float64 { return []float64{-math.Sqrt(x[0] + 3)} }, 0, nil},
		{"constraint marks failures", sphere, func(x []float64) []float64 {
			if x[3] < -2.5 {
				return []float64{1e30}
			}
			return halfSpace(x)
		}, 0.25, nil},
		{"objective marks failures", func(x []float64) float64 {
			if x[3] < -2.5 {
				return math.MaxFloat64
			}
			return sphere(x)
		}, halfSpace, 0.25, nil},
		{"steep outside", func(x []float64) float64 { return sphere(x[1:]) - math.Pow(x[0], 4) },
			func(x []float64) []float64 { return []float64{x[0] - 1, -1 - x[0]} }, -1, nil},
		{"yes or no", sphereAt(1), func(x []float64) []float64 { return []float64{math.Copysign(1, -x[0])} }, 0, nil},
		{"one or zero", sphere, func(x []float64) []float64 { return []float64{max(0, math.Copysign(1, halfSpace(x)[0]))} }, 0.25, nil},
		{"yes or no, falling outside", floats.Sum, func(x []float64) []float64 { return []float64{math.Copysign(1, sphereAt(-2)(x)-4)} }, -12, nil},
		{"zero inside", sphere, func(x []float64) []float64 { return []float64{max(0, halfSpace(x)[0])} }, 0.25, nil},
		{"integers", sphereAt(-0.2), halfSpace, 0.08 + 2*0.49, []cmaes.Option{cmaes.WithIntegers(0, 1), cmaes.WithRestarts(cmaes.IPOP), cmaes.WithMaxEvaluations(10_000)}},
		{"active integer", sphere, func(x []float64) []float64 { return []float64{2 - x[0]} }, 4, []cmaes.Option{cmaes.WithIntegers(0)}},
		{"restarts", sphere, halfSpace, 0.25, []cmaes.Option{cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(6000)}},
		{"classic", sphere, halfSpace, 0.25, []cmaes.Option{cmaes.WithClassic()}},
	} {
		t.Run(c.name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				res := constrained(t, c.f, c.g, filled(4, -2), 1, append(c.options, seed)...)
				wantSolved(t, res, c.want+1e-7, 100_000)
				if res.Stop != cmaes.StopBudget {
					wantConverged(t, res)
				}
			})
		})
	}
}

func TestWeightsThatSumToOne(t *testing.T) {
	risk := func(x []float64) float64 { return x[0]*x[0] + 2*x[1]*x[1] + 2*x[2]*x[2] + 5*x[3] }
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res, err := cmaes.Minimize(risk, filled(4, 0.9), 0.3, seed, box(4, 0, 1), cmaes.WithEqualities(halfSpace, 1e-9))
		wantError(t, err, nil)
		wantConverged(t, res)
		wantNear(t, res.X, []float64{0.5, 0.25, 0.25, 0}, 1e-4)
		wantNear(t, halfSpace(res.X), []float64{0}, 1e-9)
	})
}

func TestEqualitiesOfAnyWidth(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, tolerance := range []float64{0.2, 1e-10} {
			res, err := cmaes.Minimize(func(x []float64) float64 { return 1000 + sphere(x) }, filled(4, 3), 1, seed, cmaes.WithEqualities(halfSpace, tolerance))
			wantError(t, err, nil)
			wantSolved(t, res, 1000+(1-tolerance)*(1-tolerance)/4+1e-7, 10_000)
		}
	})
}

func TestSlackConstraintDoesNoHarm(t *testing.T) {
	// One search in a hundred owes its optimum to a lucky sample that the other never draws.
	wantAtLeast(t, "as good an optimum", 17, 20, func(t *testing.T, seed uint64) bool {
		want := minimize(t, rastrigin, filled(2, 3), 2, cmaes.WithSeed(seed))
		got := constrained(t, rastrigin, func([]float64) []float64 { return []float64{-1} }, filled(2, 3), 2, cmaes.WithSeed(seed))
		return got.F < want.F+1e-9 && got.Evaluations <= 10*want.Evaluations
	})
}

func TestObserverSeesTheObjectivesValues(t *testing.T) {
	for _, option := range []cmaes.Option{cmaes.WithConstraints(halfSpace), cmaes.WithSurrogate()} {
		returned := map[float64]bool{}
		_, err := cmaes.Minimize(func(x []float64) float64 {
			returned[rosenbrock(x)] = true
			return rosenbrock(x)
		}, filled(3, -1), 1, option, cmaes.WithSeed(1), cmaes.WithObserver(func(g cmaes.Generation) bool {
			if !returned[g.Best] || !returned[g.Median] {
				t.Fatalf("the objective never returned %v or %v", g.Best, g.Median)
			}
			return false
		}))
		wantError(t, err, nil)
	}
}

func TestConstraintUnitsDoNotMatter(t *testing.T) {
	scaled := func(fUnit, a, b float64) []float64 {
		res := constrained(t, func(x []float64) float64 { return fUnit * sphere(x) },
			func(x []float64) []float64 { return []float64{a * (1 - x[0] - x[1]), b * (x[1]*x[1] - x[2])} }, filled(3, -2), 1, cmaes.WithSeed(1))
		return append(res.X, float64(res.Evaluations))
	}
	wantSame(t, scaled(0x1p-500, 0x1p600, 0x1p-600), scaled(1, 1, 1))
}

func TestNoFeasiblePoint(t *testing.T) {
	g := func(x []float64) []float64 { return []float64{1 + sphereAt(2)(x)} }
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res, err := cmaes.Minimize(sphere, filled(3, 0), 1, seed, cmaes.WithConstraints(g), cmaes.WithTarget(100))
		wantError(t, err, cmaes.ErrInfeasible)
		wantStop(t, res, cmaes.StopInfeasible)
		wantNear(t, res.X, filled(3, 2), 1e-3)
		if !res.Infeasible || res.F != sphere(res.X) || res.Evaluations > 60_000 {
			t.Errorf("got %+v", res)
		}
		res, err = cmaes.Minimize(sphere, filled(3, 0), 1, seed, cmaes.WithConstraints(g), cmaes.WithMaxEvaluations(30))
		wantError(t, err, cmaes.ErrInfeasible)
		wantStop(t, res, cmaes.StopBudget)
		_, err = cmaes.Minimize(sphere, filled(3, 0), 1, seed, cmaes.WithConstraints(func([]float64) []float64 { return []float64{math.NaN()} }))
		wantError(t, err, cmaes.ErrInfeasible)
	})
}

func TestAllWaysOfTellingConstraintsAgree(t *testing.T) {
	x0, seed, ctx := filled(3, -2), cmaes.WithSeed(1), context.Background()
	overwriting := cmaes.WithConstraints(func(x []float64) []float64 {
		defer clear(x)
		return halfSpace(x)
	})
	want := constrained(t, sphere, halfSpace, x0, 1, seed)
	wantSame(t, finish(t, mustNew(t, x0, 1, seed, overwriting), sphere), want)
	for _, run := range []func() (cmaes.Result, error){
		func() (cmaes.Result, error) {
			return cmaes.Minimize(sphere, x0, 1, seed, overwriting, cmaes.WithWorkers(3))
		},
		func() (cmaes.Result, error) {
			return mustNew(t, x0, 1, seed, overwriting).RunBatch(ctx, func(_ context.Context, points [][]float64) ([]float64, error) {
				return evaluate(sphere, points), nil
			})
		},
		func() (cmaes.Result, error) {
			return mustNew(t, x0, 1, seed, cmaes.WithToldConstraints()).RunConstrained(ctx, func(_ context.Context, x []float64) (float64, []float64, error) {
				return sphere(x), halfSpace(x), nil
			})
		},
	} {
		res, err := run()
		wantError(t, err, nil)
		wantSame(t, res, want)
	}
	o := mustNew(t, x0, 1, seed, cmaes.WithToldConstraints())
	for !o.Done() {
		points := o.Ask()
		var told [][]float64
		for _, x := range points {
			told = append(told, halfSpace(x))
		}
		if len(points) > 2 {
			wantError(t, o.TellOneConstrained(2, sphere(points[2]), told[2]), nil)
		}
		wantError(t, o.TellConstrained(evaluate(sphere, points), told), nil)
	}
	wantSame(t, o.Result(), want)
}

func TestBadConstraintValuesAreRefused(t *testing.T) {
	o := mustNew(t, filled(2, 1), 1, cmaes.WithToldConstraints())
	values := evaluate(sphere, o.Ask())
	told := slices.Repeat([][]float64{{-1}}, len(values))
	told[3] = []float64{-1, -1}
	before := mustMarshal(t, o)
	_, err := o.Run(context.Background(), infallible(sphere))
	for _, err := range []error{err, o.Tell(values), o.TellOne(0, 1), o.TellConstrained(values, told[1:]), o.TellConstrained(values, told)} {
		wantError(t, err, cmaes.ErrInvalidArgument)
	}
	if !slices.Equal(mustMarshal(t, o), before) {
		t.Error("a refused call changed the optimizer")
	}
	values[3], told[3] = math.NaN(), nil
	wantError(t, o.TellConstrained(values, told), nil)

	calls := 0
	res, err := cmaes.Minimize(sphere, filled(2, 1), 1, cmaes.WithConstraints(func([]float64) []float64 {
		calls++
		return filled(1+calls/20, -1)
	}))
	wantError(t, err, cmaes.ErrInvalidArgument)
	if res.Evaluations != 20 || res.F > 2 {
		t.Errorf("got %+v", res)
	}
	for _, options := range [][]cmaes.Option{
		{cmaes.WithConstraints(nil)}, {cmaes.WithEqualities(halfSpace, 0)},
	} {
		_, err := cmaes.New(filled(2, 1), 1, options...)
		wantError(t, err, cmaes.ErrInvalidArgument)
	}
}

func TestTightCurvedEquality(t *testing.T) {
	onSphere := cmaes.WithEqualities(func(x []float64) []float64 { return []float64{sphere(x) - 1} }, 1e-9)
	for seed := range uint64(30) {
		res, err := cmaes.Minimize(rotated(ellipsoidAt(0, 100), 8), filled(8, 1), 0.5, onSphere, cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(20_000))
		wantError(t, err, nil)
		wantSolved(t, res, 1+1e-6, 10_000)
	}
}
